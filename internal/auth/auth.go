// Package auth decides who is calling.
package auth

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"strings"

	"github.com/rs/zerolog"

	"winnow/internal/fault"
	"winnow/internal/operation"
	"winnow/internal/reply"
)

// AdminName is the admin token's name in the audit log.
const AdminName = "admin"

// Caller is the holder of a token.
type Caller struct {
	Name string
}

// Tokens knows the tokens that a server accepts.
type Tokens struct {
	admin [sha256.Size]byte
}

// NewTokens returns a set that holds the admin token.
func NewTokens(admin string) *Tokens {
	return &Tokens{admin: sha256.Sum256([]byte(admin))}
}

// Require lets a request through only if it carries a known token, whose name becomes the request's actor.
func (t *Tokens) Require(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		caller, err := t.identify(r.Header.Get("Authorization"))
		if err != nil {
			w.Header().Set("WWW-Authenticate", `Bearer realm="winnow"`)
			reply.Error(w, r, err)
			return
		}
		zerolog.Ctx(r.Context()).UpdateContext(func(c zerolog.Context) zerolog.Context { return c.Str("actor", caller.Name) })
		next.ServeHTTP(w, r.WithContext(operation.WithActor(r.Context(), caller.Name)))
	})
}

func (t *Tokens) identify(authorization string) (Caller, error) {
	scheme, token, _ := strings.Cut(authorization, " ")
	token = strings.TrimSpace(token)
	if !strings.EqualFold(scheme, "Bearer") || token == "" {
		return Caller{}, fault.New(fault.Unauthenticated,
			"send the header \"Authorization: Bearer TOKEN\"; the admin token is WINNOW_ADMIN_TOKEN, or the file %s in the server's data folder",
			TokenFile)
	}
	// Comparing digests keeps even the token's length out of the timing.
	digest := sha256.Sum256([]byte(token))
	if subtle.ConstantTimeCompare(digest[:], t.admin[:]) != 1 {
		return Caller{}, fault.New(fault.Unauthenticated, "this server does not know that token; check that it is the right one")
	}
	return Caller{Name: AdminName}, nil
}
