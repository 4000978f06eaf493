package cli

import (
	"github.com/spf13/cobra"

	"winnow/internal/client"
	"winnow/internal/fault"
)

// selectorFlags choose the entities of an operation: by URN, from a file or by a filter.
type selectorFlags struct {
	urns    []string
	urnFile optional
	filter  *filterFlags
}

func addSelectorFlags(cmd *cobra.Command) *selectorFlags {
	f := &selectorFlags{}
	cmd.Flags().StringArrayVar(&f.urns, "urn", nil, "an entity's `URN`, in quotes; may be repeated")
	cmd.Flags().Var(&f.urnFile, "urn-file", "a `file` with one URN a line, or - for standard input")
	f.filter = addFilterFlags(cmd)
	return f
}

// input returns an input with a field for each selector that was given.
func (f *selectorFlags) input(s *session) (client.Vars, error) {
	input := client.Vars{}
	switch {
	case len(f.urns) > 0 && f.urnFile.value != nil:
		return nil, fault.Invalid("give --urn or --urn-file, not both")
	case len(f.urns) == 1:
		input["urn"] = f.urns[0]
	case len(f.urns) > 1:
		input["urns"] = f.urns
	case f.urnFile.value != nil:
		urns, err := s.readURNFile(*f.urnFile.value)
		if err != nil {
			return nil, err
		}
		input["urns"] = urns
	}
	if filter := f.filter.input(); filter != nil {
		input["filter"] = filter
	}
	return input, nil
}

// oneSelector refuses an input that selects in no way or in several. The server would too, but not in terms of flags.
func oneSelector(input client.Vars, others string) error {
	if len(input) == 1 {
		return nil
	}
	return fault.Invalid("select in exactly one way: %s--urn, --urn-file, "+
		"or a filter (--entity-type, --platform, --env, --query, --container)", others)
}
