package gms

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"winnow/internal/aspect"
	"winnow/internal/entity"
	"winnow/internal/fault"
	"winnow/internal/page"
)

// defaultRows is the length of a list whose caller names none, and of a rollback's sample.
const defaultRows = 100

type listInput struct {
	Offset      int  `json:"pageOffset"`
	Size        int  `json:"pageSize"`
	IncludeSoft bool `json:"includeSoft"`
}

// listRuns lists the runs, newest first. Those that have been rolled back count as soft-deleted.
func (s service) listRuns(ctx context.Context, in listInput) (any, error) {
	if err := checkWindow(in.Offset, in.Size); err != nil {
		return nil, err
	}
	runs, err := s.Entities.RunSummaries(ctx, in.IncludeSoft, in.Offset, cmp.Or(in.Size, defaultRows))
	list := make([]object, len(runs))
	for i, run := range runs {
		list[i] = object{"runId": run.ID, "rows": run.Rows, "timestamp": run.LastWriteAt.UnixMilli()}
	}
	return list, err
}

type describeInput struct {
	RunID         string `json:"runId"`
	Start         int    `json:"start"`
	Count         int    `json:"count"`
	IncludeSoft   bool   `json:"includeSoft"`
	IncludeAspect bool   `json:"includeAspect"`
}

// row is an aspect that a run wrote.
type row struct {
	RunID     string `json:"runId"`
	URN       string `json:"urn"`
	Aspect    string `json:"aspectName"`
	Timestamp int64  `json:"timestamp"`
	// Value is the aspect's current value, whoever wrote it.
	Value json.RawMessage `json:"aspect,omitempty"`
}

func (s service) describeRun(ctx context.Context, in describeInput) (any, error) {
	return s.rows(ctx, in)
}

func (s service) rows(ctx context.Context, in describeInput) ([]row, error) {
	if err := checkWindow(in.Start, in.Count); err != nil {
		return nil, err
	}
	run, err := s.Entities.Run(ctx, in.RunID)
	if err != nil {
		return nil, err
	}
	if run == nil {
		return nil, fault.New(fault.NotFound, "there is no run %q; `datahub ingest list-runs` lists them", in.RunID)
	}
	status := entity.StatusLive
	if in.IncludeSoft {
		status = entity.StatusAny
	}
	found, err := run.Rows(ctx, status, in.Start, cmp.Or(in.Count, defaultRows))
	if err != nil {
		return nil, err
	}
	values := make([]json.RawMessage, len(found))
	if in.IncludeAspect {
		if values, err = s.Entities.CurrentValues(ctx, found); err != nil {
			return nil, err
		}
	}
	rows := make([]row, len(found))
	for i, r := range found {
		rows[i] = row{RunID: run.ID, URN: r.URN, Aspect: r.Aspect, Timestamp: r.WrittenAt.UnixMilli(), Value: values[i]}
	}
	return rows, nil
}

type rollbackInput struct {
	RunID  string `json:"runId"`
	DryRun bool   `json:"dryRun"`
	Safe   *bool  `json:"safe"`
	// HardDelete is the older opposite of Safe, which overrules it.
	HardDelete bool `json:"hardDelete"`
}

func (s service) rollback(ctx context.Context, in rollbackInput) (any, error) {
	if err := authorize(ctx, in.DryRun); err != nil {
		return nil, err
	}
	// The sample comes first: afterwards the rows are gone, or a dry run is holding a connection.
	sample, err := s.rows(ctx, describeInput{RunID: in.RunID, IncludeSoft: true})
	if err != nil {
		return nil, err
	}
	nuke := in.HardDelete
	if in.Safe != nil {
		nuke = !*in.Safe
	}
	report, err := s.Entities.Rollback(ctx, entity.RollbackInput{RunID: in.RunID, Nuke: nuke}, forced(in.DryRun))
	if err != nil {
		return nil, err
	}
	deleted, err := report.DeletedEntities(ctx, page.Request{})
	if err != nil {
		return nil, err
	}
	entities, err := deleted.TotalCount(ctx)
	if err != nil {
		return nil, err
	}
	unsafe := []object{}
	for urns, err := range page.Chunks(ctx, report.UnsafeEntities) {
		if err != nil {
			return nil, err
		}
		for _, text := range urns {
			unsafe = append(unsafe, object{"urn": text})
		}
	}
	reverted := report.AspectsDeleted + report.AspectsReverted + report.TimeseriesValues
	if reverted > 0 { // The client shows the sample as the first of these, and the report's figures leave status out.
		sample = slices.DeleteFunc(sample, func(r row) bool { return r.Aspect == aspect.Status })
	}
	return object{
		"aspectRowSummaries": sample, "aspectsReverted": reverted, "aspectsAffected": report.UnsafeAspects,
		"entitiesAffected": entities, "entitiesDeleted": entities, // The client prints the first as the number deleted.
		"unsafeEntitiesCount": len(unsafe), "unsafeEntities": unsafe,
	}, nil
}
