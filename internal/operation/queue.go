package operation

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"winnow/internal/objstore"
	"winnow/internal/sqldb"
)

// drainBatch is how many objects are handled between two commits. A crash repeats at most that many.
const drainBatch = 4000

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

// Drain deletes every remnant, and tries every queued job once. It goes on after a failure, and returns the first of
// each operation.
func (r *Runner) Drain(ctx context.Context) error {
	return errors.Join(r.forEachOperation(ctx, "remnant", r.overwrite), r.forEachOperation(ctx, "job", r.drain))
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

type job struct {
	objstore.Move
	id    int64
	store string
	err   error
	// missed is set if the job was to move its object, and passed over it.
	missed bool
}

func (j *job) subject() string { return fmt.Sprintf("%q in store %s", j.Key, j.store) }

// drain tries each of one operation's jobs once.
func (r *Runner) drain(ctx context.Context, operation int64) error {
	// Most operations have none, and should not wait for a claim behind those that do.
	if first, err := r.DB.Counter("SELECT MIN(id) FROM job WHERE operation = $1", operation)(ctx); first == 0 {
		return err
	}
	release, err := r.DB.Claim(ctx, fmt.Sprint("queue ", operation))
	if err != nil {
		return err
	}
	defer release()
	var failure error
	for after := int64(0); ; {
		jobs, err := r.jobs(ctx, operation, after)
		if len(jobs) == 0 {
			return errors.Join(failure, err)
		}
		after = jobs[len(jobs)-1].id
		r.work(ctx, jobs)
		if err := r.DB.Write(ctx, sqldb.Shared, func(tx *sqldb.Tx) error { r.settle(tx, operation, jobs); return nil }); err != nil {
			return err
		}
		for _, j := range jobs {
			if j.err == nil && j.To == "" && r.OnErased != nil {
				r.OnErased(j.store, DataSize{Objects: 1, Bytes: j.Size})
			}
		}
		if i := slices.IndexFunc(jobs, func(j *job) bool { return j.err != nil }); i >= 0 && failure == nil {
			failure = jobs[i].err
		}
	}
}

func (r *Runner) jobs(ctx context.Context, operation, after int64) ([]*job, error) {
	return sqldb.View(ctx, r.DB, func(tx *sqldb.Tx) ([]*job, error) {
		var jobs []*job
		for row := range tx.Query(`SELECT id, store, source, destination, size, stamp FROM job
			WHERE operation = $1 AND id > $2 ORDER BY id LIMIT $3`, operation, after, drainBatch) {
			var j job
			row.Scan(&j.id, &j.store, &j.Key, &j.To, &j.Size, &j.Stamp)
			jobs = append(jobs, &j)
		}
		return jobs, nil
	})
}

// work does the jobs, in one call for each store and kind, and notes each outcome in its job.
func (r *Runner) work(ctx context.Context, jobs []*job) {
	type kind struct {
		store string
		erase bool
	}
	groups := map[kind][]*job{}
	for _, j := range jobs {
		k := kind{j.store, j.To == ""}
		groups[k] = append(groups[k], j)
	}
	for k, group := range groups {
		moves, objects := make([]objstore.Move, len(group)), make([]objstore.Object, len(group))
		for i, j := range group {
			moves[i], objects[i] = j.Move, j.Object
		}
		var outcomes []error
		store, err := r.Stores.Need(k.store)
		switch {
		case err != nil:
			outcomes = slices.Repeat([]error{err}, len(group))
		case k.erase:
			outcomes = store.Erase(ctx, objects)
		default:
			outcomes = store.Move(ctx, moves)
		}
		for i, j := range group {
			j.err = outcomes[i]
		}
		findMissed(ctx, store, group)
	}
}

// findMissed marks the finished moves that have put nothing in place. A move cannot tell by itself: its
// source is missing both when someone has removed it and when an attempt before a crash has moved it.
func findMissed(ctx context.Context, store objstore.Store, jobs []*job) {
	var moved []*job
	var keys []string
	for _, j := range jobs {
		if j.err == nil && j.To != "" {
			moved, keys = append(moved, j), append(keys, j.To)
		}
	}
	if len(moved) == 0 {
		return
	}
	arrived, err := store.Taken(ctx, keys)
	for i, j := range moved {
		j.err, j.missed = err, err == nil && !arrived[i]
	}
}

// settle drops the jobs that are done, and keeps the error of the others.
func (r *Runner) settle(tx *sqldb.Tx, operation int64, jobs []*job) {
	done := tx.Batch("DELETE FROM job WHERE id IN (@rows)")
	failed := tx.Batch("UPDATE job SET error = k.column2 FROM (@rows) k WHERE job.id = k.column1")
	for _, j := range jobs {
		switch {
		case !j.missed:
		case objstore.InBin(j.Key): // No retry can bring it back, so the job ends and the operation keeps the news.
			tx.Exec(`INSERT INTO loss (operation, objects, example) VALUES ($1, 1, $2)
				ON CONFLICT (operation) DO UPDATE SET objects = loss.objects + 1`, operation, j.subject())
		case r.OnMissedTrash != nil:
			r.OnMissedTrash(tx, j.store, j.Move)
		}
		if j.err == nil {
			done.Add(j.id)
		} else {
			failed.Add(j.id, strings.ToValidUTF8(fmt.Sprintf("%s: %v", j.subject(), j.err), "\uFFFD"))
		}
	}
	done.Flush()
	failed.Flush()
}
