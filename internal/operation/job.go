package operation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"winnow/internal/fault"
	"winnow/internal/objstore"
	"winnow/internal/sqldb"
)

// job is one object to move or erase, and how the attempt on it has gone.
type job struct {
	objstore.Move
	id    int64
	store string
	err   error
	// recorded is the error of an earlier attempt, as the queue has it.
	recorded string
	// missed is set if the job was to move its object, and passed over it.
	missed bool
}

func (j *job) subject() string { return fmt.Sprintf("%q in store %s", j.Key, j.store) }

// outcome returns the error as the queue keeps it, or nothing.
func (j *job) outcome() string {
	if j.err == nil {
		return ""
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s: %v", j.subject(), j.err), "\uFFFD")
}

// unchanged reports whether the job has failed just as it did before.
func (j *job) unchanged() bool { return j.err != nil && j.outcome() == j.recorded }

// outages has the stores that one pass has found to be away, and why.
type outages map[string]error

// work does the jobs, in one call for each store and kind, and notes each outcome in its job.
func (r *Runner) work(ctx context.Context, jobs []*job, away outages) {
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
		store, err := r.Stores.Need(k.store)
		if away[k.store] = cmp.Or(away[k.store], err); away[k.store] == nil {
			perform(ctx, store, k.erase, group)
			group = slices.DeleteFunc(group, func(j *job) bool { return j.err == nil })
			if len(group) > 0 {
				away[k.store] = store.Ping(ctx)
			}
		}
		if err := away[k.store]; err != nil {
			// The cause is left to the log. It can differ on every attempt, and each would then have to be written.
			reason := errors.New(fault.Public(err).Message)
			for _, j := range group {
				j.err = reason
			}
		}
	}
}

// perform does jobs of one kind in their store.
func perform(ctx context.Context, store objstore.Store, erase bool, jobs []*job) {
	moves, objects := make([]objstore.Move, len(jobs)), make([]objstore.Object, len(jobs))
	for i, j := range jobs {
		moves[i], objects[i] = j.Move, j.Object
	}
	var outcomes []error
	if erase {
		outcomes = store.Erase(ctx, objects)
	} else {
		outcomes = store.Move(ctx, moves)
	}
	for i, j := range jobs {
		j.err = outcomes[i]
	}
	findMissed(ctx, store, jobs)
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

// settle drops the jobs that are done, and keeps the error of the others. Without news, it writes nothing.
func (r *Runner) settle(ctx context.Context, operation int64, jobs []*job) error {
	if jobs = slices.DeleteFunc(slices.Clone(jobs), (*job).unchanged); len(jobs) == 0 {
		return nil
	}
	return r.DB.Write(ctx, sqldb.Shared, func(tx *sqldb.Tx) error {
		var done []int64
		failed := tx.Batch("UPDATE job SET error = k.column3 FROM (@rows) k WHERE job.operation = k.column1 AND job.id = k.column2")
		for _, j := range jobs {
			if j.missed {
				r.noteMissed(tx, operation, j)
			}
			if j.err == nil {
				done = append(done, j.id)
			} else {
				failed.Add(operation, j.id, j.outcome())
			}
		}
		dropJobs(tx, operation, done)
		failed.Flush()
		return nil
	})
}

// dropJobs deletes jobs, whose ids are in rising order, with one statement for each unbroken run of ids. That needs no
// join, which PostgreSQL could plan for an empty queue: it may finish vacuuming the last one while the next fills up.
func dropJobs(tx *sqldb.Tx, operation int64, ids []int64) {
	for len(ids) > 0 {
		n := 1
		for n < len(ids) && ids[n] == ids[n-1]+1 {
			n++
		}
		tx.Exec("DELETE FROM job WHERE operation = $1 AND id BETWEEN $2 AND $3", operation, ids[0], ids[n-1])
		ids = ids[n:]
	}
}

// noteMissed records a move that has passed over its object. One from the recycle bin is a loss that no retry can make
// good, so the job ends and its operation keeps the news.
func (r *Runner) noteMissed(tx *sqldb.Tx, operation int64, j *job) {
	if objstore.InBin(j.Key) {
		tx.Exec(`INSERT INTO loss (operation, objects, example) VALUES ($1, 1, $2)
			ON CONFLICT (operation) DO UPDATE SET objects = loss.objects + 1`, operation, j.subject())
	} else if r.OnMissedTrash != nil {
		r.OnMissedTrash(tx, j.store, j.Move)
	}
}
