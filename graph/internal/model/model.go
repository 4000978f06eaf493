// Package model has the few types of the schema that no domain type stands for by name.
package model

import (
	"encoding/json"

	"winnow/internal/catalog"
	"winnow/internal/entity"
	"winnow/internal/lifecycle"
	"winnow/internal/operation"
	"winnow/internal/page"
	"winnow/internal/token"
)

// ApplyOptions is the options argument of an operation.
type ApplyOptions struct {
	Plan           *string
	Force          bool
	Reason         *string
	IdempotencyKey *string
	Wait           bool
}

// IngestInput is the input of ingest.
type IngestInput struct {
	RunID   *string
	Records []json.RawMessage
}

// The schema's connections. gqlgen can bind only to a type that has a name.
//
//nolint:revive // One comment serves them all.
type (
	EntityPage         = page.Page[*entity.Entity]
	TimeseriesPage     = page.Page[*entity.TimeseriesValue]
	RunPage            = page.Page[*entity.Run]
	CatalogPage        = page.Page[*catalog.Catalog]
	CatalogVersionPage = page.Page[*catalog.Version]
	PartitionPage      = page.Page[*catalog.Partition]
	RecycleBinPage     = page.Page[*lifecycle.BinItem]
	HoldPage           = page.Page[*operation.Hold]
	TokenPage          = page.Page[*token.Token]
	OperationPage      = page.Page[*operation.Operation]
)
