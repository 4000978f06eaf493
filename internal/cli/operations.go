package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"winnow/internal/client"
)

var operationFigures = []figure{
	{"Operation", "id", asText},
	{"Time", "createdAt", asTime},
	{"Kind", "kind", asText},
	{"Actor", "actor", asText},
	{"Status", "status", asWord},
	{"Summary", "summary", asText},
}

func newOperations() *cobra.Command {
	return group("operations", "Read the audit log", newListOperations(), newShowOperation())
}

func newListOperations() *cobra.Command {
	return listCommand(&cobra.Command{
		Use:     "list",
		Short:   "List what has been done, newest first",
		Example: `  winnow operations list --limit 10`,
	}, listing{
		query:   rootList("operations"),
		path:    "operations",
		columns: operationFigures,
		more:    "reason pendingObjects lastError",
		none:    "The audit log is empty.",
	})
}

func newShowOperation() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "show ID",
		Short:             "Show an operation and its impact",
		Example:           `  winnow operations show 3`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: firstArgument(operationIDs),
	}
	figures := slices.Concat(operationFigures, []figure{
		{"Reason", "reason", asText},
		{"Objects pending", "pendingObjects", asNumber},
		{"Last error", "lastError", asText},
	})
	return clientCommand(cmd, func(ctx context.Context, s *session, args []string) error {
		fields := selection(figures) + "input report { type: __typename plan irreversible " + everyReport() + "}"
		operation, err := s.fetch(ctx, "query($id: ID!) { operation(id: $id) { "+fields+" } }", client.Vars{"id": args[0]})
		switch {
		case err != nil:
			return err
		case !operation.IsObject():
			return notFound("operation", args[0], "operations list")
		case s.json:
			return writeJSON(s.stdout, raw(operation))
		}
		rows := slices.Clone(figures)
		for _, f := range figuresByType[operation.Get("report.type").Str] {
			f.field = "report." + f.field
			rows = append(rows, f)
		}
		return writeRows(s.stdout, "", rows, operation)
	})
}

// everyReport selects the figures of a report of any type.
func everyReport() (fragments string) {
	for _, name := range slices.Sorted(maps.Keys(figuresByType)) {
		fragments += fmt.Sprintf("... on %s { %s} ", name, selection(figuresByType[name]))
	}
	return fragments
}
