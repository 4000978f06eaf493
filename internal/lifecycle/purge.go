package lifecycle

import (
	"context"

	"winnow/internal/entity"
	"winnow/internal/fault"
	"winnow/internal/objstore"
	"winnow/internal/operation"
	"winnow/internal/page"
)

// PurgeReport is the impact of sweep and purge.
type PurgeReport struct {
	operation.Impact
	DataErased operation.DataSize `json:"dataErased"`
}

// Entities lists the entities that are erased.
func (r *PurgeReport) Entities(ctx context.Context, request page.Request) (*page.Page[string], error) {
	return r.URNs(ctx, operation.ListEntities, request)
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
		if id := p.Int("SELECT d.moved_by FROM chosen c CROSS JOIN trash d WHERE d.id = c.id AND " + arriving + " LIMIT 1"); id != 0 {
			return fault.New(fault.Conflict, "operation %d is still moving objects to the recycle bin; try again when it is DONE", id)
		}
		p.BlockHeld("hold.urn IN (SELECT urn FROM " + entity.Targets + " UNION ALL SELECT d.urn FROM chosen c CROSS JOIN trash d WHERE d.id = c.id)")
		s.planPurge(p, report, func(*trash) bool { return true })
		return nil
	})
}

// planPurge erases the selection, and the old versions of the trash that withRemains picks.
func (s *Service) planPurge(p *operation.Plan, report *PurgeReport, withRemains func(*trash) bool) {
	entities := entity.ListTargets(p)
	entity.CoverTargets(p)
	entity.PlanErase(p)
	jobs, history := p.Jobs(), s.history()
	var remains int64
	for d := range takeChosen(p) {
		p.Destroys(true)
		report.DataErased.Add(s.survey(p, d.store, d.path, func(object objstore.Object) {
			jobs.Add(d.store, d.path, objstore.Move{Object: object})
		}))
		if withRemains(d) {
			remains += eraseRemains(p, jobs, d.store, d.path, history.of(p.Context(), d)...)
		}
	}
	p.Say("Erases %s and %s from the recycle bin.", operation.Plural(entities, "entity"), report.DataErased)
	sayRemains(p, remains)
}
