package here_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"winnow/internal/testkit/apitest"
)

const (
	hrn     = "hrn:here:data::acme:roads"
	config  = "/catalogs/" + hrn
	minimum = config + "/versions/minimum"
)

// start returns a server with a catalog of some versions.
func start(t *testing.T, versions int) *apitest.Server {
	s := apitest.Start(t)
	s.Do(`mutation { createCatalog(input: {id: "` + hrn + `", layers: [{id: "tiles"}]}) { id } }`)
	for range versions {
		s.Do(`mutation { publish(input: {catalog: "` + hrn + `", changes: [{layer: "tiles", partition: "a", data: "QQ=="}]}) { latestVersion } }`)
	}
	return s
}

func call(t *testing.T, s *apitest.Server, status int, method, path, body string) string {
	t.Helper()
	r := s.Send(s.Request(method, path, strings.NewReader(body)))
	if r.Status != status || status >= http.StatusBadRequest && gjson.GetBytes(r.Body, "message").Str == "" {
		t.Fatalf("%s %s %s: want %d, got %d %s", method, path, body, status, r.Status, r.Body)
	}
	return strings.TrimSpace(string(r.Body))
}

func wantCatalog(s *apitest.Server, minimum, keep string) {
	s.Do(`{ catalog(id: "`+hrn+`") { minimumVersion numberOfVersionsToKeep } }`).
		Want("catalog.minimumVersion", minimum).Want("catalog.numberOfVersionsToKeep", keep)
}

func TestTheMinimumIsSetAndRead(t *testing.T) {
	s := start(t, 3)
	for range 2 {
		call(t, s, http.StatusNoContent, http.MethodPost, minimum, `{"version": 2}`)
	}
	if got := call(t, s, http.StatusOK, http.MethodGet, minimum, ""); got != `{"version":2}` {
		t.Errorf("got %s", got)
	}
	s.Do(`{ operations(first: 1) { nodes { kind actor } } }`).Want("operations.nodes", `[{"kind": "setMinimumVersion", "actor": "admin"}]`)
	s.Check()
}

func TestAutomaticDeletionIsTurnedOnAndOff(t *testing.T) {
	s := start(t, 3)
	for _, off := range [][3]string{
		{http.MethodDelete, config + "/automaticVersionDeletion", ""},
		{http.MethodPut, config, `{"name": "Roads"}`},
	} {
		call(t, s, http.StatusAccepted, http.MethodPut, config, `{"layers": [], "automaticVersionDeletion": {"numberOfVersionsToKeep": 2}}`)
		wantCatalog(s, "2", "2")
		call(t, s, http.StatusAccepted, off[0], off[1], off[2])
		wantCatalog(s, "2", "null")
	}
	s.Check()
}

func TestRefusalsChangeNothing(t *testing.T) {
	s := start(t, 3)
	s.Do(`mutation { placeHold(input: {catalog: "` + hrn + `", version: 1, reason: "audit"}) { id } }`)
	call(t, s, http.StatusConflict, http.MethodPost, minimum, `{"version": 2}`)
	for _, body := range []string{``, `{}`, `{"version": 4}`, `{"version": "2"}`, `{"version": 2, "dryRun": true}`} {
		call(t, s, http.StatusBadRequest, http.MethodPost, minimum, body)
	}
	for _, body := range []string{`null`, `{"automaticVersionDeletion": {}}`, `{"automaticVersionDeletion": {"numberOfVersionsToKeep": 0}}`} {
		call(t, s, http.StatusBadRequest, http.MethodPut, config, body)
	}
	call(t, s, http.StatusNotFound, http.MethodGet, "/catalogs/other/versions/minimum", "")
	call(t, s, http.StatusNotFound, http.MethodPut, "/catalogs/other", "{}")
	call(t, s, http.StatusMethodNotAllowed, http.MethodDelete, config, "")
	wantCatalog(s, "1", "null")
	s.Check()
}

func TestACatalogWithoutVersionsHasNoMinimum(t *testing.T) {
	call(t, start(t, 0), http.StatusNotFound, http.MethodGet, minimum, "")
}
