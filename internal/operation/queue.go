package operation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"winnow/internal/objstore"
	"winnow/internal/sqldb"
)

// drainBatch is how many objects are handled between two commits. A crash repeats at most that many.
const drainBatch = 4000

// claimPatience is how long the janitor waits for the jobs of an operation that someone else is working through.
const claimPatience = time.Second

// QueueErasure queues objects whose keys are never used again, so that they need no stamp. The jobs run only once the
// transaction has committed. The query gives the columns store, source and size. operation is zero if none asked.
func QueueErasure(tx *sqldb.Tx, operation int64, query string, args sqldb.Args) {
	insert := "INSERT INTO job (operation, store, folder, source, destination, size, stamp) SELECT " + args.Add(operation) +
		", store, '', source, " + args.Add([]byte{}) + ", size, '' FROM (" + query + ") queued"
	tx.Exec(insert, args...)
}

// Jobs queues jobs on objects that a planner has found by listing a store.
type Jobs struct {
	rows *sqldb.Batch
}

// Jobs adds the step that queues them.
func (p *Plan) Jobs() Jobs {
	return Jobs{p.Stage(fmt.Sprintf(`INSERT INTO job (operation, store, folder, source, destination, size, stamp)
		SELECT %d, queued.* FROM (@rows) queued`, p.Operation))}
}

// Add queues a move, or an erasure if the move has no destination. folder is busy until the job is done.
func (j Jobs) Add(store, folder string, move objstore.Move) {
	j.rows.Add(store, folder, []byte(move.Key), []byte(move.To), move.Size, move.Stamp)
}

// Queued counts the jobs that are not done.
func (r *Runner) Queued(ctx context.Context) (int64, error) {
	return r.DB.Counter("SELECT COUNT(*) FROM job")(ctx)
}

// Drain deletes every remnant, and tries every queued job once, apart from those that someone else is at and those
// whose store has turned out to be away. It goes on after a failure, and returns the first of each operation.
func (r *Runner) Drain(ctx context.Context) error {
	away := outages{}
	drain := func(ctx context.Context, operation int64) error { return r.drainIfFree(ctx, operation, away) }
	return errors.Join(r.forEachOperation(ctx, "remnant", r.overwrite), r.forEachOperation(ctx, "job", drain))
}

// forEachOperation calls fn for each operation that has rows in a table.
func (r *Runner) forEachOperation(ctx context.Context, table string, fn func(context.Context, int64) error) error {
	var failures []error
	for after := int64(-1); ; {
		next, err := sqldb.View(ctx, r.DB, func(tx *sqldb.Tx) ([]int64, error) {
			return sqldb.Column[int64](tx.Query("SELECT operation FROM "+table+" WHERE operation > $1 ORDER BY operation LIMIT 1", after)), nil
		})
		if len(next) == 0 {
			return errors.Join(append(failures, err)...)
		}
		after = next[0]
		failures = append(failures, fn(ctx, after))
	}
}

// drain tries each of one operation's jobs once.
func (r *Runner) drain(ctx context.Context, operation int64) error {
	// Most operations have none, and should not wait for a claim behind those that do.
	if first, err := r.DB.Counter("SELECT MIN(id) FROM job WHERE operation = $1", operation)(ctx); first == 0 {
		return err
	}
	release, err := r.claimJobs(ctx, operation)
	if err != nil {
		return err
	}
	defer release()
	return r.tryJobs(ctx, operation, outages{})
}

// drainIfFree is drain for the janitor. A caller's move can take hours, and expiry must go on meanwhile.
func (r *Runner) drainIfFree(ctx context.Context, operation int64, away outages) error {
	brief, cancel := context.WithTimeout(ctx, claimPatience)
	defer cancel()
	switch release, err := r.claimJobs(brief, operation); {
	case err == nil:
		defer release()
		return r.tryJobs(ctx, operation, away)
	case brief.Err() != nil:
		return ctx.Err()
	default:
		return err
	}
}

func (r *Runner) claimJobs(ctx context.Context, operation int64) (release func(), err error) {
	return r.DB.Claim(ctx, fmt.Sprint("queue ", operation))
}

// tryJobs works through an operation's jobs, which the caller has claimed.
func (r *Runner) tryJobs(ctx context.Context, operation int64, away outages) error {
	var failure error
	var skipped []string // A store that is away is skipped once some of these jobs say so.
	for after := int64(0); ; {
		jobs, err := r.jobs(ctx, operation, after, skipped)
		if len(jobs) == 0 {
			return errors.Join(failure, err)
		}
		after = jobs[len(jobs)-1].id
		r.work(ctx, jobs, away)
		if err := r.settle(ctx, operation, jobs); err != nil {
			return err
		}
		for _, j := range jobs {
			switch {
			case j.err != nil:
				if failure = cmp.Or(failure, away[j.store], j.err); away[j.store] != nil && !slices.Contains(skipped, j.store) {
					skipped = append(skipped, j.store)
				}
			case j.To == "" && r.OnErased != nil:
				r.OnErased(j.store, DataSize{Objects: 1, Bytes: j.Size})
			}
		}
	}
}

// jobs returns an operation's next batch, without the jobs of some stores.
func (r *Runner) jobs(ctx context.Context, operation, after int64, skipped []string) ([]*job, error) {
	var args sqldb.Args
	query := "SELECT id, store, source, destination, size, stamp, error FROM job WHERE operation = " + args.Add(operation) +
		" AND id > " + args.Add(after)
	for _, store := range skipped {
		query += " AND store <> " + args.Add(store)
	}
	query += " ORDER BY id LIMIT " + args.Add(drainBatch)
	return sqldb.View(ctx, r.DB, func(tx *sqldb.Tx) ([]*job, error) {
		return sqldb.Collect(tx.Query(query, args...), func(j *job) []any {
			return []any{&j.id, &j.store, &j.Key, &j.To, &j.Size, &j.Stamp, &j.recorded}
		}), nil
	})
}
