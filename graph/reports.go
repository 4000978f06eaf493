package graph

import (
	"context"

	"winnow/graph/internal/model"
	"winnow/internal/catalog"
	"winnow/internal/entity"
	"winnow/internal/lifecycle"
	"winnow/internal/operation"
)

type deleteReport root

func (r deleteReport) Operation(ctx context.Context, report *entity.DeleteReport) (*operation.Operation, error) {
	return r.app.OperationOf(ctx, &report.Impact)
}

func (deleteReport) Entities(
	ctx context.Context, report *entity.DeleteReport, first int, after *string,
) (*model.URNPage, error) {
	return model.ReadURNs(ctx, report.Entities, paging(first, after))
}

func (deleteReport) References(
	ctx context.Context, report *entity.DeleteReport, first int, after *string,
) (*model.ReferencePage, error) {
	return model.ReadReferences(ctx, report.References, paging(first, after))
}

func (deleteReport) OrphanedChildren(
	ctx context.Context, report *entity.DeleteReport, first int, after *string,
) (*model.URNPage, error) {
	return model.ReadURNs(ctx, report.OrphanedChildren, paging(first, after))
}

func (deleteReport) EditedEntities(
	ctx context.Context, report *entity.DeleteReport, first int, after *string,
) (*model.URNPage, error) {
	return model.ReadURNs(ctx, report.EditedEntities, paging(first, after))
}

type referencesReport root

func (r referencesReport) Operation(
	ctx context.Context, report *entity.DeleteReferencesReport,
) (*operation.Operation, error) {
	return r.app.OperationOf(ctx, &report.Impact)
}

func (referencesReport) References(
	ctx context.Context, report *entity.DeleteReferencesReport, first int, after *string,
) (*model.ReferencePage, error) {
	return model.ReadReferences(ctx, report.References, paging(first, after))
}

type rollbackReport root

func (r rollbackReport) Operation(ctx context.Context, report *entity.RollbackReport) (*operation.Operation, error) {
	return r.app.OperationOf(ctx, &report.Impact)
}

func (rollbackReport) DeletedEntities(
	ctx context.Context, report *entity.RollbackReport, first int, after *string,
) (*model.URNPage, error) {
	return model.ReadURNs(ctx, report.DeletedEntities, paging(first, after))
}

func (rollbackReport) UnsafeEntities(
	ctx context.Context, report *entity.RollbackReport, first int, after *string,
) (*model.URNPage, error) {
	return model.ReadURNs(ctx, report.UnsafeEntities, paging(first, after))
}

func (rollbackReport) RestoredEntities(
	ctx context.Context, report *entity.RollbackReport, first int, after *string,
) (*model.URNPage, error) {
	return model.ReadURNs(ctx, report.RestoredEntities, paging(first, after))
}

func (rollbackReport) HiddenEntities(
	ctx context.Context, report *entity.RollbackReport, first int, after *string,
) (*model.URNPage, error) {
	return model.ReadURNs(ctx, report.HiddenEntities, paging(first, after))
}

type restoreReport root

func (r restoreReport) Operation(ctx context.Context, report *lifecycle.RestoreReport) (*operation.Operation, error) {
	return r.app.OperationOf(ctx, &report.Impact)
}

func (restoreReport) Entities(
	ctx context.Context, report *lifecycle.RestoreReport, first int, after *string,
) (*model.URNPage, error) {
	return model.ReadURNs(ctx, report.Entities, paging(first, after))
}

func (restoreReport) DataLost(
	ctx context.Context, report *lifecycle.RestoreReport, first int, after *string,
) (*model.URNPage, error) {
	return model.ReadURNs(ctx, report.DataLost, paging(first, after))
}

type policyReport root

func (r policyReport) Operation(ctx context.Context, report *lifecycle.PolicyReport) (*operation.Operation, error) {
	return r.app.OperationOf(ctx, &report.Impact)
}

func (policyReport) ExpiringEntities(
	ctx context.Context, report *lifecycle.PolicyReport, first int, after *string,
) (*model.URNPage, error) {
	return model.ReadURNs(ctx, report.ExpiringEntities, paging(first, after))
}

type purgeReport root

func (r purgeReport) Operation(ctx context.Context, report *lifecycle.PurgeReport) (*operation.Operation, error) {
	return r.app.OperationOf(ctx, &report.Impact)
}

func (purgeReport) Entities(
	ctx context.Context, report *lifecycle.PurgeReport, first int, after *string,
) (*model.URNPage, error) {
	return model.ReadURNs(ctx, report.Entities, paging(first, after))
}

type versionReport root

func (r versionReport) Operation(
	ctx context.Context, report *catalog.VersionDeletionReport,
) (*operation.Operation, error) {
	return r.app.OperationOf(ctx, &report.Impact)
}
