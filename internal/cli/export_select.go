package cli

import "github.com/spf13/cobra"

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
