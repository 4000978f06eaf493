package graph

import (
	"context"
	"encoding/json"
	"time"

	"winnow/graph/internal/model"
	"winnow/internal/catalog"
	"winnow/internal/entity"
	"winnow/internal/lifecycle"
	"winnow/internal/operation"
)

type mutations root

func (r mutations) DeleteEntity(
	ctx context.Context, input entity.DeleteInput, dryRun bool, options *model.ApplyOptions,
) (*entity.DeleteReport, error) {
	return r.app.Lifecycle.Delete(ctx, input, applying(dryRun, options))
}

func (r mutations) RollbackRun(
	ctx context.Context, input entity.RollbackInput, dryRun bool, options *model.ApplyOptions,
) (*entity.RollbackReport, error) {
	return r.app.Entities.Rollback(ctx, input, applying(dryRun, options))
}

func (r mutations) SetMinimumVersion(
	ctx context.Context, input catalog.SetMinimumVersionInput, dryRun bool, options *model.ApplyOptions,
) (*catalog.VersionDeletionReport, error) {
	return r.app.Catalogs.SetMinimumVersion(ctx, input, applying(dryRun, options))
}

func (r mutations) SetLifecyclePolicy(
	ctx context.Context, input lifecycle.Policy, dryRun bool, options *model.ApplyOptions,
) (*lifecycle.PolicyReport, error) {
	return r.app.Lifecycle.SetPolicy(ctx, input, applying(dryRun, options))
}

func (r mutations) RestoreEntity(
	ctx context.Context, input lifecycle.RestoreInput, dryRun bool, options *model.ApplyOptions,
) (*lifecycle.RestoreReport, error) {
	return r.app.Lifecycle.Restore(ctx, input, applying(dryRun, options))
}

func (r mutations) DeleteReferences(
	ctx context.Context, urn string, dryRun bool, options *model.ApplyOptions,
) (*entity.DeleteReferencesReport, error) {
	return r.app.Entities.DeleteReferences(ctx, urn, applying(dryRun, options))
}

func (r mutations) SetAutomaticVersionDeletion(
	ctx context.Context, input catalog.SetAutomaticVersionDeletionInput, dryRun bool, options *model.ApplyOptions,
) (*catalog.VersionDeletionReport, error) {
	return r.app.Catalogs.SetAutomaticVersionDeletion(ctx, input, applying(dryRun, options))
}

func (r mutations) ClearLifecyclePolicy(
	ctx context.Context, store string, dryRun bool, options *model.ApplyOptions,
) (*lifecycle.PolicyReport, error) {
	return r.app.Lifecycle.ClearPolicy(ctx, store, applying(dryRun, options))
}

func (r mutations) Sweep(
	ctx context.Context, asOf *time.Time, dryRun bool, options *model.ApplyOptions,
) (*lifecycle.PurgeReport, error) {
	return r.app.Lifecycle.Sweep(ctx, asOf, applying(dryRun, options))
}

func (r mutations) Purge(
	ctx context.Context, items []string, dryRun bool, options *model.ApplyOptions,
) (*lifecycle.PurgeReport, error) {
	return r.app.Lifecycle.Purge(ctx, items, applying(dryRun, options))
}

func (r mutations) Ingest(ctx context.Context, input model.IngestInput) (*entity.IngestReport, error) {
	records := make([][]byte, len(input.Records))
	for i, record := range input.Records {
		records[i] = record
	}
	return r.app.Ingest(ctx, records, input.RunID)
}

func (r mutations) SetAspect(ctx context.Context, urn, aspect string, value json.RawMessage) (*entity.Entity, error) {
	return r.app.Entities.SetAspect(ctx, urn, aspect, value)
}

func (r mutations) AttachData(ctx context.Context, urn, store, prefix string) (*entity.Entity, error) {
	return r.app.Lifecycle.Attach(ctx, urn, store, prefix)
}

func (r mutations) CreateCatalog(ctx context.Context, input catalog.CreateInput) (*catalog.Catalog, error) {
	return r.app.Catalogs.Create(ctx, input)
}

func (r mutations) AddLayer(ctx context.Context, id string, layer catalog.LayerInput) (*catalog.Catalog, error) {
	return r.app.Catalogs.AddLayer(ctx, id, layer)
}

func (r mutations) Publish(ctx context.Context, input catalog.PublishInput) (*catalog.Catalog, error) {
	return r.app.Catalogs.Publish(ctx, input)
}

func (r mutations) PlaceHold(ctx context.Context, input operation.HoldInput) (*operation.Hold, error) {
	return r.app.PlaceHold(ctx, input)
}

func (r mutations) ReleaseHold(ctx context.Context, id string) (*operation.Hold, error) {
	return r.app.Runner.ReleaseHold(ctx, id)
}
