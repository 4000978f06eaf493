package gms

import (
	"cmp"
	"context"
	"strings"

	"github.com/99designs/gqlgen/graphql"

	"winnow/internal/app"
	"winnow/internal/fault"
	"winnow/internal/gms/internal/schema"
	"winnow/internal/urn"
)

type searchInput struct {
	Text       string `json:"input"`
	EntityType string `json:"entity"`
	Start      int    `json:"start"`
	Count      int    `json:"count"`
	Filter     filter `json:"filter"`
}

// search is how old clients find URNs.
func (s service) search(ctx context.Context, in searchInput) (any, error) {
	if err := checkWindow(in.Start, in.Count); err != nil {
		return nil, err
	}
	match, err := query{filter: in.Filter, types: []string{in.EntityType}, text: in.Text}.match()
	if err != nil {
		return nil, err
	}
	urns, total, err := s.Entities.Search(ctx, match, in.Start, in.Count)
	entities := make([]object, len(urns))
	for i, text := range urns {
		entities[i] = object{"entity": text}
	}
	return object{"numEntities": total, "entities": entities, "from": in.Start, "pageSize": in.Count}, err
}

// Schema returns the GraphQL schema with which current clients find URNs. It only reads.
func Schema(a *app.App) graphql.ExecutableSchema {
	return schema.NewExecutableSchema(schema.Config{Resolvers: service{a}})
}

func (s service) Query() schema.QueryResolver { return s }

// ScrollAcrossEntities uses a page's last URN as its scroll id, so a client can delete as it scrolls.
func (s service) ScrollAcrossEntities(ctx context.Context, in schema.ScrollAcrossEntitiesInput) (*schema.ScrollResults, error) {
	if err := checkScroll(in); err != nil {
		return nil, err
	}
	q := query{filter: filter{in.OrFilters}, text: in.Query}
	if flags := in.SearchFlags; flags != nil && flags.IncludeSoftDeleted != nil {
		q.includeDeleted = *flags.IncludeSoftDeleted
	}
	for _, name := range in.Types {
		q.types = append(q.types, entityType(name))
	}
	match, err := q.match()
	if err != nil {
		return nil, err
	}
	urns, err := s.Entities.Scroll(ctx, match, *cmp.Or(in.ScrollID, new("")), in.Count+1)
	if err != nil {
		return nil, err
	}
	var results schema.ScrollResults
	if len(urns) > in.Count {
		urns, results.NextScrollID = urns[:in.Count], &urns[in.Count-1]
	}
	for _, text := range urns {
		results.SearchResults = append(results.SearchResults, schema.SearchResult{Entity: &schema.Entity{Urn: text}})
	}
	return &results, nil
}

func checkScroll(in schema.ScrollAcrossEntitiesInput) error {
	switch {
	case in.Count < 1 || in.Count > maxCount:
		return fault.Invalid("count is %d; it must be 1 to %d", in.Count, maxCount)
	case in.Types != nil && len(in.Types) == 0:
		return fault.Invalid("types is empty; name some, or pass null for all")
	case in.SortInput != nil:
		return fault.Invalid("Winnow does not support sortInput; results come in the order of their URNs")
	case in.ScrollID != nil:
		_, err := urn.Parse(*in.ScrollID)
		return fault.At(err, "scrollId")
	}
	return nil
}

// entityType returns the type, letter case aside, that a value of DataHub's enum stands for.
func entityType(value string) string {
	if value == "CUSTOM_OWNERSHIP_TYPE" {
		return "ownershipType"
	}
	name := strings.ReplaceAll(value, "_", "")
	// The enum shortens most of DataHub's own types, such as dataHubIngestionSource to INGESTION_SOURCE.
	if own := "dataHub" + name; !urn.IsKnownType(name) && urn.IsKnownType(own) {
		return own
	}
	return name
}
