package cli

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"winnow/internal/aspect"
	"winnow/internal/datahub"
	"winnow/internal/fault"
	"winnow/internal/operation"
	"winnow/internal/recordfile"
)

// addIngestFiles makes the ingest command itself take files. It has subcommands too.
func addIngestFiles(cmd *cobra.Command) {
	cmd.Use = "ingest FILE..."
	cmd.Long = `Ingest DataHub records from files of any size, or from standard input for "-".

A file is a JSON array or JSON Lines, in UTF-8 or in UTF-16 with a byte order mark. Every record is checked before any
is written; standard input and pipes are kept in a temporary file for that. The records are then sent in order, a few
megabytes at a time, as one run that "winnow ingest rollback" can undo.`
	cmd.Example = `  winnow ingest metadata.json
  winnow ingest --run-id nightly-42 tables.json lineage.jsonl
  gunzip -c metadata.json.gz | winnow ingest -
  winnow ingest --keep-run-ids monday.json tuesday.json`
	cmd.Args = checkIngestArgs
	cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)

	var runID optional
	cmd.Flags().Var(&runID, "run-id", "the run's `id` (default: a new one)")
	keep := cmd.Flags().Bool("keep-run-ids", false, "keep each record's own run id, to import a history; a record without one is an edit")
	cmd.MarkFlagsMutuallyExclusive("run-id", "keep-run-ids")
	clientCommand(cmd, func(ctx context.Context, s *session, paths []string) error {
		in := &ingestion{session: s, independent: map[int]bool{}}
		switch {
		case runID.value != nil:
			if _, err := aspect.RunID(*runID.value); err != nil {
				return err
			}
			in.totals.RunID = *runID.value
		case !*keep:
			in.totals.RunID = newRunID()
		}
		return in.run(ctx, paths)
	})
}

func checkIngestArgs(_ *cobra.Command, paths []string) error {
	if len(paths) == 0 {
		return fault.Invalid(`name the files to ingest, or "-" for standard input`)
	}
	if first := slices.Index(paths, "-"); first >= 0 && slices.Contains(paths[first+1:], "-") {
		return fault.Invalid(`standard input can be read only once; give "-" once`)
	}
	return nil
}

// newRunID returns an id of the form that DataHub gives to the runs of its file source.
func newRunID() string {
	return "file-" + time.Now().UTC().Format("2006_01_02-15_04_05-") + strings.ToLower(rand.Text()[:6])
}

// ingestion is one use of the ingest command.
type ingestion struct {
	*session
	files []*recordfile.File
	// size is the length of the files in bytes, and records how many they hold.
	size, records int64
	// independent says, by a batch's number, that it need not wait for the one before.
	independent      map[int]bool
	inFlight, failed []*ingestCall
	totals           ingestTotals
}

func (in *ingestion) run(ctx context.Context, paths []string) error {
	// A wrong address or token should show at once, not after a gigabyte has been read.
	if err := in.api.Do(ctx, "{ __typename }", nil, nil); err != nil {
		return err
	}
	for _, path := range paths {
		file, err := in.openRecords(ctx, path)
		if err != nil {
			return err
		}
		defer file.Close()
		in.files, in.size = append(in.files, file), in.size+file.Size()
	}
	if err := in.checkAll(ctx); err != nil {
		return in.stopped(err)
	}
	if in.records == 0 {
		return in.print(ingestTotals{}, "There are no records to ingest.")
	}
	if in.totals.RunID != "" {
		// The id comes first, so that whoever has to kill the command knows what to roll back.
		in.note("Starting run %s.", in.totals.RunID)
	}
	if err := in.sendAll(ctx); err != nil {
		return err
	}
	return in.printTotals()
}

func (in *ingestion) openRecords(ctx context.Context, path string) (*recordfile.File, error) {
	if path == "-" {
		return recordfile.Spool(ctx, "standard input", in.stdin)
	}
	return recordfile.Open(ctx, path)
}

// eachBatch makes one pass over the files, under a progress bar.
func (in *ingestion) eachBatch(ctx context.Context, doing string, use func(*recordfile.Batch) error) error {
	progress := newProgress(in.stderr, doing, in.size)
	defer progress.end()
	for batch, err := range recordfile.Batches(ctx, in.files) {
		if err != nil {
			return err
		}
		if err := use(batch); err != nil {
			return err
		}
		progress.show(batch.Progress)
	}
	return nil
}

// checkAll refuses what the server's parser would. On the way it counts the records, and finds the batches that share
// no entity with the one before. Records that keep their run ids always wait, so that their runs start in order.
func (in *ingestion) checkAll(ctx context.Context) error {
	checked, previous := 0, map[string]bool{}
	return in.eachBatch(ctx, "Checking", func(batch *recordfile.Batch) error {
		writes, err := datahub.ParseRecords(batch.Records, in.totals.RunID)
		if err != nil {
			return batch.Locate(err)
		}
		shared := slices.ContainsFunc(writes, func(w aspect.Write) bool { return previous[w.URN.Text] })
		in.independent[checked] = !shared && in.totals.RunID != ""
		clear(previous)
		for _, w := range writes {
			previous[w.URN.Text] = true
		}
		checked++
		in.records += int64(len(batch.Records))
		return nil
	})
}

func (in *ingestion) printTotals() error {
	t, run := in.totals, "under their own run ids"
	if t.RunID != "" {
		run = "as run " + t.RunID
	}
	return in.print(t, "Ingested %s %s. Entities: %s created, %s revived. Aspects: %s changed, %s unchanged. Time-series values: %s.",
		operation.Plural(t.Records, "record"), run, humanize.Comma(t.EntitiesCreated), humanize.Comma(t.EntitiesRevived),
		humanize.Comma(t.AspectsChanged), humanize.Comma(t.AspectsUnchanged), humanize.Comma(t.TimeseriesValues))
}
