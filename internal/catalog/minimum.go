package catalog

import (
	"context"

	"winnow/internal/fault"
	"winnow/internal/operation"
	"winnow/internal/sqldb"
)

// The kinds of operation that return a VersionDeletionReport.
const (
	KindSetMinimumVersion           = "setMinimumVersion"
	KindSetAutomaticVersionDeletion = "setAutomaticVersionDeletion"
)

// SetMinimumVersionInput names the oldest version to keep.
type SetMinimumVersionInput struct {
	Catalog string `json:"catalog"`
	Version int64  `json:"version"`
}

// VersionDeletionReport is what raising a catalog's minimum version would do, or did.
type VersionDeletionReport struct {
	operation.Impact
	// Both minimums are nil in a catalog without versions.
	PreviousMinimumVersion *int64 `json:"previousMinimumVersion"`
	MinimumVersion         *int64 `json:"minimumVersion"`
	VersionsDeleted        int64  `json:"versionsDeleted"`
	// PartitionsDeleted counts the revisions that no remaining version shows.
	PartitionsDeleted int64 `json:"partitionsDeleted"`
	// PartitionsDeletedByLayer has the layers that lose any, in byte order.
	PartitionsDeletedByLayer []operation.Count `json:"partitionsDeletedByLayer"`
	// DataErased measures the blobs that nothing uses any more.
	DataErased operation.DataSize `json:"dataErased"`
}

// SetMinimumVersion deletes a catalog's earlier versions, and erases the data that only they used.
func (s *Service) SetMinimumVersion(ctx context.Context, in SetMinimumVersionInput, options operation.Options) (*VersionDeletionReport, error) {
	call := operation.Call{Kind: KindSetMinimumVersion, Input: in, Options: options}
	return s.deleteVersions(ctx, call, in.Catalog, func(p *operation.Plan, c *Catalog, report *VersionDeletionReport) error {
		switch {
		case c.latest == 0:
			return fault.Invalid("catalog %q has no versions yet; publish to a versioned layer first", c.ID)
		case in.Version < c.minimum || in.Version > c.latest:
			return fault.Invalid("version is %d; it must be from the minimum, %d, to the latest, %d", in.Version, c.minimum, c.latest)
		}
		c.planMinimum(p, in.Version, report)
		return nil
	})
}

// deleteVersions runs an operation on one catalog.
func (s *Service) deleteVersions(
	ctx context.Context, call operation.Call, id string, plan func(*operation.Plan, *Catalog, *VersionDeletionReport) error,
) (*VersionDeletionReport, error) {
	return operation.Run(ctx, s.runner, call, func(p *operation.Plan, report *VersionDeletionReport) error {
		c, err := load(s.db, p.Tx, id)
		if err != nil {
			return err
		}
		return plan(p, c, report)
	})
}

// Both select the revisions that no version of catalog $1 from $2 on shows. They read only those, through the index
// revision_ended, so the cost of a deletion does not depend on what stays.
const (
	ended   = "until <= $2 AND until <> " + forever
	garbage = "layer l CROSS JOIN revision r WHERE l.catalog = $1 AND r.layer = l.id AND " + ended
)

// planMinimum plans to raise the minimum to a version that remains.
func (c *Catalog) planMinimum(p *operation.Plan, minimum int64, report *VersionDeletionReport) {
	report.PreviousMinimumVersion, report.MinimumVersion = c.MinimumVersion(), sqldb.Optional(minimum)
	report.VersionsDeleted = minimum - c.minimum
	report.PartitionsDeletedByLayer = []operation.Count{}
	if report.VersionsDeleted == 0 {
		p.Say("Deletes no version of %s.", c.ID)
		return
	}
	p.Destroys(true)
	c.block(p, minimum)

	for row := range p.Query("SELECT l.name, COUNT(*) FROM "+garbage+" GROUP BY l.name ORDER BY l.name", c.ID, minimum) {
		var layer operation.Count
		row.Scan(&layer.Name, &layer.Count)
		report.PartitionsDeletedByLayer = append(report.PartitionsDeletedByLayer, layer)
		report.PartitionsDeleted += layer.Count
	}
	blobs := planRelease(p.Tx, garbage, c.ID, minimum)
	report.DataErased = blobs.erased
	p.Say("Raises the minimum of %s to %d, which deletes %s and erases %s.", c.ID, minimum, operation.Tally(
		operation.Count{Name: "version", Count: report.VersionsDeleted},
		operation.Count{Name: "partition revision", Count: report.PartitionsDeleted}), report.DataErased)

	// Published history never changes, so the two minimums fix the revisions that go, and their blobs. What can still
	// vary is which of those blobs something else uses.
	p.Cover(c.minimum, minimum, report.PartitionsDeleted, report.DataErased.Objects, report.DataErased.Bytes)
	if blobs.spared > 0 {
		p.CoverRows("SELECT id FROM released WHERE NOT erased ORDER BY id")
	}

	p.OnApply(func() {
		blobs.apply(p.Operation)
		p.Exec("DELETE FROM revision WHERE layer IN (SELECT id FROM layer WHERE catalog = $1) AND "+ended, c.ID, minimum)
		p.Exec("DELETE FROM dependency WHERE catalog = $1 AND version < $2", c.ID, minimum)
		p.Exec("DELETE FROM catalog_version WHERE catalog = $1 AND version < $2", c.ID, minimum)
		p.Exec("UPDATE catalog SET minimum = $2 WHERE id = $1", c.ID, minimum)
	})
}

// block records what needs a version below the minimum: each hold, and each dependent catalog once.
func (c *Catalog) block(p *operation.Plan, minimum int64) {
	p.BlockHeld("catalog = $1 AND version < $2", c.ID, minimum)
	for row := range p.Query(`SELECT catalog, MAX(version), MIN(on_version) FROM dependency
		WHERE on_catalog = $1 AND on_version < $2 GROUP BY catalog ORDER BY catalog`, c.ID, minimum) {
		var dependent string
		var newest, needed int64
		row.Scan(&dependent, &newest, &needed)
		p.Block(operation.BlockerDependentCatalog, dependent,
			"catalog %s depends on version %d of %s; keep that version, or first raise the minimum of %s above %d",
			dependent, needed, c.ID, dependent, newest)
	}
}
