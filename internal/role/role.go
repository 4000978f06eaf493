// Package role ranks what callers may do, and has the one check that every route and field goes through.
package role

import (
	"context"
	"slices"

	"winnow/internal/fault"
)

// Role is a rank. Each allows all that those below it allow.
type Role string

// The roles, lowest first.
const (
	// Reader queries, downloads and makes dry runs.
	Reader Role = "READER"
	// Writer also makes the changes that destroy nothing.
	Writer Role = "WRITER"
	// Operator also makes irreversible calls.
	Operator Role = "OPERATOR"
	// Admin also manages policies, holds, tokens and attached data.
	Admin Role = "ADMIN"
)

var ranks = []Role{Reader, Writer, Operator, Admin}

// Valid reports whether r is one of the roles. The zero value is not.
func (r Role) Valid() bool { return slices.Contains(ranks, r) }

type key struct{}

// With gives the caller a role.
func With(ctx context.Context, r Role) context.Context {
	return context.WithValue(ctx, key{}, r)
}

// Of returns the caller's role. There is none in work that the server does by itself.
func Of(ctx context.Context) (r Role, ok bool) {
	r, ok = ctx.Value(key{}).(Role)
	return r, ok
}

// Require refuses a caller below the role needed for what it asks. It denies by default: a caller without a role may do
// nothing, and nobody may do a thing whose role was left undeclared.
func Require(ctx context.Context, needed Role, what string) error {
	switch held, _ := Of(ctx); {
	case !needed.Valid():
		return fault.New(fault.Forbidden, "%s is open to no role", what)
	case slices.Index(ranks, held) < slices.Index(ranks, needed):
		return fault.New(fault.Forbidden, "%s needs the role %s, and this token has %s; use another token", what, needed, held)
	}
	return nil
}
