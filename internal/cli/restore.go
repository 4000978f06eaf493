package cli

import "github.com/spf13/cobra"

func newRestore() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "restore",
		Short: "Bring back soft-deleted entities and their data",
		Example: `  winnow restore --urn "urn:li:chart:(looker,checkout_steps)"
  winnow restore --platform looker -n
  winnow restore --operation 12`,
	}
	var operation optional
	selector := addSelectorFlags(cmd)
	cmd.Flags().Var(&operation, "operation", "undo the soft delete with this `id`")
	items := cmd.Flags().StringArray("item", nil, "an `id` from \"winnow bin list\"; may be repeated")
	return operationCommand(cmd, func(s *session, _ []string) (*call, error) {
		input, err := selector.input(s)
		if err != nil {
			return nil, err
		}
		operation.addTo(input, "operation")
		if len(*items) > 0 {
			input["items"] = *items
		}
		if err := oneSelector(input, "--operation, --item, "); err != nil {
			return nil, err
		}
		return &call{mutation: "restoreEntity", args: []argument{{"input", "RestoreEntityInput!", input}}, figures: restoreFigures}, nil
	})
}
