package cli

import (
	"github.com/spf13/cobra"

	"winnow/internal/fault"
)

func newBin() *cobra.Command {
	return group("bin", "List and empty the recycle bin", newListBin(), newPurge(), newSweep())
}

func newListBin() *cobra.Command {
	return listCommand(&cobra.Command{
		Use:     "list",
		Short:   "List soft-deleted entities and trashed data, newest first",
		Example: `  winnow bin list`,
	}, listing{
		query: rootList("recycleBin"),
		path:  "recycleBin",
		columns: []figure{
			{"Item", "id", asText},
			{"URN", "urn", asText},
			{"Deleted", "deletedAt", asTime},
			{"Expires", "metadataExpiresAt", asTime},
			{"Data", "data", asSize},
			{"Data expires", "dataExpiresAt", asTime},
			{"Kept because", "keptBecause", asText},
		},
		more: "hasMetadata trashPath",
		none: "The recycle bin is empty.",
	})
}

func newPurge() *cobra.Command {
	return operationCommand(&cobra.Command{
		Use:               "purge ITEM...",
		Short:             "Erase items before they expire",
		Long:              `Erase items before they expire. "winnow bin list" gives their ids.`,
		Example:           `  winnow bin purge 18-1798884775916-1 -n`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: binItems,
	}, func(_ *session, items []string) (*call, error) {
		return &call{mutation: "purge", args: []argument{{"items", "[ID!]!", items}}, figures: purgeFigures}, nil
	})
}

func newSweep() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep",
		Short: "Erase what has expired, without waiting for the server to",
		Example: `  winnow bin sweep
  winnow bin sweep -n --as-of +7d`,
	}
	var asOf timeFlag
	cmd.Flags().Var(&asOf, "as-of", "with -n: forecast what will have expired by this `time`")
	return operationCommand(cmd, func(s *session, _ []string) (*call, error) {
		if asOf.value != nil && !cmd.Flags().Changed("dry-run") {
			return nil, fault.Invalid("--as-of makes a forecast; add -n")
		}
		moment := asOf.echo(s, "As of")
		return &call{mutation: "sweep", args: []argument{{"asOf", "Time", moment}}, figures: purgeFigures, forecast: moment != nil}, nil
	})
}
