package server_test

import (
	"net/http"
	"strings"
	"testing"

	"winnow/internal/fault"
	"winnow/internal/testkit/apitest"
)

func TestBlobsGoUpAndDown(t *testing.T) {
	s := apitest.Start(t, apitest.WithStore("lake"))
	const page = "<html><script>alert(1)</script>"
	handle := s.Upload("lake", []byte(page))
	s.Restart()

	r := s.Download(handle)
	if r.Status != http.StatusOK || string(r.Body) != page {
		t.Errorf("status %d, %q", r.Status, r.Body)
	}
	for name, want := range map[string]string{
		"Content-Type": "application/octet-stream", "Content-Disposition": "attachment", "X-Content-Type-Options": "nosniff",
	} {
		if got := r.Header.Get(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}

	request := s.Request(http.MethodGet, "/blobs/"+handle, nil)
	request.Header.Set("Range", "bytes=1-4")
	if r := s.Send(request); r.Status != http.StatusPartialContent || string(r.Body) != "html" {
		t.Errorf("a range: status %d, %q", r.Status, r.Body)
	}
	s.Check()
}

func TestBlobRefusals(t *testing.T) {
	s := apitest.Start(t)
	upload := func(path string) *apitest.Response {
		return s.Send(s.Request(http.MethodPost, path, strings.NewReader("data")))
	}
	if r := upload("/blobs"); r.Code() != "" {
		t.Errorf("the default store: %s", r.Body)
	}
	wantRefusal(t, upload("/blobs?store=unknown"), http.StatusNotFound, fault.NotFound)
	wantRefusal(t, upload("/blobs?store="), http.StatusBadRequest, fault.InvalidInput)
	wantRefusal(t, s.Download("unknown"), http.StatusNotFound, fault.NotFound)
	wantRefusal(t, s.Download("../../admin-token"), http.StatusNotFound, fault.NotFound)
}
