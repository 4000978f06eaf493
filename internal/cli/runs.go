package cli

import "github.com/spf13/cobra"

func newIngest() *cobra.Command {
	cmd := &cobra.Command{Use: "ingest", Short: "Ingest records; list, show and roll back ingestion runs"}
	addIngestFiles(cmd)
	return cmd
}
