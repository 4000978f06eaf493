package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"winnow/internal/aspect"
	"winnow/internal/client"
	"winnow/internal/fault"
	"winnow/internal/operation"
)

type deleteFlags struct {
	set        *pflag.FlagSet
	selector   *selectorFlags
	aspect     optional
	start, end timeFlag
	output     *string

	hard, onlySoftDeleted, recursive, removeReferences, deleteData bool
}

func newDelete() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "delete",
		Short: "Soft- or hard-delete entities, or values of a time series",
		Long: `Delete the entities that a URN, a file of URNs or a filter selects.

A soft delete, the default, hides them, and "winnow restore" undoes it.
A hard delete erases them for good, so it shows its impact and asks first.`,
		Example: `  winnow delete --urn "urn:li:chart:(looker,checkout_steps)"
  winnow delete --entity-type dataset --query _tmp -n
  winnow delete --platform looker --hard -n --output urns.txt
  winnow delete --urn-file urns.txt --hard
  winnow delete -p snowflake -a datasetProfile --end-time 2022-05-31 --hard`,
	}
	flags := cmd.Flags()
	f := &deleteFlags{set: flags, selector: addSelectorFlags(cmd), output: addOutputFlag(cmd)}
	flags.BoolP("soft", "s", false, "hide the entities, and lose nothing (the default)")
	flags.BoolVar(&f.hard, "hard", false, "erase the entities for good")
	flags.BoolVar(&f.recursive, "recursive", false, "also delete their descendants")
	flags.BoolVar(&f.deleteData, "delete-data", false, "also delete attached data, as its store's policy says")
	flags.BoolVar(&f.onlySoftDeleted, "only-soft-deleted", false, "with --hard: leave live entities alone")
	flags.BoolVar(&f.removeReferences, "remove-references", false, "with --hard: also remove references from the entities that remain")
	flags.VarP(&f.aspect, "aspect", "a", "with --hard: delete only values of this time-series `aspect`")
	flags.Var(&f.start, "start-time", "with --aspect: keep values before this `time` (UTC unless it has a zone)")
	flags.Var(&f.end, "end-time", "with --aspect: keep values after this `time`")
	cmd.MarkFlagsMutuallyExclusive("soft", "hard")
	completeFlag(cmd, "aspect", oneOf(aspect.TimeseriesNames()...))
	cmd.AddCommand(newDeleteReferences())
	return operationCommand(cmd, f.call)
}

func (f *deleteFlags) call(s *session, _ []string) (*call, error) {
	input, err := f.input(s)
	if err != nil {
		return nil, err
	}
	c := &call{mutation: "deleteEntity", args: []argument{{"input", "DeleteEntityInput!", input}}, figures: deleteFigures}
	if *f.output != "" {
		c.whole, c.output = "entities", *f.output
	}
	if f.hard && !f.set.Changed("remove-references") {
		c.revise = func(ctx context.Context, r report) (bool, error) {
			count := r.Get("references.totalCount").Int()
			if count == 0 || input["removeReferences"] == true {
				return false, nil
			}
			yes, err := s.ask(ctx, fmt.Sprintf("Also remove the %s that would be left?", operation.Plural(count, "reference")))
			input["removeReferences"] = yes
			return yes, err
		}
	}
	c.finish = func(r report) (report, error) {
		if id := r.Get("operation.id"); id.Exists() && !f.hard && r.Get("entities.totalCount").Int() > 0 && !r.irreversible() {
			s.note("To undo it: winnow restore --operation %s", id)
		}
		return r, nil
	}
	return c, nil
}

func (f *deleteFlags) input(s *session) (client.Vars, error) {
	switch {
	case f.aspect.value == nil && (f.start.value != nil || f.end.value != nil):
		return nil, fault.Invalid("--start-time and --end-time need --aspect")
	case !f.hard && (f.aspect.value != nil || f.onlySoftDeleted || f.removeReferences):
		return nil, fault.Invalid("--aspect, --only-soft-deleted and --remove-references need --hard")
	}
	input, err := f.selector.input(s)
	if err != nil {
		return nil, err
	}
	if err := oneSelector(input, ""); err != nil {
		return nil, err
	}
	if f.hard {
		input["mode"] = "HARD"
	}
	input["onlySoftDeleted"], input["recursive"] = f.onlySoftDeleted, f.recursive
	input["removeReferences"], input["deleteData"] = f.removeReferences, f.deleteData
	f.aspect.addTo(input, "aspect")
	input["startTime"] = f.start.echo(s, "From")
	input["endTime"] = f.end.echo(s, "Up to and including")
	return input, nil
}

func newDeleteReferences() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "references",
		Short:   "Remove the references to a URN from other entities",
		Long:    "Remove the references to a URN from other entities, whether or not that entity still exists.",
		Example: `  winnow delete references --urn urn:li:tag:pii -n`,
	}
	urn := addRequired(cmd, "urn", "the `URN` that should no longer be referred to")
	return operationCommand(cmd, func(*session, []string) (*call, error) {
		return &call{mutation: "deleteReferences", args: []argument{{"urn", "String!", urn.value}}, figures: referenceFigures}, nil
	})
}
