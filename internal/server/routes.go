package server

import (
	"net/http"

	"winnow/graph"
	"winnow/internal/auth"
	"winnow/internal/console"
	"winnow/internal/fault"
	"winnow/internal/gms"
	"winnow/internal/gql"
	"winnow/internal/here"
	"winnow/internal/reply"
	"winnow/internal/rest"
	"winnow/internal/sqldb"
)

func (s *Server) routes() http.Handler {
	guard := auth.LocalOnly
	if !s.config.NoAuth {
		guard = auth.NewTokens(s.Token()).Require
	}

	private := http.NewServeMux()
	private.Handle("/graphql", only(http.MethodPost, gql.NewHandler(graph.NewSchema(s.App))))
	private.Handle("/blobs", only(http.MethodPost, fallible(s.upload)))
	private.Handle("/blobs/{dataHandle}", only(http.MethodGet, fallible(s.download)))
	private.Handle("/api/graphql", only(http.MethodPost, gql.NewHandler(gms.Schema(s.App))))
	rest.Mount(private, gms.Routes(s.App))
	rest.Mount(private, here.Routes(s.App.Catalogs))
	private.Handle("/", fallible(notFound))

	// Whatever is not listed here needs a token.
	public, pages := http.NewServeMux(), only(http.MethodGet, console.Handler())
	public.Handle("/healthz", only(http.MethodGet, fallible(healthy)))
	public.Handle("/readyz", only(http.MethodGet, fallible(s.ready)))
	public.Handle("/playground", pages)
	public.Handle("/assets/", pages)
	public.Handle("/{$}", only(http.MethodGet, http.RedirectHandler("/playground", http.StatusFound)))
	public.Handle("/", guard(private))

	return logRequests(s.config.Logger, recoverPanics(noSniff(gms.EscapeURNs(public))))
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

// ready asks the database and every store. Anyone may call it, so the cause of a failure goes to the log only.
func (s *Server) ready(w http.ResponseWriter, r *http.Request) error {
	runner := s.App.Runner
	err := runner.DB.Read(r.Context(), func(tx *sqldb.Tx) error {
		tx.Exists("SELECT 1 FROM operation")
		return nil
	})
	if err != nil {
		return fault.Wrap(err, fault.Unavailable, "the database cannot be reached")
	}
	for _, store := range runner.Stores {
		if err := store.Ping(r.Context()); err != nil {
			return fault.Wrap(err, fault.Unavailable, "a store cannot be reached")
		}
	}
	return healthy(w, r)
}
