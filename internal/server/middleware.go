package server

import (
	"fmt"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/rs/zerolog"
	"github.com/rs/zerolog/hlog"

	"winnow/internal/fault"
	"winnow/internal/reply"
)

// logRequests puts a logger with the request's id in its context, and logs one line when it is done.
// Headers, query strings and bodies stay out, since any of them may hold a secret.
func logRequests(logger zerolog.Logger, next http.Handler) http.Handler {
	done := hlog.AccessHandler(func(r *http.Request, status, size int, elapsed time.Duration) {
		level := zerolog.InfoLevel
		if status == http.StatusOK && (r.URL.Path == "/healthz" || r.URL.Path == "/readyz") {
			level = zerolog.DebugLevel // Probes would drown everything else.
		}
		hlog.FromRequest(r).WithLevel(level).
			Str("method", fault.Clip(r.Method)).Str("path", fault.Clip(r.URL.Path)).Str("remote", r.RemoteAddr).
			Int("status", status).Int("bytes", size).Dur("ms", elapsed.Round(time.Microsecond)).Msg("request")
	})
	return hlog.NewHandler(logger)(hlog.RequestIDHandler("request", "X-Request-Id")(done(next)))
}

func recoverPanics(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			if value := recover(); value != nil {
				reply.Error(w, r, fmt.Errorf("panic: %v\n%s", value, debug.Stack()))
			}
		}()
		next.ServeHTTP(w, r)
	})
}

// noSniff keeps a browser from taking a blob or an error for a page of this origin, which holds a token.
func noSniff(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		next.ServeHTTP(w, r)
	})
}
