// Package graph binds the GraphQL schema to the domain. Its resolvers only pass calls on.
package graph

import (
	"maps"

	"github.com/99designs/gqlgen/graphql"

	"winnow/graph/internal/model"
	"winnow/internal/app"
	"winnow/internal/operation"
	"winnow/internal/page"
)

// NewSchema returns the schema, executing on an App.
func NewSchema(a *app.App) graphql.ExecutableSchema {
	// gqlparser adds @defer to every schema, but an answer here has only one part.
	schema := *parsedSchema
	schema.Directives = maps.Clone(schema.Directives)
	delete(schema.Directives, "defer")
	return NewExecutableSchema(Config{Schema: &schema, Resolvers: root{a}})
}

// root hands out the resolvers of each type. They all have its shape.
type root struct{ app *app.App }

func (r root) Query() QueryResolver         { return queries(r) }
func (r root) Mutation() MutationResolver   { return mutations(r) }
func (r root) Entity() EntityResolver       { return entityFields(r) }
func (r root) Aspect() AspectResolver       { return aspectFields(r) }
func (r root) Run() RunResolver             { return runFields(r) }
func (r root) Catalog() CatalogResolver     { return catalogFields(r) }
func (r root) Operation() OperationResolver { return operationFields(r) }

func (r root) DeleteEntityReport() DeleteEntityReportResolver         { return deleteReport(r) }
func (r root) DeleteReferencesReport() DeleteReferencesReportResolver { return referencesReport(r) }
func (r root) RollbackRunReport() RollbackRunReportResolver           { return rollbackReport(r) }
func (r root) RestoreEntityReport() RestoreEntityReportResolver       { return restoreReport(r) }
func (r root) LifecyclePolicyReport() LifecyclePolicyReportResolver   { return policyReport(r) }
func (r root) PurgeReport() PurgeReportResolver                       { return purgeReport(r) }
func (r root) VersionDeletionReport() VersionDeletionReportResolver   { return versionReport(r) }

func paging(first int, after *string) page.Request {
	if after == nil {
		return page.Request{First: first}
	}
	return page.Request{First: first, After: *after}
}

func applying(dryRun bool, o *model.ApplyOptions) operation.Options {
	if o == nil {
		return operation.Options{DryRun: dryRun}
	}
	options := operation.Options{DryRun: dryRun, Plan: o.Plan, Force: o.Force, IdempotencyKey: o.IdempotencyKey, NoWait: !o.Wait}
	if o.Reason != nil {
		options.Reason = *o.Reason
	}
	return options
}
