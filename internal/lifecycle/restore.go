package lifecycle

import (
	"context"
	"encoding/json"

	"winnow/internal/entity"
	"winnow/internal/fault"
	"winnow/internal/objstore"
	"winnow/internal/operation"
	"winnow/internal/page"
	"winnow/internal/sqldb"
)

// RestoreInput is the input of restoreEntity.
type RestoreInput struct {
	entity.Selector
	Operation *string  `json:"operation,omitempty"`
	Items     []string `json:"items,omitzero"`
}

// RestoreReport is the impact of restoreEntity.
type RestoreReport struct {
	operation.Impact
	NotFound     []string           `json:"notFound"`
	DataRestored operation.DataSize `json:"dataRestored"`
}

// Entities lists the entities that come back, or whose data does.
func (r *RestoreReport) Entities(ctx context.Context, request page.Request) (*page.Page[string], error) {
	return r.URNs(ctx, operation.ListEntities, request)
}

// DataLost lists the restored entities whose data is gone, wholly or in part.
func (r *RestoreReport) DataLost(ctx context.Context, request page.Request) (*page.Page[string], error) {
	return r.URNs(ctx, operation.ListDataLost, request)
}

// Restore brings soft-deleted entities and trashed data back.
func (s *Service) Restore(ctx context.Context, in RestoreInput, options operation.Options) (*RestoreReport, error) {
	call := operation.Call{Kind: KindRestoreEntity, Input: in, Options: options}
	return operation.Run(ctx, s.runner, call, func(p *operation.Plan, report *RestoreReport) (err error) {
		newSelection(p.Tx)
		if report.NotFound, err = in.selectAll(p.Tx); err != nil {
			return err
		}
		entities := entity.ListTargets(p)
		entity.CoverTargets(p)
		entity.PlanRestore(p)
		if report.DataRestored, err = s.planDataRestore(p); err != nil {
			return err
		}
		lost := p.ListURNs(operation.ListDataLost, `SELECT urn FROM incomplete UNION
			SELECT t.urn FROM `+entity.Targets+` t CROSS JOIN attachment a CROSS JOIN entity e
			WHERE a.entity = t.id AND e.id = t.id AND a.emptied_by <> 0 AND a.emptied_by = e.deleted_by
			AND NOT EXISTS (SELECT 1 FROM trash d WHERE `+sameDeletion+")")
		p.CoverList(operation.ListDataLost)
		p.Say("Restores %s.", operation.Plural(entities, "entity"))
		saySize(p, "Moves %s back from the recycle bin.", report.DataRestored)
		p.SayCount("The data of %s is gone, wholly or in part.", lost, "entity")
		if in.Operation != nil {
			sayLeftBehind(p, operation.ParseID(*in.Operation))
		}
		return nil
	})
}

// selectAll fills the selection, and returns the URNs or items that name nothing.
func (in RestoreInput) selectAll(tx *sqldb.Tx) (missing []string, err error) {
	switch given := in.Given(); {
	case given == 0 && in.Operation != nil && in.Items == nil:
		return nil, selectOperation(tx, *in.Operation)

	case given == 0 && in.Operation == nil && in.Items != nil:
		missing, err = selectItems(tx, in.Items)
		entity.AddTargets(tx, "e.id IN (SELECT d.entity FROM chosen c CROSS JOIN trash d WHERE d.id = c.id) AND "+entity.StatusLive.OfFound())
		return missing, err

	case given == 1 && in.Operation == nil && in.Items == nil:
		// An entity that ingestion has revived is live, and still waits for its data. Without one, a filter can spare
		// itself its live matches, which may be the whole catalog.
		status := entity.StatusDeleted
		if in.Filter != nil && tx.Exists("SELECT 1 FROM trash d CROSS JOIN entity e WHERE e.id = d.entity AND "+entity.StatusLive.OfFound()) {
			status = entity.StatusAny
		}
		missing, err = in.Select(tx, status)
		entity.KeepTargets(tx, "e.deleted_at <> 0 OR EXISTS (SELECT 1 FROM trash d WHERE d.entity = e.id)")
		chooseTrash(tx, "SELECT MAX(d.id) FROM "+entity.Targets+" t CROSS JOIN trash d WHERE d.entity = t.id GROUP BY t.id")
		return missing, err
	}
	return nil, fault.Invalid("give exactly one of urn, urns, filter, operation and items")
}

func selectOperation(tx *sqldb.Tx, text string) error {
	if err := fault.CheckText("operation", text, 256); err != nil {
		return err
	}
	id := operation.ParseID(text)
	var kind string
	var stored []byte
	if !sqldb.First(tx.Query("SELECT kind, report FROM operation WHERE id = $1", id), &kind, &stored) {
		return fault.New(fault.NotFound, "there is no operation %q; the operations query lists them", text)
	}
	var report entity.DeleteReport
	if kind == entity.KindDeleteEntity {
		tx.Fail(json.Unmarshal(stored, &report))
	}
	if report.Mode != entity.Soft {
		return fault.Invalid("operation %d is not a soft delete, so it cannot be undone; trashed data can be restored by items", id)
	}
	entity.AddTargets(tx, "e.urn IN (SELECT urn FROM report_item WHERE operation = $1 AND list = $2)", id, int64(operation.ListEntities))
	entity.KeepTargets(tx, "e.deleted_by = $1", id)
	chooseTrash(tx, "SELECT d.id FROM "+entity.Targets+" t CROSS JOIN trash d WHERE d.entity = t.id AND d.operation = $1", id)
	return nil
}

// sayLeftBehind tells of the data that an operation trashed, and that undoing it does not bring back because it no longer
// keeps the entity deleted.
func sayLeftBehind(p *operation.Plan, id int64) {
	left := p.Int(`SELECT COUNT(*) FROM report_item i CROSS JOIN trash d
		WHERE i.operation = $1 AND i.list = $2 AND d.urn = i.urn AND d.operation = $1
		AND NOT EXISTS (SELECT 1 FROM chosen c WHERE c.id = d.id)`, id, int64(operation.ListEntities))
	p.SayCount("Leaves the data of %s in the recycle bin, since the metadata has been revived or erased; restore it by items.", left, "entity")
}

// planDataRestore moves the chosen trash back, and leaves the URNs of what has lost objects in the table incomplete.
func (s *Service) planDataRestore(p *operation.Plan) (total operation.DataSize, err error) {
	p.Scratch("incomplete", "(urn TEXT)")
	p.Scratch("claimed", "(store TEXT, prefix TEXT, PRIMARY KEY (store, prefix))")
	incomplete, jobs := p.Batch("INSERT INTO incomplete @rows"), p.Jobs()
	for d := range takeChosen(p) {
		if err := checkIdle(p.Tx, d.store, d.prefix); err != nil {
			return total, err
		}
		way := way{plan: p, store: s.stores[d.store]}
		size := s.survey(p, d.store, d.path, func(object objstore.Object) {
			move := moved(object, d.path, d.prefix)
			way.add(move.To)
			jobs.Add(d.store, d.prefix, move)
		})
		way.flush()
		blockOccupied(p, d, way)
		if total.Add(size); size.Objects < d.size.Objects {
			incomplete.Add(d.urn)
		}
	}
	incomplete.Flush()
	return total, nil
}

// blockOccupied adds a blocker if trash cannot go back where it was.
func blockOccupied(p *operation.Plan, d *trash, way way) {
	claimed, args := overlapping("SELECT 1 FROM claimed WHERE TRUE", "prefix", d.store, d.prefix)
	switch owner, theirs := otherOwner(p.Tx, d.entity, d.store, d.prefix); {
	case way.taken > 0:
		p.Block(operation.BlockerLocationOccupied, d.prefix, "restoring the data of %s would overwrite %s in store %s, such as %q; move them away first",
			d.urn, operation.Plural(way.taken, "object"), d.store, way.example)
	case owner != "" && owner != d.urn:
		p.Block(operation.BlockerLocationOccupied, d.prefix, "the data of %s would be mixed with that of %s, which now has %s in store %s",
			d.urn, owner, theirs, d.store)
	case p.Exists(claimed, args...):
		p.Block(operation.BlockerLocationOccupied, d.prefix, "two items would go back to %s in store %s; restore them one at a time",
			d.prefix, d.store)
	default:
		p.Exec("INSERT INTO claimed VALUES ($1, $2)", d.store, d.prefix)
	}
}

// way finds out what stands where objects are to go, a batch of keys at a time.
type way struct {
	plan  *operation.Plan
	store objstore.Store
	keys  []string

	taken   int64
	example string
}

func (w *way) add(key string) {
	if w.keys = append(w.keys, key); len(w.keys) == 1000 {
		w.flush()
	}
}

func (w *way) flush() {
	if len(w.keys) == 0 {
		return
	}
	taken, err := w.store.Taken(w.plan.Context(), w.keys)
	w.plan.Fail(err)
	for i := range taken {
		if taken[i] {
			if w.taken++; w.example == "" || w.keys[i] < w.example {
				w.example = w.keys[i]
			}
		}
	}
	w.keys = w.keys[:0]
}
