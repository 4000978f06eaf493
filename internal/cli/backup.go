package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"winnow/internal/backup"
	"winnow/internal/fault"
	"winnow/internal/operation"
	"winnow/internal/server"
)

func newBackup() *cobra.Command {
	var config server.Config
	var stores []string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "backup FOLDER",
		Short: "Copy the SQLite database and the default store, while the server runs",
		Long: "Copy the SQLite database and the default store to a new folder. The server may be running.\n\n" +
			"Give the server's own --data-dir and --store flags. Stores outside the data folder are not copied.\n" +
			"To go back, stop the server and start it on a copy of the backup, with --data-dir. Review the holds and\n" +
			"policies, and then remove " + backup.PauseFile + " from that folder: until then, nothing expires.",
		Example: `  winnow backup --data-dir winnow-data backups/monday`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if config.Stores, err = parseStores(stores); err != nil {
				return err
			}
			result, err := server.Backup(cmd.Context(), config, args[0])
			if err != nil {
				return err
			}
			if !asJSON {
				writeBackup(cmd.OutOrStdout(), result, args[0])
			}
			if lost := int64(len(result.LostBlobs)); lost > 0 {
				return reportError{fault.New(codeCheckFailed, "the backup is made, but the default store lacks %s; "+
					"run \"winnow check\", or give --store if that store is elsewhere", operation.Plural(lost, "blob")), result}
			}
			if asJSON {
				return writeJSON(cmd.OutOrStdout(), result)
			}
			return nil
		},
	}
	addStorageFlags(cmd, &config, &stores, "the server's postgres:// `URL`, if it has one; use pg_dump for that")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, and nothing else, on standard output")
	return cmd
}

func writeBackup(w io.Writer, result *backup.Result, folder string) {
	fmt.Fprintf(w, "Backed up the database and %s to %s.\n", result.Store, folder)
	if len(result.OtherStores) > 0 {
		fmt.Fprintf(w, "These stores hold data, and need backups of their own: %s.\n", strings.Join(result.OtherStores, ", "))
	}
}
