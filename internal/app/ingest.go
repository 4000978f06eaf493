package app

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"

	"winnow/internal/aspect"
	"winnow/internal/datahub"
	"winnow/internal/entity"
	"winnow/internal/fault"
	"winnow/internal/lifecycle"
	"winnow/internal/operation"
)

// Ingest writes DataHub records, all of them or none. runID, if it is given, overrides the records' own.
func (a *App) Ingest(ctx context.Context, records [][]byte, runID *string) (*entity.IngestReport, error) {
	var run string
	if runID != nil {
		if run = *runID; strings.TrimSpace(run) == "" {
			return nil, fault.Invalid("runId is blank; name the run, or leave it out")
		}
	}
	writes, err := datahub.ParseRecords(records, run)
	if err != nil {
		return nil, err
	}
	report, err := a.Entities.Ingest(ctx, writes)
	if err != nil {
		return nil, err
	}
	report.Records = int64(len(records))
	return report, nil
}

// IngestAsDataHub writes records as DataHub's service takes them. It has no call for a soft delete or its undoing: its
// clients write status, under no run. Such writes become operations, run with options, so that they are audited and
// cannot create an entity. They wait for the other writes, so a call with a bad record still changes nothing.
func (a *App) IngestAsDataHub(ctx context.Context, records [][]byte, options operation.Options) error {
	writes, err := datahub.ParseRecords(records, "")
	if err != nil {
		return err
	}
	writes, requests, err := takeRequests(writes)
	if err != nil {
		return err
	}
	if err := a.write(ctx, writes); err != nil || len(requests) == 0 {
		return err
	}
	return a.grant(ctx, requests, options)
}

// write spares a call without writes its turn at the database.
func (a *App) write(ctx context.Context, writes []aspect.Write) error {
	if len(writes) == 0 {
		return nil
	}
	_, err := a.Entities.Ingest(ctx, writes)
	return err
}

// statusRequest is a write of no run that asks for its entity to be live or soft-deleted.
type statusRequest struct {
	aspect.Write
	wanted entity.StatusFilter
}

// saysMore reports whether the write does anything to status besides setting removed.
func (r statusRequest) saysMore() bool {
	return r.Aspect == aspect.Status && !bytes.Equal(r.Body, aspect.WithRemoved(nil, r.wanted == entity.StatusDeleted))
}

// takeRequests takes the requests out of writes. It returns, by URN, those that nothing later in the call overrules.
func takeRequests(writes []aspect.Write) (others []aspect.Write, requests map[string]statusRequest, err error) {
	others, requests = writes[:0], map[string]statusRequest{}
	for _, w := range writes {
		wanted, err := entity.StatusAfter(&w)
		if err != nil {
			return nil, nil, fault.At(err, "%s", w.Where())
		}
		if wanted != entity.StatusAny && w.Run == "" {
			requests[w.URN.Text] = statusRequest{w, wanted}
			continue
		}
		if wanted != entity.StatusAny || requests[w.URN.Text].wanted == entity.StatusDeleted && entity.Revives(&w) {
			delete(requests, w.URN.Text)
		}
		others = append(others, w)
	}
	return others, requests, nil
}

// grant soft-deletes and restores. A URN that does not exist is no error, because stateful connectors soft-delete the
// job that will hold their checkpoint before they first write it. It still goes to the operation, whose report is the
// only trace of a mistyped URN.
func (a *App) grant(ctx context.Context, requests map[string]statusRequest, options operation.Options) error {
	urns := slices.Sorted(maps.Keys(requests))
	statuses, err := a.Entities.Statuses(ctx, urns)
	if err != nil {
		return err
	}
	var hide, restore entity.Selector
	var values []aspect.Write
	for _, text := range urns {
		r := requests[text]
		status, exists := statuses[text]
		plain := false // Scripts send "not removed" with everything that they write, and that is no restore.
		switch {
		case r.wanted == entity.StatusDeleted && status == entity.StatusDeleted:
			// An operation would stop all writers to change nothing. A restore since the read just counts as the later call.
		case r.wanted == entity.StatusDeleted:
			hide.URNs = append(hide.URNs, text)
		case status == entity.StatusDeleted:
			restore.URNs = append(restore.URNs, text)
		default:
			plain = true
		}
		if exists && (plain || r.saysMore()) {
			values = append(values, r.Write)
		}
	}
	// Only a restore can be blocked, so it goes first.
	if restore.URNs != nil {
		if _, err := a.Lifecycle.Restore(ctx, lifecycle.RestoreInput{Selector: restore}, options); err != nil {
			return err
		}
	}
	if hide.URNs != nil {
		if _, err := a.Lifecycle.Delete(ctx, entity.DeleteInput{Selector: hide, Mode: entity.Soft}, options); err != nil {
			return err
		}
	}
	return a.write(ctx, values)
}
