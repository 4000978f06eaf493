package server

import (
	"net/http"
	"slices"

	"winnow/graph"
	"winnow/internal/auth"
	"winnow/internal/console"
	"winnow/internal/fault"
	"winnow/internal/gms"
	"winnow/internal/gql"
	"winnow/internal/here"
	"winnow/internal/limit"
	"winnow/internal/reply"
	"winnow/internal/rest"
	"winnow/internal/role"
)

// table lists every route that needs a token, with the lowest role that may call it. A GraphQL request's fields may
// each need more.
func (s *Server) table() []rest.Route {
	const get, post = http.MethodGet, http.MethodPost
	return slices.Concat([]rest.Route{
		{Method: post, Path: "/graphql", Role: role.Reader, Handler: gql.NewHandler(graph.NewSchema(s.App), graph.Needs)},
		{Method: post, Path: "/api/graphql", Role: role.Reader, Handler: gql.NewHandler(gms.Schema(s.App), gms.Needs)},
		{Method: post, Path: "/blobs", Role: role.Writer, Handler: fallible(s.upload)},
		{Method: get, Path: "/blobs/{dataHandle}", Role: role.Reader, Handler: fallible(s.download)},
		{Method: get, Path: "/metrics", Role: role.Reader, Handler: s.metrics.Handler()},
	}, gms.Routes(s.App), here.Routes(s.App.Catalogs))
}

func (s *Server) routes() http.Handler {
	guard := auth.Bearer(s.Token(), s.App.Tokens)
	if s.config.NoAuth {
		guard = auth.LocalOnly(s.config.AllowOrigins)
	}

	private := http.NewServeMux()
	rest.Mount(private, s.table())
	private.Handle("/", fallible(notFound))

	// Whatever is not listed here needs a token.
	public, pages := http.NewServeMux(), only(http.MethodGet, console.Handler())
	public.Handle("/healthz", only(http.MethodGet, fallible(healthy)))
	public.Handle("/readyz", only(http.MethodGet, readiness(s.App.Runner)))
	public.Handle("/playground", pages)
	public.Handle("/assets/", pages)
	public.Handle("/{$}", pages)
	public.Handle("/console/", pages)
	public.Handle("/", guard.Protect(private))

	handler := recoverPanics(noSniff(s.config.AllowOrigins.Share(gms.EscapeURNs(public))))
	return limit.Handler(patience, logRequests(s.config.Logger, s.metrics.Measure(patternIn(public, private), handler)))
}

// patternIn returns a function that names a request by the pattern that it matches, and so by nothing of its own.
func patternIn(muxes ...*http.ServeMux) func(*http.Request) string {
	return func(r *http.Request) string {
		for _, mux := range muxes {
			// For CONNECT, a mux may give a path in place of a pattern.
			if _, pattern := mux.Handler(r); pattern != "/" && pattern != "" && r.Method != http.MethodConnect {
				return pattern
			}
		}
		return "other"
	}
}

// fallible is a handler that leaves it to reply to answer with its error.
type fallible func(http.ResponseWriter, *http.Request) error

func (f fallible) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := f(w, r); err != nil {
		reply.Error(w, r, err)
	}
}

// only refuses other methods, as a ServeMux would, but in JSON.
func only(method string, next http.Handler) http.Handler {
	allowed := method
	if method == http.MethodGet {
		allowed += ", " + http.MethodHead
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == method || r.Method == http.MethodHead && method == http.MethodGet {
			next.ServeHTTP(w, r)
			return
		}
		reply.WrongMethod(w, allowed)
	})
}

func notFound(http.ResponseWriter, *http.Request) error {
	return fault.New(fault.NotFound, "there is nothing at this path; the API is at POST /graphql, and its reference at /playground")
}

func healthy(w http.ResponseWriter, _ *http.Request) error {
	reply.JSON(w, http.StatusOK, map[string]string{"status": "ok"})
	return nil
}
