package server_test

import (
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"winnow/internal/auth"
	"winnow/internal/fault"
	"winnow/internal/server"
	"winnow/internal/testkit/apitest"
)

func wantRefusal(t *testing.T, r *apitest.Response, status int, code fault.Code) {
	t.Helper()
	if r.Status != status || r.Code() != code {
		t.Errorf("want %d %s, got %d %s", status, code, r.Status, r.Body)
	}
}

func query(s *apitest.Server) *http.Request {
	return s.Request(http.MethodPost, "/graphql", strings.NewReader(`{"query":"{ __typename }"}`))
}

func TestRoutesNeedTheToken(t *testing.T) {
	s := apitest.Start(t)
	for _, header := range []string{"", "Bearer", "Bearer wrong", "Bearer " + s.Token() + "x", "Basic " + s.Token(), s.Token()} {
		for _, request := range []*http.Request{
			query(s),
			s.Request(http.MethodPost, "/blobs", strings.NewReader("data")),
			s.Request(http.MethodGet, "/blobs/1", nil),
			s.Request(http.MethodGet, "/unknown", nil),
		} {
			request.Header.Set("Authorization", header)
			r := s.Send(request)
			wantRefusal(t, r, http.StatusUnauthorized, fault.Unauthenticated)
			if r.Header.Get("WWW-Authenticate") == "" {
				t.Errorf("%s does not say how to sign in", request.URL)
			}
		}
	}
}

func TestPublicRoutesNeedNoToken(t *testing.T) {
	s := apitest.Start(t)
	for _, path := range []string{"/healthz", "/readyz", "/playground", "/"} {
		request := s.Request(http.MethodGet, path, nil)
		request.Header.Del("Authorization")
		if r := s.Send(request); r.Status != http.StatusOK {
			t.Errorf("%s: status %d, %s", path, r.Status, r.Body)
		}
	}
}

func TestTheTokenIsKeptPrivately(t *testing.T) {
	s := apitest.Start(t, onSQLite)
	token := s.Token()
	if s.Restart(); s.Token() != token || apitest.Start(t).Token() == token {
		t.Error("a token must last as long as its folder, and belong to no other")
	}
	if runtime.GOOS == "windows" {
		return
	}
	for name, want := range map[string]os.FileMode{".": 0o700, auth.TokenFile: 0o600, server.DatabaseFile: 0o600} {
		info, err := os.Stat(filepath.Join(s.Config.DataDir, name))
		if err != nil {
			t.Fatal(err)
		}
		if got := info.Mode().Perm(); got != want {
			t.Errorf("%s has mode %o, want %o", name, got, want)
		}
	}
}

func TestAGivenTokenReplacesTheKeptOne(t *testing.T) {
	s := apitest.Start(t)
	kept := s.Token()
	s.Config.AdminToken = "given"
	s.Restart()
	for token, status := range map[string]int{"given": http.StatusOK, kept: http.StatusUnauthorized} {
		request := query(s)
		request.Header.Set("Authorization", "bearer "+token)
		if r := s.Send(request); r.Status != status {
			t.Errorf("%s: status %d, want %d", token, r.Status, status)
		}
	}
}

func TestTheActorIsTheTokensName(t *testing.T) {
	apitest.Start(t).Do(`mutation { setLifecyclePolicy(input: {dataDeletionMethod: DELETE_DIRECTLY, deleteMetadataAfterDays: 7},
		options: {reason: "tidy"}) { operation { actor reason } } }`).
		Want("setLifecyclePolicy.operation", `{"actor": "admin", "reason": "tidy"}`)
}

func TestNoAuthServesOnlyLocalCallers(t *testing.T) {
	s := apitest.Start(t, apitest.WithConfig(func(c *server.Config) { c.NoAuth = true }))
	s.Send(query(s)).Want("__typename", `"Query"`)

	rebound, crossSite := query(s), s.Request(http.MethodPost, "/blobs", strings.NewReader("data"))
	rebound.Host = "other.example"
	crossSite.Header.Set("Sec-Fetch-Site", "cross-site")
	wantRefusal(t, s.Send(rebound), http.StatusForbidden, fault.Forbidden)
	wantRefusal(t, s.Send(crossSite), http.StatusForbidden, fault.Forbidden)
}
