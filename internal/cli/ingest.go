package cli

import "github.com/spf13/cobra"

// addIngestFiles makes the ingest command itself take files. It has subcommands too.
func addIngestFiles(cmd *cobra.Command) {
	cmd.Args = cobra.ArbitraryArgs
}
