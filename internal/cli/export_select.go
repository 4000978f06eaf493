package cli

import (
	"context"
	"iter"
	"slices"

	"github.com/spf13/cobra"

	"winnow/internal/client"
)

const exportListQuery = `query($filter: EntityFilter, $status: StatusFilter!, $first: Int!, $after: String) {
	entities(filter: $filter, status: $status, first: $first, after: $after) { nodes { urn } pageInfo { hasNextPage endCursor } } }`

// exportSelection is the flags that say which entities to export.
type exportSelection struct {
	filter                      *filterFlags
	named                       []string
	includeDeleted, onlyDeleted bool
}

func addExportSelection(cmd *cobra.Command) *exportSelection {
	s, flags := &exportSelection{filter: addFilterFlags(cmd)}, cmd.Flags()
	flags.StringArrayVar(&s.named, "urn", nil, "only the entity with this `URN`; may be repeated")
	flags.BoolVar(&s.includeDeleted, "include-soft-deleted", false, "also export soft-deleted entities, with a status that says so")
	flags.BoolVar(&s.onlyDeleted, "only-soft-deleted", false, "export only soft-deleted entities")
	cmd.MarkFlagsMutuallyExclusive("include-soft-deleted", "only-soft-deleted")
	for _, filter := range []string{"entity-type", "platform", "env", "query", "container", "only-soft-deleted"} {
		cmd.MarkFlagsMutuallyExclusive("urn", filter)
	}
	return s
}

// status returns a StatusFilter.
func (s *exportSelection) status() string {
	switch {
	case s.onlyDeleted:
		return "DELETED"
	case s.includeDeleted:
		return "ANY"
	}
	return "LIVE"
}

// urns yields the URNs of the selected entities, in byte order.
func (s *exportSelection) urns(ctx context.Context, api *client.Client) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		if len(s.named) > 0 {
			for _, urn := range slices.Compact(slices.Sorted(slices.Values(s.named))) {
				if !yield(urn, nil) {
					return
				}
			}
			return
		}
		vars := client.Vars{"filter": s.filter.input(), "status": s.status(), "first": client.MaxPageSize}
		for node, err := range client.All[struct{ URN string }](ctx, api, exportListQuery, vars, "entities") {
			if !yield(node.URN, err) {
				return
			}
		}
	}
}
