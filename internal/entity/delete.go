package entity

import (
	"context"
	"time"

	"winnow/internal/fault"
	"winnow/internal/operation"
	"winnow/internal/page"
	"winnow/internal/sqldb"
	"winnow/internal/urn"
)

// DeleteMode says whether a delete can be undone.
type DeleteMode string

// The modes of a delete.
const (
	Soft DeleteMode = "SOFT"
	Hard DeleteMode = "HARD"
)

// DeleteInput is the input of deleteEntity.
type DeleteInput struct {
	Selector
	Mode             DeleteMode `json:"mode"`
	Aspect           *string    `json:"aspect,omitempty"`
	StartTime        *time.Time `json:"startTime,omitempty"`
	EndTime          *time.Time `json:"endTime,omitempty"`
	OnlySoftDeleted  bool       `json:"onlySoftDeleted"`
	Recursive        bool       `json:"recursive"`
	RemoveReferences bool       `json:"removeReferences"`
	DeleteData       bool       `json:"deleteData"`
}

// check refuses every combination in which an argument would be ignored.
func (in DeleteInput) check() error {
	switch soft, values := in.Mode != Hard, in.Aspect != nil; {
	case in.Given() != 1:
		return fault.Invalid("give exactly one of urn, urns and filter")
	case soft && values:
		return fault.Invalid("aspect needs mode HARD: time-series values cannot be soft-deleted")
	case soft && in.OnlySoftDeleted:
		return fault.Invalid("onlySoftDeleted needs mode HARD")
	case soft && in.RemoveReferences:
		return fault.Invalid("removeReferences needs mode HARD: a soft delete keeps references, so that it can be undone")
	case !values && (in.StartTime != nil || in.EndTime != nil):
		return fault.Invalid("startTime and endTime need aspect; without it, whole entities would be deleted")
	case values && (in.RemoveReferences || in.DeleteData):
		return fault.Invalid("aspect deletes only time-series values, so it cannot go with removeReferences or deleteData")
	}
	return nil
}

func (in DeleteInput) status() StatusFilter {
	switch {
	case in.Mode != Hard:
		return StatusLive
	case in.OnlySoftDeleted:
		return StatusDeleted
	}
	return StatusAny
}

// DeleteReport is the impact of deleteEntity.
type DeleteReport struct {
	operation.Impact
	Mode              DeleteMode         `json:"mode"`
	EntitiesByType    []operation.Count  `json:"entitiesByType"`
	NotFound          []string           `json:"notFound"`
	Aspects           int64              `json:"aspects"`
	TimeseriesValues  int64              `json:"timeseriesValues"`
	ReferencesRemoved int64              `json:"referencesRemoved"`
	Owners            []operation.Count  `json:"owners"`
	DataTrashed       operation.DataSize `json:"dataTrashed"`
	DataErased        operation.DataSize `json:"dataErased"`
}

// Entities lists the entities deleted, or those that lose a time-series value.
func (r *DeleteReport) Entities(ctx context.Context, request page.Request) (*page.Page[string], error) {
	return r.URNs(ctx, operation.ListEntities, request)
}

// References lists the references to the deleted entities from live entities that remain.
func (r *DeleteReport) References(ctx context.Context, request page.Request) (*page.Page[*operation.Reference], error) {
	return r.ReferenceList(ctx, request)
}

// OrphanedChildren lists the live direct children that remain.
func (r *DeleteReport) OrphanedChildren(ctx context.Context, request page.Request) (*page.Page[string], error) {
	return r.URNs(ctx, operation.ListOrphans, request)
}

// EditedEntities lists the deleted entities that have an edit.
func (r *DeleteReport) EditedEntities(ctx context.Context, request page.Request) (*page.Page[string], error) {
	return r.URNs(ctx, operation.ListEdited, request)
}

// PlanDelete plans the metadata's part of a delete, and leaves the entities in Targets for whoever plans the data's.
func PlanDelete(p *operation.Plan, in DeleteInput, report *DeleteReport) (err error) {
	if err := in.check(); err != nil {
		return err
	}
	NewTargets(p.Tx)
	if report.NotFound, err = in.Select(p.Tx, in.status()); err != nil {
		return err
	}
	if in.Recursive {
		AddTargets(p.Tx, "e.id IN ("+descendants("SELECT urn FROM "+Targets)+")")
	}
	if in.status() != StatusAny && (in.Filter == nil || in.Recursive) {
		KeepTargets(p.Tx, in.status().OfFound())
	}
	report.Mode = in.Mode
	if in.Mode == Hard {
		defer BlockHeldTargets(p)
	}
	if in.Aspect != nil {
		return planValueDelete(p, in, report)
	}
	planEntityDelete(p, in, report)
	return nil
}

func planValueDelete(p *operation.Plan, in DeleteInput, report *DeleteReport) error {
	values := sampleRange{*in.Aspect, in.StartTime, in.EndTime}
	if err := values.check(); err != nil {
		return err
	}
	var args sqldb.Args
	inRange := values.condition(&args)
	KeepTargets(p.Tx, "EXISTS (SELECT 1 FROM sample s WHERE s.entity = e.id AND "+inRange+")", args...)
	entities := ListTargets(p)
	p.CoverList(operation.ListEntities)
	report.EntitiesByType = targetsByType(p.Tx)
	report.TimeseriesValues = coverSamples(p, inRange, args...)
	p.Say("Erases %s of %s.",
		operation.Plural(report.TimeseriesValues, *in.Aspect+" value"), operation.Plural(entities, "entity"))
	p.Destroys(entities > 0)
	p.OnApply(func() { eraseSamples(p.Tx, inRange, args...) })
	return nil
}

func planEntityDelete(p *operation.Plan, in DeleteInput, report *DeleteReport) {
	entities, content := ListTargets(p), CoverTargets(p)
	report.Aspects, report.TimeseriesValues = content.Aspects, content.TimeseriesValues
	report.EntitiesByType, report.Owners = targetsByType(p.Tx), targetOwners(p.Tx)

	// Links are stored in order of target, which is the list's order too.
	p.Scratch("incoming", "(urn TEXT, aspect TEXT, target TEXT, relationship TEXT, role BIGINT)")
	p.Exec("INSERT INTO incoming SELECT e.urn, l.aspect, l.target, l.relationship, l.role FROM (" + p.Listed(operation.ListEntities) + `) t
		CROSS JOIN link l CROSS JOIN entity e
		WHERE l.target = t.urn AND NOT EXISTS (SELECT 1 FROM ` + Targets + ` o WHERE o.id = l.source) AND e.id = l.source AND ` + StatusLive.OfFound())
	references := p.ListReferences(operation.ListReferences, "SELECT * FROM incoming WHERE relationship <> ''")
	orphans := p.ListURNs(operation.ListOrphans, "SELECT DISTINCT urn FROM incoming l WHERE "+isParent)
	edited := p.ListURNs(operation.ListEdited, "SELECT t.urn FROM "+Targets+" t CROSS JOIN entity e WHERE e.id = t.id AND e.edited")
	// Whoever approved the plan saw what would break, so a new dependant is a new plan.
	p.CoverList(operation.ListReferences)
	p.CoverList(operation.ListOrphans)

	verb := "Soft-deletes"
	if in.Mode == Hard {
		verb = "Erases"
	}
	p.Say("%s %s.", verb, content.phrase(entities))
	p.SayCount("Includes %s.", edited, "hand-edited entity")
	p.SayCount("Orphans %s.", orphans, "child entity")
	if in.RemoveReferences {
		report.ReferencesRemoved = planUnlink(p, "SELECT urn FROM "+Targets)
	} else {
		p.SayCount("Leaves %s from other entities.", references, "reference")
	}
	if in.Mode == Hard {
		PlanErase(p)
	} else {
		planHide(p)
	}
}

func targetsByType(tx *sqldb.Tx) []operation.Count {
	// The column is folded, so the type's spelling comes from one of its URNs.
	found := counts(tx, "SELECT MIN(t.urn), COUNT(*) FROM "+Targets+" t CROSS JOIN entity e WHERE e.id = t.id GROUP BY e.type ORDER BY e.type")
	for i := range found {
		parsed, _ := urn.Parse(found[i].Name) // Stored URNs have parsed before, and Check reports one that does not.
		found[i].Name = parsed.Type
	}
	return found
}

func targetOwners(tx *sqldb.Tx) []operation.Count {
	return counts(tx, "SELECT l.target, COUNT(*) FROM "+Targets+` t CROSS JOIN link l
		WHERE l.source = t.id AND l.aspect = 'ownership' AND `+isOwner+" GROUP BY l.target ORDER BY COUNT(*) DESC, l.target LIMIT 100")
}

func counts(tx *sqldb.Tx, query string, args ...any) []operation.Count {
	var all []operation.Count
	for row := range tx.Query(query, args...) {
		var c operation.Count
		row.Scan(&c.Name, &c.Count)
		all = append(all, c)
	}
	return all
}
