package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"winnow/internal/client"
)

func newRollback() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rollback",
		Short: "Remove what an ingestion run wrote",
		Long: `Remove what an ingestion run wrote. Later writes stand, and earlier ones reappear.

An entity that the run created and others have added to is unsafe to delete. It is
soft-deleted, with those additions intact, and listed in a CSV file under --reports-dir.
Look at it with "winnow get". To erase it after all, repeat the rollback with --nuke.`,
		Example: `  winnow ingest rollback --run-id snowflake-misconfigured -n
  winnow ingest rollback --run-id snowflake-misconfigured
  winnow ingest rollback --run-id snowflake-misconfigured --nuke`,
	}
	id, output, flags := addRunFlag(cmd), addOutputFlag(cmd), cmd.Flags()
	flags.Bool("safe", false, "soft-delete unsafe entities (the default)")
	nuke := flags.Bool("nuke", false, "erase unsafe entities too")
	reportsDir := flags.String("reports-dir", "rollback_reports", "the `folder` in which to save the list of unsafe entities")
	cmd.MarkFlagsMutuallyExclusive("safe", "nuke")
	cmd.MarkFlagsMutuallyExclusive("output", "reports-dir")
	return operationCommand(cmd, func(s *session, _ []string) (*call, error) {
		c := &call{
			mutation: "rollbackRun",
			args:     []argument{{"input", "RollbackRunInput!", client.Vars{"runId": id.value, "nuke": *nuke}}},
			figures:  rollbackFigures,
		}
		if *output != "" {
			c.whole, c.output = "deletedEntities", *output
			return c, nil
		}
		c.whole = "unsafeEntities"
		c.finish = func(r report) (report, error) {
			// A dry run leaves no file behind unless it is asked to.
			if r.urnFile == "" || r.Get("dryRun").Bool() && !flags.Changed("reports-dir") {
				return r, nil
			}
			path, err := saveUnsafe(*reportsDir, r.urnFile)
			if err != nil {
				return r, fmt.Errorf("the list of unsafe entities was not saved: %w", err)
			}
			s.note("The unsafe entities are listed in %s", path)
			quoted, err := json.Marshal(path)
			return r.with("unsafeEntitiesFile", quoted), err
		}
		return c, nil
	})
}

// saveUnsafe writes the list into a new folder, so that no rollback overwrites another's.
func saveUnsafe(reportsDir, urnFile string) (string, error) {
	if err := os.MkdirAll(reportsDir, 0o777); err != nil {
		return "", err
	}
	folder, err := os.MkdirTemp(reportsDir, time.Now().UTC().Format("2006-01-02T150405Z-"))
	if err != nil {
		return "", err
	}
	file, err := os.Create(filepath.Join(folder, "unsafe_entities.csv"))
	if err != nil {
		return "", err
	}
	return file.Name(), errors.Join(writeURNsAsCSV(file, urnFile), file.Close())
}
