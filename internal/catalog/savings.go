package catalog

import (
	"context"

	"winnow/internal/sqldb"
)

// Savings says what each possible minimum version would free, and what stands in the way.
type Savings struct {
	// MinimumVersion is nil in a catalog without versions.
	MinimumVersion *int64
	// Element i of each is for the minimum MinimumVersion + i.
	Objects, Bytes []int64

	HeldVersions, DependedOnVersions []int64
}

// Savings reads the catalog's ended revisions once, however many versions it has.
func (c *Catalog) Savings(ctx context.Context) (*Savings, error) {
	return view(ctx, c, func(tx *sqldb.Tx, c *Catalog) (*Savings, error) {
		if c.latest == 0 {
			return &Savings{}, nil
		}
		versions := c.latest - c.minimum + 1
		s := &Savings{MinimumVersion: c.MinimumVersion(), Objects: make([]int64, versions), Bytes: make([]int64, versions)}
		// A blob goes with the last of its revisions, unless something else uses it too.
		for row := range tx.Query(`SELECT gone.until, COUNT(*), SUM(b.size)
			FROM (SELECT r.blob_id, COUNT(*) AS lost, MAX(r.until) AS until FROM `+garbage+` GROUP BY r.blob_id) gone
			CROSS JOIN data_blob b WHERE b.id = gone.blob_id AND b.uses = gone.lost AND gone.until > $3 GROUP BY gone.until`,
			c.ID, c.latest, c.minimum) {
			var minimum, objects, bytes int64
			if row.Scan(&minimum, &objects, &bytes); minimum != 0 {
				s.Objects[minimum-c.minimum], s.Bytes[minimum-c.minimum] = objects, bytes
			}
		}
		for i := range versions - 1 {
			s.Objects[i+1] += s.Objects[i]
			s.Bytes[i+1] += s.Bytes[i]
		}
		s.HeldVersions = sqldb.Column[int64](tx.Query("SELECT DISTINCT version FROM hold WHERE catalog = $1 ORDER BY version", c.ID))
		s.DependedOnVersions = sqldb.Column[int64](tx.Query(
			"SELECT DISTINCT on_version FROM dependency WHERE on_catalog = $1 ORDER BY on_version", c.ID))
		return s, nil
	})
}
