// Package console serves Winnow's web pages. Their source is in web; `npm run
// build` turns it into dist, which is committed so that building Winnow needs
// only Go.
package console

import (
	"bytes"
	"crypto/rand"
	"embed"
	"io/fs"
	"net/http"
)

//go:embed dist/assets
var assets embed.FS

//go:embed dist/console.html
var console []byte

//go:embed dist/playground.html
var playground []byte

// Handler serves the console at / and under /console/, /playground and
// /assets/. They hold no catalog data, so they need no token.
func Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", page(console))
	mux.Handle("GET /console/", page(console))
	mux.Handle("GET /playground", page(playground))
	mux.HandleFunc("GET /assets/{name}", serveAsset)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		mux.ServeHTTP(w, r)
	})
}

func page(html []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		nonce := rand.Text()
		header := w.Header()
		header.Set("Content-Type", "text/html; charset=utf-8")
		header.Set("Content-Security-Policy", securityPolicy(nonce))
		header.Set("Referrer-Policy", "no-referrer")
		// The page names this binary's assets, and its nonce serves only once.
		header.Set("Cache-Control", "no-store")
		_, _ = w.Write(bytes.ReplaceAll(html, []byte("{{nonce}}"), []byte(nonce)))
	}
}

// securityPolicy keeps a page, which holds a token, from running foreign code
// or reaching another origin. GraphiQL needs two allowances: its style sheet
// has the fonts inline, and its menus add a style element.
func securityPolicy(nonce string) string {
	return "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self'; " +
		"font-src data:; style-src 'self' 'nonce-" + nonce + "'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := "dist/assets/" + r.PathValue("name")
	if info, err := fs.Stat(assets, name); err != nil || info.IsDir() {
		http.NotFound(w, r)
		return
	}
	// An asset's name holds a hash of its content.
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	http.ServeFileFS(w, r, assets, name)
}
