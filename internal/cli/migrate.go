package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"winnow/internal/fault"
	"winnow/internal/server"
)

func newMigrate() *cobra.Command {
	var config server.Config
	var stores []string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "migrate",
		Short: "Copy a stopped server's SQLite database into PostgreSQL",
		Long: "Copy a stopped server's SQLite database into an empty PostgreSQL one, and check the copy.\n\n" +
			"Give the server's own --data-dir and --store flags. Objects stay where they are.\n" +
			"Afterwards a server starts on that data folder only with --database.",
		Example: `  winnow migrate --data-dir winnow-data --database postgres://winnow@db.example.com/winnow`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if config.Database == "" {
				return fault.Invalid("name the PostgreSQL database with --database or WINNOW_DATABASE")
			}
			if config.Stores, err = parseStores(stores); err != nil {
				return err
			}
			migration, err := server.Migrate(cmd.Context(), config)
			if err != nil {
				return err
			}
			if !asJSON {
				err = writeMigration(cmd.OutOrStdout(), migration, config.DataDir)
			}
			if len(migration.Problems) > 0 {
				return reportError{fault.New(codeCheckFailed, "the database is copied, but the check found problems"), migration}
			}
			if asJSON {
				return writeJSON(cmd.OutOrStdout(), migration)
			}
			return err
		},
	}
	addStorageFlags(cmd, &config, &stores, "the empty database's postgres:// `URL`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, and nothing else, on standard output")
	return cmd
}

func writeMigration(w io.Writer, migration *server.Migration, dataDir string) error {
	t := newTable(w)
	t.row("TABLE", "ROWS")
	for _, copied := range migration.Tables {
		t.row(copied.Table, strconv.FormatInt(copied.Rows, 10))
	}
	t.row()
	for _, problem := range migration.Problems {
		t.row(problem)
	}
	if len(migration.Problems) == 0 {
		t.row("The copy equals the original, and the check found nothing wrong. Start the server with --database.")
		t.row(fmt.Sprintf("Remove %s once you no longer need it: later deletions do not reach it.", filepath.Join(dataDir, server.DatabaseFile)))
	}
	return t.Flush()
}
