// Package token keeps the named tokens. The database holds only their hashes.
package token

import (
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"time"

	"winnow/internal/fault"
	"winnow/internal/operation"
	"winnow/internal/page"
	"winnow/internal/role"
	"winnow/internal/secret"
	"winnow/internal/sqldb"
)

// Token is what is known of a token besides its secret.
type Token struct {
	Name      string
	Role      role.Role
	CreatedBy string

	createdAt, revokedAt int64
}

// CreatedAt returns when the token was made.
func (t *Token) CreatedAt() time.Time { return sqldb.Time(t.createdAt) }

// RevokedAt is nil while the token is valid.
func (t *Token) RevokedAt() *time.Time {
	if t.revokedAt == 0 {
		return nil
	}
	return new(sqldb.Time(t.revokedAt))
}

// Created is a new token with its secret, which cannot be had again.
type Created struct {
	Token  *Token
	Secret string
}

// Service creates, finds and revokes tokens.
type Service struct{ db *sqldb.DB }

// New returns the tokens of a database.
func New(db *sqldb.DB) *Service { return &Service{db} }

// Hash returns what stands for a secret. A secret is too random to be guessed, so a slow hash would add nothing.
func Hash(text string) []byte {
	sum := sha256.Sum256([]byte(text))
	return sum[:]
}

// validName admits no two names that look alike in the audit log, and no secret.
var validName = regexp.MustCompile(`^[a-z0-9][a-z0-9._@-]{0,63}$`)

func checkName(name string) error {
	if !validName.MatchString(name) {
		return fault.Invalid("a token's name has 1 to 64 of a-z, 0-9, '.', '_', '@' and '-', and starts with a letter or a digit")
	}
	if slices.Contains([]string{operation.ActorAdmin, operation.ActorJanitor, operation.ActorAnonymous}, name) {
		return fault.Invalid("the name %q is reserved, and belongs to no token that the API manages", name)
	}
	return nil
}

// Create makes a token under a name that has never been used.
func (s *Service) Create(ctx context.Context, name string, r role.Role) (*Created, error) {
	if err := checkName(name); err != nil {
		return nil, err
	}
	if !r.Valid() {
		return nil, fault.Invalid("there is no role %q", fault.Clip(string(r)))
	}
	t, text := &Token{Name: name, Role: r, CreatedBy: operation.Actor(ctx)}, secret.NewToken()
	err := s.db.Write(ctx, sqldb.Exclusive, func(tx *sqldb.Tx) error {
		// The demo is the only actor that is neither reserved nor a token, so no other name needs a scan of the audit log.
		if tx.Exists("SELECT 1 FROM token WHERE name = $1", name) ||
			name == operation.ActorDemo && tx.Exists("SELECT 1 FROM operation WHERE actor = $1", name) {
			return fault.New(fault.AlreadyExists, "the name %q has been used, and the audit log must tell its holders apart; choose another", name)
		}
		t.createdAt = tx.Now
		tx.Exec("INSERT INTO token (name, role, hash, created_by, created_at, revoked_at) VALUES ($1, $2, $3, $4, $5, 0)",
			name, string(r), Hash(text), t.CreatedBy, t.createdAt)
		operation.Record(tx, "createToken", map[string]any{"name": name, "role": r}, "",
			fmt.Sprintf("Creates the token %s with the role %s.", name, r))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &Created{Token: t, Secret: text}, nil
}

// Revoke ends a token and returns it. Revoking it again changes nothing.
func (s *Service) Revoke(ctx context.Context, name string) (*Token, error) {
	if err := checkName(name); err != nil {
		return nil, err
	}
	var t *Token
	err := s.db.Write(ctx, sqldb.Exclusive, func(tx *sqldb.Tx) error {
		found := tokens(tx, "name = $1", name)
		if len(found) == 0 {
			return fault.New(fault.NotFound, "there is no token %q; the tokens query lists them", name)
		}
		if t = found[0]; t.revokedAt == 0 {
			t.revokedAt = tx.Now
			tx.Exec("UPDATE token SET revoked_at = $1 WHERE name = $2", t.revokedAt, name)
			operation.Record(tx, "revokeToken", map[string]any{"name": name}, "", fmt.Sprintf("Revokes the token %s.", name))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return t, nil
}

// Find returns the valid token that has a secret, or nil. It asks the database every time, so that a revocation takes
// effect at once on every server.
func (s *Service) Find(ctx context.Context, text string) (*Token, error) {
	found, err := s.read(ctx, "hash = $1 AND revoked_at = 0", Hash(text))
	if len(found) == 0 {
		return nil, err
	}
	return found[0], err
}

// List returns a page of the tokens, revoked ones too, in order of their names.
func (s *Service) List(ctx context.Context, request page.Request) (*page.Page[*Token], error) {
	var after string
	reader, err := request.Open("tokens", &after)
	if err != nil {
		return nil, err
	}
	found, err := s.read(ctx, "name > $1 ORDER BY name LIMIT $2", after, reader.Limit())
	if err != nil {
		return nil, err
	}
	key := func(t *Token) []any { return []any{t.Name} }
	return page.Of(reader, found, key, s.db.Counter("SELECT COUNT(*) FROM token")), nil
}

func (s *Service) read(ctx context.Context, where string, args ...any) ([]*Token, error) {
	return sqldb.View(ctx, s.db, func(tx *sqldb.Tx) ([]*Token, error) { return tokens(tx, where, args...), nil })
}

func tokens(tx *sqldb.Tx, where string, args ...any) []*Token {
	rows := tx.Query("SELECT name, role, created_by, created_at, revoked_at FROM token WHERE "+where, args...)
	return sqldb.Collect(rows, func(t *Token) []any { return []any{&t.Name, &t.Role, &t.CreatedBy, &t.createdAt, &t.revokedAt} })
}
