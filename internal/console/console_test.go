package console_test

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"winnow/internal/console"
)

func get(t *testing.T, path string) *httptest.ResponseRecorder {
	t.Helper()
	response := httptest.NewRecorder()
	console.Handler().ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, http.NoBody))
	if got := response.Header().Get("X-Content-Type-Options"); got != "nosniff" {
		t.Errorf("%s: X-Content-Type-Options = %q", path, got)
	}
	return response
}

func TestPagesLoadOnlyEmbeddedAssets(t *testing.T) {
	for _, page := range []string{"/", "/console/runs?id=nightly", "/playground"} {
		t.Run(page, func(t *testing.T) { checkAssets(t, page) })
	}
}

func checkAssets(t *testing.T, page string) {
	t.Helper()
	links := regexp.MustCompile(`(?:src|href)="([^"]*)"`).FindAllStringSubmatch(get(t, page).Body.String(), -1)
	if len(links) == 0 {
		t.Fatal("the page loads nothing")
	}
	for _, link := range links {
		path := link[1]
		if !strings.HasPrefix(path, "/assets/") {
			t.Errorf("the page loads %s, which is not an embedded asset", path)
			continue
		}
		asset := get(t, path)
		if caching := asset.Header().Get("Cache-Control"); asset.Code != http.StatusOK || !strings.Contains(caching, "immutable") {
			t.Errorf("%s: status %d, Cache-Control %q", path, asset.Code, caching)
		}
	}
}

func TestEachPageHasItsOwnNonce(t *testing.T) {
	seen := map[string]bool{}
	for range 2 {
		page := get(t, "/playground")
		policy := page.Header().Get("Content-Security-Policy")
		match := regexp.MustCompile(`'nonce-(\w+)'`).FindStringSubmatch(policy)
		if match == nil || strings.Contains(policy, "unsafe") {
			t.Fatalf("policy = %q", policy)
		}
		nonce := match[1]
		if !strings.Contains(page.Body.String(), `nonce="`+nonce+`"`) {
			t.Errorf("the page does not carry the policy's nonce %s", nonce)
		}
		if caching := page.Header().Get("Cache-Control"); seen[nonce] || caching != "no-store" {
			t.Errorf("nonce %s can be used twice; Cache-Control %q", nonce, caching)
		}
		seen[nonce] = true
	}
}

func TestMissingFilesAreNotFoundAndNotCached(t *testing.T) {
	for _, path := range []string{"/assets/", "/assets/missing.js", "/assets/..%2Fplayground.html", "/playground/more"} {
		response := get(t, path)
		if caching := response.Header().Get("Cache-Control"); response.Code != http.StatusNotFound || caching != "" {
			t.Errorf("%s: status %d, Cache-Control %q", path, response.Code, caching)
		}
	}
}
