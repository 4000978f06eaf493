package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"winnow/internal/client"
)

var runFigures = []figure{
	{"Run", "id", asText},
	{"Status", "status", asWord},
	{"Started", "startedAt", asTime},
	{"Last write", "lastWriteAt", asTime},
}

func newIngest() *cobra.Command {
	cmd := &cobra.Command{Use: "ingest", Short: "Ingest records; list, show and roll back ingestion runs"}
	addIngestFiles(cmd)
	cmd.AddCommand(newListRuns(), newShowRun(), newRollback())
	return cmd
}

func newListRuns() *cobra.Command {
	return listCommand(&cobra.Command{
		Use:     "list-runs",
		Short:   "List ingestion runs, newest first",
		Example: `  winnow ingest list-runs --limit 10`,
	}, listing{
		query:   rootList("runs"),
		path:    "runs",
		columns: slices.Concat(runFigures, []figure{{"Entities", "entities", asTotal}}),
		none:    "There are no runs.",
	})
}

func newShowRun() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "show",
		Short:   "Show what an ingestion run wrote",
		Example: `  winnow ingest show --run-id nightly`,
	}
	id := addRunFlag(cmd)
	figures := slices.Concat(runFigures, []figure{
		{"Entities", "entities", asURNs},
		{"Aspects", "aspects", asCounts},
		{"Unsafe entities", "unsafeEntities", asURNs},
	})
	return clientCommand(cmd, func(ctx context.Context, s *session, _ []string) error {
		run, err := s.fetch(ctx, "query($id: ID!) { run(id: $id) { "+selection(figures)+"} }", client.Vars{"id": id.value})
		switch {
		case err != nil:
			return err
		case !run.IsObject():
			return notFound("run", id.String(), "ingest list-runs")
		case s.json:
			return writeJSON(s.stdout, raw(run))
		}
		return writeRows(s.stdout, "", figures, run)
	})
}

func addRunFlag(cmd *cobra.Command) *optional {
	id := addRequired(cmd, "run-id", "the run's `id`, from \"winnow ingest list-runs\"")
	completeFlag(cmd, "run-id", fromServer("{ runs { nodes { id } } }", "runs.nodes.#.id"))
	return id
}
