package cli

import "github.com/spf13/cobra"

func newExport() *cobra.Command {
	return &cobra.Command{Use: "export", Short: "Write entities as records that DataHub can ingest"}
}
