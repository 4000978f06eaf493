package lifecycle

import (
	"context"
	"iter"
	"time"

	"winnow/internal/objstore"
	"winnow/internal/operation"
	"winnow/internal/sqldb"
)

// listing is what a store yields for a folder.
type listing = iter.Seq2[objstore.Object, error]

// history lists old versions for one plan, in the course of which it asks each bucket only once whether it has any.
type history struct {
	stores    objstore.Set
	versioned map[string]bool
}

func (s *Service) history() history { return history{s.stores, map[string]bool{}} }

// in is Bucket.Remains for any store. One without versions yields nothing.
func (h history) in(ctx context.Context, store, folder string, until time.Time) listing {
	return func(yield func(objstore.Object, error) bool) {
		bucket, isBucket := h.stores[store].(objstore.Bucket)
		if _, known := h.versioned[store]; isBucket && !known {
			versioned, err := bucket.Versioned(ctx)
			if err != nil {
				yield(objstore.Object{}, err)
				return
			}
			h.versioned[store] = versioned
		}
		if h.versioned[store] {
			bucket.Remains(ctx, folder, until)(yield)
		}
	}
}

// of lists the old versions of some trash: those that the move left where the data was, and those that the bucket's
// rule has left in either of its folders.
func (h history) of(ctx context.Context, d *trash) []listing {
	return []listing{
		h.in(ctx, d.store, d.prefix, sqldb.Time(d.writtenAt)),
		h.in(ctx, d.store, d.path, time.Time{}),
		h.in(ctx, d.store, otherPath(d.path), time.Time{}),
	}
}

// eraseRemains queues the erasure of old versions, and returns of how many keys. folder is busy until that is done.
func eraseRemains(p *operation.Plan, jobs operation.Jobs, store, folder string, listings ...listing) (keys int64) {
	for _, objects := range listings {
		keys += cover(p, objects, func(object objstore.Object) { jobs.Add(store, folder, objstore.Move{Object: object}) }).Objects
	}
	p.Destroys(keys > 0)
	return keys
}

func sayRemains(p *operation.Plan, keys int64) {
	p.SayCount("Erases the old versions of %s.", keys, "deleted object")
}
