// Package catalog keeps versioned and volatile layers of partitions, and deletes the versions that are no longer wanted.
//
// Three invariants make that safe, and Service.Check verifies them:
//
//   - A revision of a partition is shown by a range of versions, and stays while any of them does.
//   - A blob counts the revisions that name it, in every catalog, and is erased when the last one goes.
//   - Every object in a blob folder has a row, in data_blob or in the queue, from before its first byte is written
//     until after it is erased. A crash can therefore delay the reclaiming of space, but neither leak nor lose data.
package catalog

import (
	"context"
	"slices"

	"winnow/internal/fault"
	"winnow/internal/operation"
	"winnow/internal/page"
	"winnow/internal/sqldb"
)

// Limits on the length of names, in bytes.
const (
	maxID   = 256
	maxName = 1024
)

// Service reads and changes catalogs.
type Service struct {
	runner *operation.Runner
	db     *sqldb.DB
}

// New returns the service for a runner's database and stores.
func New(runner *operation.Runner) *Service {
	return &Service{runner: runner, db: runner.DB}
}

// Catalog is a set of layers that share their versions and their store, as it was when it was loaded.
type Catalog struct {
	ID    string
	Name  string
	Store string

	minimum, latest, keep int64
	db                    *sqldb.DB
}

// LatestVersion is nil until the first version.
func (c *Catalog) LatestVersion() *int64 { return sqldb.Optional(c.latest) }

// MinimumVersion is the oldest remaining version, or nil until the first.
func (c *Catalog) MinimumVersion() *int64 { return sqldb.Optional(c.minimum) }

// NumberOfVersionsToKeep is nil while automatic deletion is off.
func (c *Catalog) NumberOfVersionsToKeep() *int { return sqldb.Optional(int(c.keep)) }

// Catalog returns one catalog, or nil.
func (s *Service) Catalog(ctx context.Context, id string) (*Catalog, error) {
	c, err := sqldb.View(ctx, s.db, func(tx *sqldb.Tx) (*Catalog, error) { return load(s.db, tx, id) })
	if fault.Is(err, fault.NotFound) {
		return nil, nil
	}
	return c, err
}

// Catalogs returns a page of the catalogs, in byte order of their ids.
func (s *Service) Catalogs(ctx context.Context, request page.Request) (*page.Page[*Catalog], error) {
	var after string
	reader, err := request.Open("catalogs", &after)
	if err != nil {
		return nil, err
	}
	return sqldb.View(ctx, s.db, func(tx *sqldb.Tx) (*page.Page[*Catalog], error) {
		found := catalogs(s.db, tx, "id > $1 ORDER BY id LIMIT $2", after, reader.Limit())
		key := func(c *Catalog) []any { return []any{c.ID} }
		return page.Of(reader, found, key, s.db.Counter("SELECT COUNT(*) FROM catalog")), nil
	})
}

func catalogs(db *sqldb.DB, tx *sqldb.Tx, where string, args ...any) []*Catalog {
	rows := tx.Query("SELECT id, name, store, minimum, latest, keep FROM catalog WHERE "+where, args...)
	return sqldb.Collect(rows, func(c *Catalog) []any {
		c.db = db
		return []any{&c.ID, &c.Name, &c.Store, &c.minimum, &c.latest, &c.keep}
	})
}

// load returns a catalog that a caller has named.
func load(db *sqldb.DB, tx *sqldb.Tx, id string) (*Catalog, error) {
	if err := fault.CheckText("catalog", id, maxID); err != nil {
		return nil, err
	}
	found := catalogs(db, tx, "id = $1", id)
	if len(found) == 0 {
		return nil, fault.New(fault.NotFound, "there is no catalog %q; the catalogs query lists them", id)
	}
	return found[0], nil
}

// view runs fn on the catalog as it is now: versions may have been deleted since c was loaded.
func view[T any](ctx context.Context, c *Catalog, fn func(*sqldb.Tx, *Catalog) (T, error)) (T, error) {
	return sqldb.View(ctx, c.db, func(tx *sqldb.Tx) (T, error) {
		now, err := load(c.db, tx, c.ID)
		if err != nil {
			return *new(T), err
		}
		return fn(tx, now)
	})
}

// catalogLock is the key that a Shared transaction locks to change a catalog.
func catalogLock(id string) string { return "catalog " + id }

// LayerType says whether a layer keeps earlier values.
type LayerType string

// The types of layer.
const (
	Versioned LayerType = "VERSIONED"
	Volatile  LayerType = "VOLATILE"
)

// Layer is a named set of partitions.
type Layer struct {
	ID   string
	Type LayerType

	key int64
}

// Layers returns the catalog's layers, in the order in which they were added.
func (c *Catalog) Layers(ctx context.Context) ([]*Layer, error) {
	return sqldb.View(ctx, c.db, func(tx *sqldb.Tx) ([]*Layer, error) { return c.layers(tx), nil })
}

func (c *Catalog) layers(tx *sqldb.Tx) []*Layer {
	rows := tx.Query("SELECT name, type, id FROM layer WHERE catalog = $1 ORDER BY id", c.ID)
	return sqldb.Collect(rows, func(l *Layer) []any { return []any{&l.ID, &l.Type, &l.key} })
}

// findLayer returns a layer that a caller has named.
func findLayer(layers []*Layer, id string) (*Layer, error) {
	if err := fault.CheckText("layer", id, maxID); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(layers, func(l *Layer) bool { return l.ID == id }); i >= 0 {
		return layers[i], nil
	}
	return nil, fault.New(fault.NotFound, "the catalog has no layer %q; its layers field lists them, and addLayer adds one", id)
}

// Storage measures the data that the remaining versions and the volatile layers use, each blob once.
func (c *Catalog) Storage(ctx context.Context) (*operation.DataSize, error) {
	return sqldb.View(ctx, c.db, func(tx *sqldb.Tx) (*operation.DataSize, error) {
		var size operation.DataSize
		sqldb.First(tx.Query(`SELECT COUNT(*), COALESCE(SUM(size), 0) FROM data_blob WHERE id IN (
			SELECT r.blob_id FROM layer l CROSS JOIN revision r WHERE l.catalog = $1 AND r.layer = l.id)`, c.ID),
			&size.Objects, &size.Bytes)
		return &size, nil
	})
}
