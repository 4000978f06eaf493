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

// exportSelection says which entities to export.
type exportSelection struct {
	*selectorFlags
	includeDeleted, onlyDeleted bool
}

func addExportSelection(cmd *cobra.Command) *exportSelection {
	s, flags := &exportSelection{selectorFlags: addSelectorFlags(cmd)}, cmd.Flags()
	flags.BoolVar(&s.includeDeleted, "include-soft-deleted", false, "also export soft-deleted entities, with a status that says so")
	flags.BoolVar(&s.onlyDeleted, "only-soft-deleted", false, "export only soft-deleted entities")
	for _, other := range []string{"include-soft-deleted", "urn", "urn-file"} {
		cmd.MarkFlagsMutuallyExclusive("only-soft-deleted", other)
	}
	return s
}

// load checks the selectors, of which there may be none, and puts the URNs of a file in urns.
func (s *exportSelection) load(session *session) error {
	input, err := s.input(session)
	if err != nil || len(input) == 0 {
		return err
	}
	if urns, ok := input["urns"].([]string); ok {
		s.urns = urns
	}
	return oneSelector(input, "")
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

// all yields the URNs of the selected entities, in byte order.
func (s *exportSelection) all(ctx context.Context, api *client.Client) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		if len(s.urns) > 0 {
			for _, urn := range slices.Compact(slices.Sorted(slices.Values(s.urns))) {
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
