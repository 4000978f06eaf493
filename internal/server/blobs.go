package server

import (
	"net/http"
	"strconv"
	"time"

	"winnow/internal/objstore"
	"winnow/internal/reply"
)

func (s *Server) upload(w http.ResponseWriter, r *http.Request) error {
	store := objstore.DefaultName
	if query := r.URL.Query(); query.Has("store") {
		store = query.Get("store")
	}
	handle, err := s.App.Catalogs.Upload(r.Context(), store, r.Body)
	if err != nil {
		return err
	}
	reply.JSON(w, http.StatusOK, map[string]string{"dataHandle": handle})
	return nil
}

func (s *Server) download(w http.ResponseWriter, r *http.Request) error {
	data, err := s.App.Catalogs.Download(r.Context(), r.PathValue("dataHandle"))
	if err != nil {
		return err
	}
	defer data.Close()
	header := w.Header()
	header.Set("Content-Type", "application/octet-stream")
	header.Set("Content-Disposition", "attachment")
	header.Set("Cache-Control", "no-store") // An erased blob must not live on in a cache.
	header.Set("ETag", strconv.Quote(data.Checksum))
	http.ServeContent(w, r, "", time.Time{}, data)
	return nil
}
