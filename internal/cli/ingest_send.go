package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"winnow/internal/aspect"
	"winnow/internal/fault"
	"winnow/internal/operation"
	"winnow/internal/recordfile"
)

const ingestQuery = `mutation($run: ID, $records: [JSON!]!) { ingest(input: {runId: $run, records: $records}) {
	records entitiesCreated entitiesRevived aspectsChanged aspectsUnchanged timeseriesValues } }`

// ingestTotals adds up the server's reports. An aspect that two batches write counts in each.
type ingestTotals struct {
	// RunID is empty if the records keep their own.
	RunID            string `json:"runId,omitempty"`
	Records          int64  `json:"records"`
	EntitiesCreated  int64  `json:"entitiesCreated"`
	EntitiesRevived  int64  `json:"entitiesRevived"`
	AspectsChanged   int64  `json:"aspectsChanged"`
	AspectsUnchanged int64  `json:"aspectsUnchanged"`
	TimeseriesValues int64  `json:"timeseriesValues"`
}

func (t *ingestTotals) add(report ingestTotals) {
	t.Records += report.Records
	t.EntitiesCreated += report.EntitiesCreated
	t.EntitiesRevived += report.EntitiesRevived
	t.AspectsChanged += report.AspectsChanged
	t.AspectsUnchanged += report.AspectsUnchanged
	t.TimeseriesValues += report.TimeseriesValues
}

// ingestCall is a batch that has been sent. Its outcome is known once done is closed.
type ingestCall struct {
	batch  *recordfile.Batch
	done   chan struct{}
	report ingestTotals
	err    error
}

// sendAll sends the batches in order. Where order cannot matter it keeps two in flight, so that the server parses one
// while it writes the other.
func (in *ingestion) sendAll(ctx context.Context) error {
	sent := 0
	err := in.eachBatch(ctx, "Ingesting", func(batch *recordfile.Batch) error {
		body, err := ingestBody(in.totals.RunID, batch.Records)
		if err != nil {
			return err
		}
		room := 0
		if in.independent[sent] {
			room = 1
		}
		if err := in.await(room); err != nil {
			return err
		}
		in.inFlight = append(in.inFlight, in.start(ctx, batch, body))
		sent++
		return nil
	})
	if err := cmp.Or(in.await(0), err); err != nil {
		return in.stopped(err)
	}
	return nil
}

func (in *ingestion) start(ctx context.Context, batch *recordfile.Batch, body []byte) *ingestCall {
	call := &ingestCall{batch: batch, done: make(chan struct{})}
	go func() {
		defer close(call.done)
		var answer struct{ Ingest ingestTotals }
		call.err = batch.Locate(in.api.Send(ctx, bytes.NewReader(body), &answer))
		call.report = answer.Ingest
	}()
	return call
}

// await waits until at most n calls are in flight, and returns the error of the first call that has failed.
func (in *ingestion) await(n int) error {
	for len(in.inFlight) > n {
		call := in.inFlight[0]
		<-call.done
		in.inFlight = slices.Delete(in.inFlight, 0, 1)
		if in.totals.add(call.report); call.err != nil {
			in.failed = append(in.failed, call)
		}
	}
	if len(in.failed) > 0 {
		return in.failed[0].err
	}
	return nil
}

// ingestBody puts a request together by hand, because an encoder would scan and rewrite every record.
func ingestBody(runID string, records [][]byte) ([]byte, error) {
	var run *string
	if runID != "" {
		run = &runID
	}
	query, queryErr := json.Marshal(ingestQuery)
	id, idErr := json.Marshal(run)
	start := fmt.Appendf(nil, `{"query":%s,"variables":{"run":%s,"records":[`, query, id)
	return slices.Concat(start, bytes.Join(records, []byte(",")), []byte("]}}")), errors.Join(queryErr, idErr)
}

// stopped adds to an error what has been written, and how to undo that.
func (in *ingestion) stopped(err error) error {
	var inDoubt int64
	for _, call := range in.failed {
		// A refused call has written nothing, but one that got no proper answer may have been committed.
		if fault.Is(call.err, fault.Unavailable) || fault.Is(call.err, fault.Internal) {
			inDoubt += int64(len(call.batch.Records))
		}
	}
	if in.totals.Records+inDoubt == 0 {
		return fmt.Errorf("%w\nNothing was written", err)
	}
	state := fmt.Sprintf("Written: %s of %s.", humanize.Comma(in.totals.Records), operation.Plural(in.records, "record"))
	if len(in.failed) > 0 {
		state += fmt.Sprintf(" The batch that failed begins at %s; everything before it is written.", in.failed[0].batch.Start())
	}
	if inDoubt > 0 {
		state += fmt.Sprintf(" Another %s went unconfirmed, and may be written too.", operation.Plural(inDoubt, "record"))
	}
	return reportError{fmt.Errorf("%w\n%s\n%s", err, state, in.undoAdvice()), in.totals}
}

func (in *ingestion) undoAdvice() string {
	if in.totals.RunID == "" {
		return `To undo that, find the runs with "winnow ingest list-runs", and roll each one back`
	}
	if run, _ := aspect.RunID(in.totals.RunID); run == "" { // The id has been checked.
		return "This run id marks edits, which cannot be rolled back"
	}
	return fmt.Sprintf("To undo the whole run: winnow ingest rollback --run-id %q", in.totals.RunID)
}
