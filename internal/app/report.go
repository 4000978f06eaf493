package app

import (
	"context"

	"winnow/internal/catalog"
	"winnow/internal/entity"
	"winnow/internal/lifecycle"
	"winnow/internal/operation"
)

// Report loads the report of a recorded operation. Holds, moves of held data, attachments and tokens have none, and
// give nil.
func (a *App) Report(ctx context.Context, op *operation.Operation) (operation.Report, error) {
	report := emptyReport(op.Kind)
	if report == nil {
		return nil, nil
	}
	if err := op.LoadReport(ctx, report); err != nil {
		return nil, err
	}
	return report, nil
}

// OperationOf returns a report's audit record, or nil for a dry run. The dry run still holds its connection, and if it
// asked for another, enough of them at once would wait for each other for ever.
func (a *App) OperationOf(ctx context.Context, impact *operation.Impact) (*operation.Operation, error) {
	if impact.DryRun {
		return nil, nil
	}
	return a.Runner.Operation(ctx, impact.OperationID)
}

// emptyReport returns a report of the type that the named mutation has.
func emptyReport(kind string) operation.Report {
	switch kind {
	case entity.KindDeleteEntity:
		return new(entity.DeleteReport)
	case entity.KindDeleteReferences:
		return new(entity.DeleteReferencesReport)
	case entity.KindRollbackRun:
		return new(entity.RollbackReport)
	case lifecycle.KindRestoreEntity:
		return new(lifecycle.RestoreReport)
	case lifecycle.KindSetLifecyclePolicy, lifecycle.KindClearLifecyclePolicy:
		return new(lifecycle.PolicyReport)
	case lifecycle.KindSweep, lifecycle.KindPurge:
		return new(lifecycle.PurgeReport)
	case catalog.KindSetMinimumVersion, catalog.KindSetAutomaticVersionDeletion:
		return new(catalog.VersionDeletionReport)
	default:
		return nil
	}
}
