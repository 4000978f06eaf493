package tests3

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"
)

// Proxy stands between the code under test and the server.
type Proxy struct {
	// Requests counts the requests that have arrived.
	Requests atomic.Int64

	server    *httptest.Server
	intercept atomic.Pointer[Interceptor]
}

// Interceptor sees a request first, and reports whether it has answered it.
type Interceptor func(w http.ResponseWriter, r *http.Request) bool

func newProxy(t testing.TB, target *url.URL) *Proxy {
	p, forward := &Proxy{}, httputil.NewSingleHostReverseProxy(target)
	forward.Transport, forward.ErrorLog = newTransport(), log.New(io.Discard, "", 0)
	p.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.Requests.Add(1)
		if intercept := p.intercept.Load(); intercept == nil || *intercept == nil || !(*intercept)(w, r) {
			forward.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(p.server.Close)
	return p
}

// Intercept replaces the interceptor. With nil, every request reaches the server.
func (p *Proxy) Intercept(intercept Interceptor) { p.intercept.Store(&intercept) }

// Refuse answers the requests that match with an S3 error, until the next call of Intercept or Refuse.
func (p *Proxy) Refuse(status int, code string, match func(*http.Request) bool) {
	p.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if !match(r) {
			return false
		}
		w.WriteHeader(status)
		// Real servers may quote the key too.
		fmt.Fprintf(w, "<Error><Code>%s</Code><Message>refused for %s</Message></Error>", code, AccessKey)
		return true
	})
}

// Cut drops the connection of every request, as if the server were away.
func (p *Proxy) Cut() {
	p.Intercept(func(http.ResponseWriter, *http.Request) bool { panic(http.ErrAbortHandler) })
}

// IsCopy matches the copy of an object or of a part.
func IsCopy(r *http.Request) bool { return r.Header.Get("X-Amz-Copy-Source") != "" }

// IsBatchDelete matches the deletion of many objects.
func IsBatchDelete(r *http.Request) bool { return r.URL.Query().Has("delete") }

// IsRuleChange matches a change to the bucket's lifecycle rules.
func IsRuleChange(r *http.Request) bool {
	return r.URL.Query().Has("lifecycle") && r.Method != http.MethodGet
}
