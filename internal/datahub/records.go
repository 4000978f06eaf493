// Package datahub reads the records of DataHub's metadata files and requests: snapshots, change proposals and
// usage aggregations. It turns them into checked, normalised writes.
package datahub

import (
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"github.com/sourcegraph/conc"
	"github.com/tidwall/gjson"

	"winnow/internal/aspect"
	"winnow/internal/fault"
	"winnow/internal/urn"
)

const (
	// minShare is the fewest bytes that are worth a goroutine.
	minShare = 32 << 10
	// maxWrites bounds the aspects of one call. Each takes about a kilobyte of memory, however short its text.
	maxWrites = 200_000
)

// ParseRecords returns the writes of a call's records, in order. If runID is not empty, it takes the place of each
// record's own. The error is that of the first bad record, and names its position, its URN and the cause.
func ParseRecords(records [][]byte, runID string) ([]aspect.Write, error) {
	if runID != "" {
		if _, err := aspect.RunID(runID); err != nil {
			return nil, err
		}
	}
	var total atomic.Int64
	size := 0
	for _, record := range records {
		size += len(record)
	}
	shares := min(runtime.GOMAXPROCS(0), len(records), size/minShare)
	if shares <= 1 {
		return parseFrom(0, records, runID, &total)
	}
	writes, errs := make([][]aspect.Write, shares), make([]error, shares)
	var group conc.WaitGroup
	for i := range shares {
		start, end := i*len(records)/shares, (i+1)*len(records)/shares
		group.Go(func() { writes[i], errs[i] = parseFrom(start, records[start:end], runID, &total) })
	}
	group.Wait()
	for _, err := range errs {
		if err != nil {
			return nil, err
		}
	}
	return slices.Concat(writes...), nil
}

// ParseRecord is ParseRecords for the one record at the given position of a call. The writes share no memory with it.
func ParseRecord(position int, record []byte, runID string) ([]aspect.Write, error) {
	return parseFrom(position, [][]byte{record}, runID, new(atomic.Int64))
}

// parseFrom parses one share of a call's records. total counts the writes of all the shares.
func parseFrom(first int, records [][]byte, runID string, total *atomic.Int64) ([]aspect.Write, error) {
	writes := make([]aspect.Write, 0, min(len(records), maxWrites))
	for i, raw := range records {
		start := len(writes)
		var err error
		if writes, err = appendRecord(writes, raw, runID); err != nil {
			where := aspect.Write{Record: first + i, URN: urn.URN{Text: ClaimedURN(raw)}}.Where()
			return nil, fault.At(err, "%s", where)
		}
		if total.Add(int64(len(writes)-start)) > maxWrites {
			return nil, tooManyWrites()
		}
		for j := start; j < len(writes); j++ {
			writes[j].Record = first + i
		}
	}
	return writes, nil
}

func tooManyWrites() error {
	return fault.New(fault.LimitExceeded, "the call has more than %d aspects; send it in several calls", maxWrites)
}

// record has the members of every kind of record, so that one pass reads any of them.
type record struct {
	proposal
	usage
	Snapshot       map[string]*snapshot `json:"proposedSnapshot"`
	SystemMetadata struct {
		RunID string `json:"runId"`
	} `json:"systemMetadata"`
}

func appendRecord(writes []aspect.Write, raw []byte, runID string) ([]aspect.Write, error) {
	if err := checkWidth(raw); err != nil {
		return nil, err
	}
	var r record
	if err := decode(raw, &r); err != nil {
		return nil, err
	}
	run, err := r.run(runID)
	if err != nil {
		return nil, err
	}
	var w aspect.Write
	switch {
	case r.Snapshot != nil:
		return appendSnapshot(writes, r.Snapshot, run)
	case r.Aspect != nil || r.AspectName != "" || r.EntityURN != "":
		w, err = r.proposal.write()
	case r.Bucket != nil:
		w, err = r.usage.write()
	default:
		err = fault.Invalid("a record needs one of proposedSnapshot, aspect and bucket")
	}
	w.Run = run
	return append(writes, w), err
}

func (r *record) run(override string) (string, error) {
	switch {
	case override != "":
		return aspect.RunID(override)
	case r.SystemMetadata.RunID != "":
		return aspect.RunID(r.SystemMetadata.RunID)
	}
	return "", nil
}

// ClaimedURN finds the URN that a record says it is about, even if the record cannot be decoded.
func ClaimedURN(raw []byte) string {
	for _, path := range []string{"proposedSnapshot.*.urn", "entityUrn", "resource"} {
		if text := gjson.GetBytes(raw, path).Str; text != "" {
			return text
		}
	}
	return ""
}

func decode(raw []byte, into any) error {
	if err := json.Unmarshal(raw, into); err != nil {
		return describe(err)
	}
	return nil
}
