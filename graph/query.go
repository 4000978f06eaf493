package graph

import (
	"context"

	"winnow/graph/internal/model"
	"winnow/internal/catalog"
	"winnow/internal/entity"
	"winnow/internal/lifecycle"
	"winnow/internal/operation"
)

type queries root

func (r queries) Entity(ctx context.Context, urn string, includeDeleted bool) (*entity.Entity, error) {
	return r.app.Entities.Entity(ctx, urn, includeDeleted)
}

func (r queries) Entities(
	ctx context.Context, filter *entity.Filter, status entity.StatusFilter, first int, after *string,
) (*model.EntityPage, error) {
	return r.app.Entities.Entities(ctx, filter, status, paging(first, after))
}

func (r queries) Run(ctx context.Context, id string) (*entity.Run, error) {
	return r.app.Entities.Run(ctx, id)
}

func (r queries) Runs(ctx context.Context, first int, after *string) (*model.RunPage, error) {
	return r.app.Entities.Runs(ctx, paging(first, after))
}

func (r queries) Catalog(ctx context.Context, id string) (*catalog.Catalog, error) {
	return r.app.Catalogs.Catalog(ctx, id)
}

func (r queries) Catalogs(ctx context.Context, first int, after *string) (*model.CatalogPage, error) {
	return r.app.Catalogs.Catalogs(ctx, paging(first, after))
}

func (r queries) Stores(ctx context.Context) ([]*lifecycle.Store, error) {
	return r.app.Lifecycle.Stores(ctx)
}

func (r queries) LifecyclePolicy(ctx context.Context, store string) (*lifecycle.Policy, error) {
	return r.app.Lifecycle.Policy(ctx, store)
}

func (r queries) RecycleBin(ctx context.Context, first int, after *string) (*model.RecycleBinPage, error) {
	return r.app.Lifecycle.RecycleBin(ctx, paging(first, after))
}

func (r queries) Holds(ctx context.Context, first int, after *string) (*model.HoldPage, error) {
	return r.app.Runner.Holds(ctx, paging(first, after))
}

func (r queries) Operation(ctx context.Context, id string) (*operation.Operation, error) {
	return r.app.Runner.Operation(ctx, operation.ParseID(id))
}

func (r queries) Operations(ctx context.Context, first int, after *string) (*model.OperationPage, error) {
	return r.app.Runner.Operations(ctx, paging(first, after))
}

func (r queries) Check(ctx context.Context) (*operation.Findings, error) {
	return r.app.Check(ctx)
}
