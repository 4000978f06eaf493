package operation

import (
	"context"
	"errors"
	"fmt"

	"winnow/internal/sqldb"
)

// A remnant is the content of an entity that an operation has erased. Nothing leads to it any more, and its id is never
// used again, so it can be deleted after the commit, as objects are. Doing that in batches keeps SQLite's log short:
// a long one needs as much free disk as is deleted, slows every read of a page, and cannot be copied until the end.

// remnantBatch is how many remnants one transaction deletes.
const remnantBatch = 2000

// EraseRemnants adds a step that queues the ids of a table as remnants. The first batch goes at once, so that a small
// operation is one commit.
func (p *Plan) EraseRemnants(table string) {
	p.OnApply(func() {
		p.Exec("INSERT INTO remnant (operation, id) SELECT $1, id FROM "+table, p.Operation)
		p.runner.eraseBatch(p.Tx, p.Operation)
	})
}

func (r *Runner) eraseBatch(tx *sqldb.Tx, operation int64) {
	last := tx.NthOrLast(remnantBatch, "SELECT id FROM remnant WHERE operation = $1 ORDER BY id", operation)
	if last != 0 {
		const batch = " FROM remnant WHERE operation = $1 AND id <= $2"
		r.OnRemnants(tx, "SELECT id"+batch, operation, last)
		tx.Exec("DELETE"+batch, operation, last)
	}
}

// overwrite makes what an operation has deleted unreadable: its remnants, and the copies in the database's log.
// Scrub is called even if it is bound to fail, since that is how the janitor learns that one is owed.
func (r *Runner) overwrite(ctx context.Context, operation int64) error {
	return errors.Join(r.eraseRemnants(ctx, operation), r.DB.Scrub(ctx))
}

func (r *Runner) eraseRemnants(ctx context.Context, operation int64) error {
	for {
		if first, err := r.DB.Counter("SELECT MIN(id) FROM remnant WHERE operation = $1", operation)(ctx); first == 0 {
			return err
		}
		if err := r.DB.Write(ctx, sqldb.Shared, func(tx *sqldb.Tx) error {
			tx.Lock(fmt.Sprint("remnants ", operation))
			r.eraseBatch(tx, operation)
			return nil
		}); err != nil {
			return err
		}
	}
}
