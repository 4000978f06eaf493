// Package auth decides who is calling, and from which web pages.
package auth

import (
	"context"
	"crypto/subtle"
	"net/http"
	"strings"

	"github.com/rs/zerolog"

	"winnow/internal/fault"
	"winnow/internal/operation"
	"winnow/internal/reply"
	"winnow/internal/role"
	"winnow/internal/token"
)

// Caller is whoever sent a request.
type Caller struct {
	// Name is the actor in the audit log.
	Name string
	Role role.Role
}

// CallerOf returns the caller that a guard has let through.
func CallerOf(ctx context.Context) *Caller {
	held, _ := role.Of(ctx)
	return &Caller{Name: operation.Actor(ctx), Role: held}
}

// Guard identifies the caller of a request, or refuses it.
type Guard func(*http.Request) (*Caller, error)

// Protect lets a request through only once the guard has identified its caller.
func (g Guard) Protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		caller, err := g(r)
		if err != nil {
			if fault.Is(err, fault.Unauthenticated) {
				w.Header().Set("WWW-Authenticate", `Bearer realm="winnow"`)
			}
			reply.Error(w, r, err)
			return
		}
		ctx := role.With(operation.WithActor(r.Context(), caller.Name), caller.Role)
		zerolog.Ctx(ctx).UpdateContext(func(c zerolog.Context) zerolog.Context { return c.Str("actor", caller.Name) })
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

// Bearer accepts the admin token and the named tokens.
func Bearer(admin string, named *token.Service) Guard {
	adminHash := token.Hash(admin)
	return func(r *http.Request) (*Caller, error) {
		scheme, text, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if text = strings.TrimSpace(text); !strings.EqualFold(scheme, "Bearer") || text == "" {
			return nil, fault.New(fault.Unauthenticated,
				"send the header \"Authorization: Bearer TOKEN\"; the admin token is WINNOW_ADMIN_TOKEN, or the file %s in the server's data folder",
				TokenFile)
		}
		// Comparing hashes keeps even the token's length out of the timing.
		if subtle.ConstantTimeCompare(token.Hash(text), adminHash) == 1 {
			return &Caller{Name: operation.ActorAdmin, Role: role.Admin}, nil
		}
		switch t, err := named.Find(r.Context(), text); {
		case err != nil:
			return nil, err
		case t == nil:
			return nil, fault.New(fault.Unauthenticated, "this server does not know that token, or it has been revoked")
		default:
			return &Caller{Name: t.Name, Role: t.Role}, nil
		}
	}
}
