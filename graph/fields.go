package graph

import (
	"context"
	"time"

	"winnow/graph/internal/model"
	"winnow/internal/catalog"
	"winnow/internal/entity"
	"winnow/internal/operation"
)

// entityFields loads aspects for a whole page of entities at once.
type entityFields root

func (r entityFields) Aspects(ctx context.Context, entities []*entity.Entity) ([][]*entity.Aspect, error) {
	return r.app.Entities.Aspects(ctx, entities)
}

func (r entityFields) Aspect(ctx context.Context, entities []*entity.Entity, name string) ([]*entity.Aspect, error) {
	return r.app.Entities.NamedAspect(ctx, entities, name)
}

func (entityFields) Timeseries(
	ctx context.Context, e *entity.Entity, aspect string, start, end *time.Time, first int, after *string,
) (*model.TimeseriesPage, error) {
	return e.Timeseries(ctx, aspect, start, end, paging(first, after))
}

func (entityFields) ReferencedBy(
	ctx context.Context, e *entity.Entity, first int, after *string,
) (*model.ReferencePage, error) {
	return model.ReadReferences(ctx, e.ReferencedBy, paging(first, after))
}

type aspectFields root

func (r aspectFields) History(ctx context.Context, aspects []*entity.Aspect, first int) ([][]*entity.AspectVersion, error) {
	return r.app.Entities.Histories(ctx, aspects, first)
}

type runFields root

func (runFields) Entities(ctx context.Context, run *entity.Run, first int, after *string) (*model.URNPage, error) {
	return model.ReadURNs(ctx, run.Entities, paging(first, after))
}

func (runFields) UnsafeEntities(
	ctx context.Context, run *entity.Run, first int, after *string,
) (*model.URNPage, error) {
	return model.ReadURNs(ctx, run.UnsafeEntities, paging(first, after))
}

type catalogFields root

func (catalogFields) Versions(
	ctx context.Context, c *catalog.Catalog, first int, after *string,
) (*model.CatalogVersionPage, error) {
	return c.Versions(ctx, paging(first, after))
}

func (catalogFields) Partitions(
	ctx context.Context, c *catalog.Catalog, layer string, version *int64, first int, after *string,
) (*model.PartitionPage, error) {
	return c.Partitions(ctx, layer, version, paging(first, after))
}

type operationFields root

func (r operationFields) Report(ctx context.Context, op *operation.Operation) (operation.Report, error) {
	return r.app.Report(ctx, op)
}
