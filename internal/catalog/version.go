package catalog

import (
	"context"
	"math"
	"time"

	"winnow/internal/fault"
	"winnow/internal/operation"
	"winnow/internal/page"
	"winnow/internal/sqldb"
)

// Version is one publication to a catalog's versioned layers.
type Version struct {
	Version      int64
	Dependencies []Dependency

	createdAt int64
}

// CreatedAt returns the time of the publication.
func (v *Version) CreatedAt() time.Time { return sqldb.Time(v.createdAt) }

// Dependency names a version of another catalog, which cannot be deleted while the dependent version remains.
type Dependency struct {
	Catalog string `json:"catalog"`
	Version int64  `json:"version"`
}

// checkVersion refuses a version that does not remain.
func (c *Catalog) checkVersion(version int64) error {
	switch {
	case version < 1:
		return fault.Invalid("version is %d; versions count from 1", version)
	case c.latest == 0:
		return fault.New(fault.NotFound, "catalog %q has no versions yet; publish to a versioned layer first", c.ID)
	case version > c.latest:
		return fault.New(fault.NotFound, "catalog %q has no version %d; the latest is %d", c.ID, version, c.latest)
	case version < c.minimum:
		return fault.New(fault.VersionDeleted,
			"version %d of catalog %q has been deleted; the oldest that remains is %d", version, c.ID, c.minimum)
	}
	return nil
}

// needVersion is checkVersion for a catalog that has not been loaded.
func (s *Service) needVersion(tx *sqldb.Tx, id string, version int64) error {
	c, err := load(s.db, tx, id)
	if err != nil {
		return err
	}
	return c.checkVersion(version)
}

// PlaceHold protects a remaining version, and with it every later one, from deletion. The input names one.
func (s *Service) PlaceHold(ctx context.Context, in operation.HoldInput) (*operation.Hold, error) {
	return s.runner.PlaceHold(ctx, in, func(tx *sqldb.Tx) error { return s.needVersion(tx, *in.Catalog, *in.Version) })
}

// Versions returns a page of the remaining versions, newest first.
func (c *Catalog) Versions(ctx context.Context, request page.Request) (*page.Page[*Version], error) {
	before := int64(math.MaxInt64)
	reader, err := request.Open("versions of "+c.ID, &before)
	if err != nil {
		return nil, err
	}
	return view(ctx, c, func(tx *sqldb.Tx, c *Catalog) (*page.Page[*Version], error) {
		rows := tx.Query(`SELECT version, created_at FROM catalog_version
			WHERE catalog = $1 AND version < $2 ORDER BY version DESC LIMIT $3`, c.ID, before, reader.Limit())
		found := sqldb.Collect(rows, func(v *Version) []any { return []any{&v.Version, &v.createdAt} })
		c.addDependencies(tx, found)
		key := func(v *Version) []any { return []any{v.Version} }
		count := func(context.Context) (int64, error) { return min(c.latest, c.latest-c.minimum+1), nil }
		return page.Of(reader, found, key, count), nil
	})
}

// addDependencies fills in versions that are consecutive and newest first.
func (c *Catalog) addDependencies(tx *sqldb.Tx, versions []*Version) {
	if len(versions) == 0 {
		return
	}
	byNumber := map[int64]*Version{}
	for _, v := range versions {
		v.Dependencies, byNumber[v.Version] = []Dependency{}, v
	}
	for row := range tx.Query(`SELECT version, on_catalog, on_version FROM dependency
		WHERE catalog = $1 AND version BETWEEN $2 AND $3 ORDER BY version, on_catalog, on_version`,
		c.ID, versions[len(versions)-1].Version, versions[0].Version) {
		var number int64
		var d Dependency
		row.Scan(&number, &d.Catalog, &d.Version)
		if v := byNumber[number]; v != nil {
			v.Dependencies = append(v.Dependencies, d)
		}
	}
}
