package lifecycle

import (
	"context"
	"maps"
	"slices"
	"time"

	"winnow/internal/entity"
	"winnow/internal/fault"
	"winnow/internal/objstore"
	"winnow/internal/operation"
	"winnow/internal/page"
	"winnow/internal/sqldb"
)

// These expressions are on the row e of the table entity. Expiry and the recycle bin's listing share them.
const (
	// storeOf names the store whose policy the entity follows.
	storeOf = "COALESCE((SELECT store FROM attachment a WHERE a.entity = e.id), '" + objstore.DefaultName + "')"
	parked  = "e.parked_by <> 0"
	// rehidden is true of an entity whose edits nobody chose to delete: a rollback hid them.
	rehidden = "(e.rehidden AND e.edited)"
)

func held(urn string) string { return "EXISTS (SELECT 1 FROM hold WHERE hold.urn = " + urn + ")" }

// These conditions take the latest time of deletion that has expired as $1, and the store as $2.
var (
	expiredEntity = "e.id IN (SELECT id FROM entity WHERE deleted_at <> 0 AND deleted_at <= $1) AND " + storeOf + " = $2" +
		" AND NOT " + parked + " AND NOT " + rehidden + " AND NOT " + held("e.urn")
	expiredTrash = "d.deleted_at <= $1 AND d.store = $2 AND NOT " + held("d.urn") + " AND NOT " + arriving
)

// selectExpired adds to the selection what has expired at a moment under one store's policy.
func selectExpired(tx *sqldb.Tx, store string, policy *Policy, at int64) {
	if days := policy.metadataDays(); days > 0 {
		entity.AddTargets(tx, expiredEntity, at-days*day, store)
	}
	if days := policy.dataDays(); days > 0 {
		chooseTrash(tx, "SELECT d.id FROM trash d WHERE "+expiredTrash, at-days*day, store)
	}
}

// PurgeReport is the impact of sweep and purge.
type PurgeReport struct {
	operation.Impact
	DataErased operation.DataSize `json:"dataErased"`
}

// Entities lists the entities that are erased.
func (r *PurgeReport) Entities(ctx context.Context, request page.Request) (*page.Page[string], error) {
	return r.URNs(ctx, operation.ListEntities, request)
}

// Sweep purges what has expired. A dry run can forecast another moment with asOf.
func (s *Service) Sweep(ctx context.Context, asOf *time.Time, options operation.Options) (*PurgeReport, error) {
	if asOf != nil && !options.DryRun {
		return nil, fault.Invalid("asOf is a forecast, and needs dryRun; purge erases items before they expire")
	}
	input := struct {
		AsOf *time.Time `json:"asOf,omitempty"`
	}{asOf}
	call := operation.Call{Kind: KindSweep, Input: input, Options: options}
	return operation.Run(ctx, s.runner, call, func(p *operation.Plan, report *PurgeReport) error {
		at := p.Now
		if asOf != nil {
			at = asOf.UnixMilli()
		}
		newSelection(p.Tx)
		policies := loadPolicies(p.Tx)
		for _, store := range slices.Sorted(maps.Keys(policies)) {
			// A store that is away must not hold up the others. What belongs to it waits until it is back.
			if objects, ok := s.stores[store]; ok && objects.Ping(ctx) == nil {
				selectExpired(p.Tx, store, policies[store], at)
			} else {
				p.Say("Passes over the store %s, which is unavailable.", store)
			}
		}
		s.planPurge(p, report)
		return nil
	})
}

// Purge erases recycle bin items before they expire.
func (s *Service) Purge(ctx context.Context, items []string, options operation.Options) (*PurgeReport, error) {
	call := operation.Call{Kind: KindPurge, Input: map[string][]string{"items": items}, Options: options}
	return operation.Run(ctx, s.runner, call, func(p *operation.Plan, report *PurgeReport) error {
		newSelection(p.Tx)
		missing, err := selectItems(p.Tx, items)
		if err != nil {
			return err
		}
		if len(missing) > 0 {
			return fault.New(fault.NotFound, "the recycle bin has no item %q; it may have been restored or purged", fault.Clip(missing[0]))
		}
		if id := p.Int("SELECT d.operation FROM chosen c CROSS JOIN trash d WHERE d.id = c.id AND " + arriving + " LIMIT 1"); id != 0 {
			return fault.New(fault.Conflict, "operation %d is still moving objects to the recycle bin; try again when it is DONE", id)
		}
		p.BlockHeld("hold.urn IN (SELECT urn FROM " + entity.Targets + " UNION ALL SELECT d.urn FROM chosen c CROSS JOIN trash d WHERE d.id = c.id)")
		s.planPurge(p, report)
		return nil
	})
}

// planPurge erases the selection.
func (s *Service) planPurge(p *operation.Plan, report *PurgeReport) {
	entities := entity.ListTargets(p)
	entity.CoverTargets(p)
	entity.PlanErase(p)
	jobs := p.Jobs()
	for d := range takeChosen(p) {
		p.Destroys(true)
		report.DataErased.Add(s.survey(p, d.store, d.path, func(object objstore.Object) {
			jobs.Add(d.store, d.path, objstore.Move{Object: object})
		}))
	}
	p.Say("Erases %s and %s from the recycle bin.", operation.Plural(entities, "entity"), report.DataErased)
}

// Tend is the janitor's pass: it sweeps if anything has expired. An idle pass takes no write lock.
func (s *Service) Tend(ctx context.Context) error {
	due, err := sqldb.View(ctx, s.db, func(tx *sqldb.Tx) (bool, error) {
		for store, policy := range loadPolicies(tx) {
			if tx.Exists("SELECT 1 FROM entity e WHERE "+expiredEntity, tx.Now-policy.metadataDays()*day, store) ||
				policy.dataDays() > 0 && tx.Exists("SELECT 1 FROM trash d WHERE "+expiredTrash, tx.Now-policy.dataDays()*day, store) {
				return true, nil
			}
		}
		return false, nil
	})
	if due {
		_, err = s.Sweep(ctx, nil, operation.Options{Force: true, SkipEmpty: true})
	}
	return err
}
