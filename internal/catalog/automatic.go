package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"winnow/internal/fault"
	"winnow/internal/operation"
	"winnow/internal/sqldb"
)

const maxKeep = 50_000

// SetAutomaticVersionDeletionInput says how many of a catalog's newest versions to keep.
type SetAutomaticVersionDeletionInput struct {
	Catalog string `json:"catalog"`
	// NumberOfVersionsToKeep is nil to keep all.
	NumberOfVersionsToKeep *int `json:"numberOfVersionsToKeep"`
}

// checkKeep returns a number of versions to keep as it is stored.
func checkKeep(keep *int) (int64, error) {
	switch {
	case keep == nil:
		return 0, nil
	case *keep < 1 || *keep > maxKeep:
		return 0, fault.Invalid("numberOfVersionsToKeep is %d; it must be 1 to %d, or null to keep every version", *keep, maxKeep)
	}
	return int64(*keep), nil
}

// SetAutomaticVersionDeletion keeps only a catalog's newest versions, now and after each publication, or stops doing
// so. It is never blocked: it deletes up to the first version that is held or depended on.
func (s *Service) SetAutomaticVersionDeletion(
	ctx context.Context, in SetAutomaticVersionDeletionInput, options operation.Options,
) (*VersionDeletionReport, error) {
	keep, err := checkKeep(in.NumberOfVersionsToKeep)
	if err != nil {
		return nil, err
	}
	call := operation.Call{Kind: KindSetAutomaticVersionDeletion, Input: in, Options: options}
	return s.deleteVersions(ctx, call, in.Catalog, func(p *operation.Plan, c *Catalog, report *VersionDeletionReport) error {
		c.keep = keep
		p.OnApply(func() { p.Exec("UPDATE catalog SET keep = $1 WHERE id = $2", keep, c.ID) })
		if keep > 0 {
			p.Say("Keeps the newest %s from now on.", operation.Plural(keep, "version"))
		} else {
			p.Say("Turns automatic deletion off.")
		}
		minimum := c.allowedMinimum(p.Tx)
		c.planMinimum(p, minimum, report)
		if minimum < c.wantedMinimum() {
			p.Say("Version %d is held or depended on, so deletion waits there.", minimum)
		}
		return nil
	})
}

// wantedMinimum is where automatic deletion would put the minimum if nothing stood in its way.
func (c *Catalog) wantedMinimum() int64 {
	if c.keep == 0 {
		return c.minimum
	}
	return max(c.minimum, c.latest-c.keep+1)
}

// allowedMinimum is wantedMinimum, or the first version below it that is held or depended on.
func (c *Catalog) allowedMinimum(tx *sqldb.Tx) int64 {
	wanted := c.wantedMinimum()
	held := tx.Int("SELECT MIN(version) FROM hold WHERE catalog = $1", c.ID)
	needed := tx.Int("SELECT MIN(on_version) FROM dependency WHERE on_catalog = $1", c.ID)
	return max(c.minimum, min(wanted, cmp.Or(held, wanted), cmp.Or(needed, wanted)))
}

// Tend makes one pass of background work: automatic version deletion, and the expiry of uploads that were never
// published. It looks only at the catalogs that have too many versions, and a failure in one does not stop the others.
// Expired uploads are queued, and go with the next Runner.Drain.
func (s *Service) Tend(ctx context.Context) error {
	var due []SetMinimumVersionInput
	var expired bool
	err := s.db.Read(ctx, func(tx *sqldb.Tx) error {
		for _, c := range catalogs(s.db, tx, "keep > 0 AND latest - minimum - keep >= 0") {
			if minimum := c.allowedMinimum(tx); minimum > c.minimum {
				due = append(due, SetMinimumVersionInput{Catalog: c.ID, Version: minimum})
			}
		}
		expired = tx.Exists("SELECT 1 FROM data_blob WHERE "+expiredUpload, uploadCutoff(tx))
		return nil
	})
	if err != nil {
		return err
	}
	var failures []error
	for _, in := range due {
		if err := s.trim(ctx, in); err != nil {
			failures = append(failures, fmt.Errorf("delete old versions of %s: %w", in.Catalog, err))
		}
	}
	if expired {
		failures = append(failures, s.expireUploads(ctx))
	}
	return errors.Join(failures...)
}

// trim raises a minimum, unless the setting, a hold or a dependency has come in between. Each of those wakes the
// janitor, whose next pass starts from the new state.
func (s *Service) trim(ctx context.Context, in SetMinimumVersionInput) error {
	options := operation.Options{Force: true, SkipEmpty: true, Reason: "automatic version deletion"}
	call := operation.Call{Kind: KindSetMinimumVersion, Input: in, Options: options}
	_, err := s.deleteVersions(ctx, call, in.Catalog, func(p *operation.Plan, c *Catalog, report *VersionDeletionReport) error {
		if c.minimum < in.Version && in.Version <= c.allowedMinimum(p.Tx) {
			c.planMinimum(p, in.Version, report)
		}
		return nil
	})
	return err
}
