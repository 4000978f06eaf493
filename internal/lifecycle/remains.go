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

// remains lists the old versions that a versioned bucket keeps of some trash: those that the move left where the data
// was, and those that the bucket's rule has left in either of its folders.
func (s *Service) remains(ctx context.Context, d *trash) []listing {
	bucket, ok := s.stores[d.store].(objstore.Bucket)
	if !ok {
		return nil
	}
	return []listing{
		bucket.Remains(ctx, d.prefix, sqldb.Time(d.writtenAt)),
		bucket.Remains(ctx, d.path, time.Time{}),
		bucket.Remains(ctx, otherPath(d.path), time.Time{}),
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
