package operation

import (
	"context"
	"fmt"
	"time"

	"winnow/internal/fault"
	"winnow/internal/page"
	"winnow/internal/sqldb"
)

// HoldInput names either an entity, or a catalog and a version.
type HoldInput struct {
	URN     *string `json:"urn,omitempty"`
	Catalog *string `json:"catalog,omitempty"`
	Version *int64  `json:"version,omitempty"`
	Reason  string  `json:"reason"`
}

// Check refuses input that does not name exactly one thing.
func (in HoldInput) Check() error {
	if (in.URN == nil) == (in.Catalog == nil) || (in.Catalog == nil) != (in.Version == nil) {
		return fault.Invalid("a hold needs either urn, or catalog with version")
	}
	return fault.CheckText("reason", in.Reason, MaxReason)
}

func (in HoldInput) subject() string {
	if in.URN != nil {
		return *in.URN
	}
	return fmt.Sprintf("version %d of %s", *in.Version, *in.Catalog)
}

// Hold protects an entity or a catalog version from everything irreversible.
type Hold struct {
	HoldInput
	ID    int64
	Actor string

	createdAt int64
}

// CreatedAt returns when the hold was placed.
func (h *Hold) CreatedAt() time.Time { return sqldb.Time(h.createdAt) }

// PlaceHold holds what the input names. exists, which the package that knows the subject supplies, refuses a subject
// that is not there.
func (r *Runner) PlaceHold(ctx context.Context, in HoldInput, exists func(*sqldb.Tx) error) (*Hold, error) {
	if err := in.Check(); err != nil {
		return nil, err
	}
	hold := &Hold{HoldInput: in, Actor: Actor(ctx)}
	err := r.DB.Write(ctx, sqldb.Exclusive, func(tx *sqldb.Tx) error {
		if err := exists(tx); err != nil {
			return err
		}
		hold.createdAt = tx.Now
		hold.ID = tx.Int(`INSERT INTO hold (urn, catalog, version, reason, actor, created_at)
			VALUES (COALESCE($1, ''), COALESCE($2, ''), COALESCE(CAST($3 AS BIGINT), 0), $4, $5, $6) RETURNING id`,
			in.URN, in.Catalog, in.Version, in.Reason, hold.Actor, tx.Now)
		Record(tx, "placeHold", in, in.Reason, fmt.Sprintf("Places hold %d on %s.", hold.ID, in.subject()))
		return nil
	})
	if err != nil {
		return nil, err
	}
	r.Wake()
	return hold, nil
}

// ReleaseHold ends a hold and returns it.
func (r *Runner) ReleaseHold(ctx context.Context, id string) (*Hold, error) {
	var hold *Hold
	err := r.DB.Write(ctx, sqldb.Exclusive, func(tx *sqldb.Tx) error {
		found := holds(tx, "id = $1", ParseID(id))
		if len(found) == 0 {
			return fault.New(fault.NotFound, "there is no hold %q; the holds query lists those in force", fault.Clip(id))
		}
		hold = found[0]
		tx.Exec("DELETE FROM hold WHERE id = $1", hold.ID)
		Record(tx, "releaseHold", map[string]string{"id": id}, "", fmt.Sprintf("Releases hold %d on %s.", hold.ID, hold.subject()))
		return nil
	})
	if err != nil {
		return nil, err
	}
	r.Wake()
	return hold, nil
}

// Holds returns a page of the holds in force, newest first.
func (r *Runner) Holds(ctx context.Context, request page.Request) (*page.Page[*Hold], error) {
	return sqldb.NewestFirst(ctx, r.DB, "hold", request, holds, func(h *Hold) int64 { return h.ID })
}

// BlockHeld adds a blocker for each hold that meets a condition on the table hold.
func (p *Plan) BlockHeld(condition string, args ...any) {
	for _, hold := range holds(p.Tx, "("+condition+") ORDER BY id", args...) {
		subject := hold.URN
		if subject == nil {
			subject = hold.Catalog
		}
		p.Block(BlockerHold, *subject, "%s is under hold %d (%s); release the hold first", hold.subject(), hold.ID, hold.Reason)
	}
}

func holds(tx *sqldb.Tx, where string, args ...any) []*Hold {
	rows := tx.Query(`SELECT id, NULLIF(urn, ''), NULLIF(catalog, ''), NULLIF(version, 0), reason, actor, created_at
		FROM hold WHERE `+where, args...)
	return sqldb.Collect(rows, func(h *Hold) []any {
		return []any{&h.ID, &h.URN, &h.Catalog, &h.Version, &h.Reason, &h.Actor, &h.createdAt}
	})
}
