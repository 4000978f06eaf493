package server

import (
	"context"
	"io"
	"iter"
	"slices"

	"winnow/internal/objstore"
	"winnow/internal/sqldb"
)

// guardStores makes each store answer UNAVAILABLE unless it is the one that the database's other servers use.
func guardStores(ctx context.Context, stores objstore.Set, db *sqldb.DB) error {
	for name, store := range stores {
		p := newPlace(name, store, db)
		// Nobody gets a bucket by default, so naming one is enough to settle the matter.
		if p.dir == nil {
			if err := p.propose(ctx); err != nil {
				return err
			}
			err := p.verify(ctx)
			if err == nil {
				continue
			}
			if p.mark.Load() == nil {
				return err // The database has not answered, and a guarded bucket would go without its rule.
			}
		}
		stores[name] = guarded{store, p}
	}
	return nil
}

// guarded is a store that checks its place before each call. It does not embed the store, so that no method can be
// forgotten.
type guarded struct {
	store objstore.Store
	place *place
}

func (g guarded) URL() string  { return g.store.URL() }
func (g guarded) Close() error { return g.store.Close() }

func (g guarded) Ping(ctx context.Context) error {
	if err := g.place.verify(ctx); err != nil {
		return err
	}
	return g.store.Ping(ctx)
}

func (g guarded) Put(ctx context.Context, key string, data io.Reader) error {
	if err := g.place.occupy(ctx); err != nil {
		return err
	}
	return g.store.Put(ctx, key, data)
}

func (g guarded) PutAll(ctx context.Context, items []objstore.Item) error {
	if err := g.place.occupy(ctx); err != nil {
		return err
	}
	return g.store.PutAll(ctx, items)
}

func (g guarded) Open(ctx context.Context, key string) (io.ReadSeekCloser, error) {
	if err := g.place.verify(ctx); err != nil {
		return nil, err
	}
	return g.store.Open(ctx, key)
}

func (g guarded) List(ctx context.Context, folder string) iter.Seq2[objstore.Object, error] {
	// The check lists Winnow's own folders in every store. Any other folder is attached, or about to be.
	admit := g.place.occupy
	if folder == objstore.BlobFolder || folder == objstore.TrashFolder || folder == objstore.HeldFolder {
		admit = g.place.verify
	}
	if err := admit(ctx); err != nil {
		return func(yield func(objstore.Object, error) bool) { yield(objstore.Object{}, err) }
	}
	return g.store.List(ctx, folder)
}

func (g guarded) Taken(ctx context.Context, keys []string) ([]bool, error) {
	if err := g.place.verify(ctx); err != nil {
		return nil, err
	}
	return g.store.Taken(ctx, keys)
}

func (g guarded) Erase(ctx context.Context, objects []objstore.Object) []error {
	if err := g.place.verify(ctx); err != nil {
		return slices.Repeat([]error{err}, len(objects))
	}
	return g.store.Erase(ctx, objects)
}

func (g guarded) Move(ctx context.Context, moves []objstore.Move) []error {
	if err := g.place.verify(ctx); err != nil {
		return slices.Repeat([]error{err}, len(moves))
	}
	return g.store.Move(ctx, moves)
}
