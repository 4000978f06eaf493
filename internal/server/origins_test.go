package server_test

import (
	"net/http"
	"testing"

	"winnow/internal/auth"
	"winnow/internal/server"
	"winnow/internal/testkit/apitest"
)

const frontend = "https://app.example"

var allowFrontend = apitest.WithConfig(func(c *server.Config) { c.AllowOrigins = auth.Origins{frontend} })

// sharesWith reports whether a browser would let a page of an origin send a query, and read the answer.
func sharesWith(s *apitest.Server, origin string) bool {
	preflight, call := s.Request(http.MethodOptions, "/graphql", nil), query(s)
	preflight.Header = http.Header{
		"Origin": {origin}, "Access-Control-Request-Method": {"POST"}, "Access-Control-Request-Headers": {"authorization,content-type"},
	}
	call.Header.Set("Origin", origin)
	asked := s.Send(preflight)
	return asked.Status == http.StatusNoContent && asked.Header.Get("Access-Control-Allow-Origin") == origin &&
		s.Send(call).Header.Get("Access-Control-Allow-Origin") == origin
}

func TestOnlyListedOriginsAreAllowed(t *testing.T) {
	if sharesWith(apitest.Start(t), frontend) {
		t.Error("an origin is allowed by default")
	}
	s := apitest.Start(t, allowFrontend)
	for _, origin := range []string{frontend, "http://app.example", frontend + ":8443", frontend + ".test", "null"} {
		if got := sharesWith(s, origin); got != (origin == frontend) {
			t.Errorf("%s is allowed: %t", origin, got)
		}
	}
}

func TestAnOriginMustBeExact(t *testing.T) {
	for origin, valid := range map[string]bool{
		frontend: true, "http://localhost:5173": true, "http://[::1]:443": true,
		"*": false, "null": false, "https://*.example": false, frontend + "/": false, frontend + ":443": false, "app.example": false,
	} {
		if err := (auth.Origins{origin}).Check(); (err == nil) != valid {
			t.Errorf("%s: %v", origin, err)
		}
	}
}

func TestNoAuthGuardsEveryMethodAndHonoursTheList(t *testing.T) {
	s := apitest.Start(t, allowFrontend, apitest.WithConfig(func(c *server.Config) { c.NoAuth = true }))
	s.Do(viewer).Want("viewer", `{"name": "anonymous", "role": "ADMIN"}`)
	for _, c := range []struct {
		host, origin, site string
		status             int
	}{
		{"", s.URL(), "same-origin", http.StatusOK},
		{"", "", "none", http.StatusOK},
		{"", frontend, "cross-site", http.StatusOK},
		{"", "https://other.example", "", http.StatusForbidden},
		{"", "http://127.0.0.1:1", "same-site", http.StatusForbidden},
		{"", "null", "", http.StatusForbidden},
		{"", "", "cross-site", http.StatusForbidden},
		{"other.example", frontend, "cross-site", http.StatusForbidden},
	} {
		for _, request := range []*http.Request{query(s), s.Request(http.MethodGet, "/config", nil)} {
			request.Host = c.host
			request.Header.Set("Origin", c.origin)
			request.Header.Set("Sec-Fetch-Site", c.site)
			if r := s.Send(request); r.Status != c.status {
				t.Errorf("%s with %+v: status %d", request.Method, c, r.Status)
			}
		}
	}
}
