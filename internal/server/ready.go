package server

import (
	"context"
	"net/http"
	"time"

	"golang.org/x/sync/singleflight"

	"winnow/internal/fault"
	"winnow/internal/operation"
	"winnow/internal/sqldb"
)

// readyTimeout is how long the database and the stores have to answer a probe.
const readyTimeout = 2 * time.Second

// readiness asks the database and every store. Anyone may call it, so the cause of a failure goes to the log only.
//
// A call on a dead mount cannot be interrupted. So the asking is done in another goroutine, which probes share: they
// are answered in time, and leave only one goroutine stuck.
func readiness(runner *operation.Runner) fallible {
	var asking singleflight.Group
	return func(w http.ResponseWriter, r *http.Request) error {
		answered := asking.DoChan("", func() (any, error) {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), readyTimeout)
			defer cancel()
			return nil, reach(ctx, runner)
		})
		select {
		case answer := <-answered:
			if answer.Err != nil {
				return answer.Err
			}
			return healthy(w, r)
		case <-time.After(readyTimeout):
			return fault.New(fault.Unavailable, "the database or a store has not answered in %s", readyTimeout)
		}
	}
}

func reach(ctx context.Context, runner *operation.Runner) error {
	err := runner.DB.Read(ctx, func(tx *sqldb.Tx) error {
		tx.Exists("SELECT 1 FROM operation")
		return nil
	})
	if err != nil {
		return fault.Wrap(err, fault.Unavailable, "the database cannot be reached")
	}
	for _, store := range runner.Stores {
		if err := store.Ping(ctx); err != nil {
			return fault.Wrap(err, fault.Unavailable, "a store cannot be reached")
		}
	}
	return nil
}
