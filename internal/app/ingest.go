package app

import (
	"context"
	"strings"

	"winnow/internal/datahub"
	"winnow/internal/entity"
	"winnow/internal/fault"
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
