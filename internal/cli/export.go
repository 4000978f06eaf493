package cli

import (
	"context"
	"io"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"winnow/internal/fault"
	"winnow/internal/operation"
	"winnow/internal/recordfile"
)

// exportTotals is what an export wrote.
type exportTotals struct {
	Entities int64 `json:"entities"`
	Records  int64 `json:"records"`
}

func newExport() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write entities as records that DataHub can ingest",
		Long: `Write entities as a JSON array of DataHub change proposals, which "winnow ingest" and DataHub's file source read.

It has each aspect's current value and every time-series value, but no history, run ids or attached data. Without a
selector it has every live entity. Entities are read one after another, so an export from a busy server is not a
snapshot of one moment.`,
		Example: `  winnow export > catalog.json
  winnow export --platform snowflake --env PROD --output snowflake.json
  winnow export --only-soft-deleted --output bin.json
  winnow export --urn urn:li:tag:pii | winnow ingest --server https://staging.example.com -`,
	}
	selection, flags := addExportSelection(cmd), cmd.Flags()
	output := flags.StringP("output", "o", "-", "the `file` to write, which is replaced only once the export is complete")
	return clientCommand(cmd, func(ctx context.Context, s *session, _ []string) error {
		if err := selection.load(s); err != nil {
			return err
		}
		var totals exportTotals
		export := func(w io.Writer) error {
			e := &exporter{api: s.api, out: recordfile.NewWriter(w), selection: selection}
			err := e.run(ctx)
			totals = exportTotals{Entities: e.entities, Records: e.out.Records()}
			return err
		}
		switch *output {
		case "":
			return fault.Invalid("--output is blank; name a file, or leave it out")
		case "-":
			return export(s.stdout)
		}
		if err := replaceFile(*output, export); err != nil {
			return err
		}
		return s.print(totals, "Wrote %s to %s. Entities: %s.",
			operation.Plural(totals.Records, "record"), *output, humanize.Comma(totals.Entities))
	})
}
