package operation

import (
	"cmp"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Report is any struct that embeds Impact. Its exported fields are kept, as JSON, in the audit log.
type Report interface {
	impact() *Impact
}

// Impact is the part of a report that every operation has.
type Impact struct {
	DryRun       bool      `json:"-"`
	Plan         string    `json:"plan"`
	Irreversible bool      `json:"irreversible"`
	Summary      string    `json:"summary"`
	Blockers     []Blocker `json:"-"`
	// OperationID is zero in a dry run.
	OperationID int64 `json:"-"`

	source source
}

func (i *Impact) impact() *Impact { return i }

// BlockerKind sorts the things that can stand in an operation's way.
type BlockerKind string

// The kinds of blocker.
const (
	BlockerHold             BlockerKind = "HOLD"
	BlockerDependentCatalog BlockerKind = "DEPENDENT_CATALOG"
	BlockerLocationOccupied BlockerKind = "LOCATION_OCCUPIED"
)

// Blocker is something that stands in an operation's way.
type Blocker struct {
	Kind    BlockerKind
	Subject string
	Message string
}

// DataSize measures a set of objects.
type DataSize struct {
	Objects int64 `json:"objects"`
	Bytes   int64 `json:"bytes"`
}

// Add adds another size to this one.
func (d *DataSize) Add(other DataSize) {
	d.Objects += other.Objects
	d.Bytes += other.Bytes
}

// String gives the size for people, such as "3 objects (1.2 MiB)".
func (d DataSize) String() string {
	return Plural(d.Objects, "object") + " (" + humanize.IBytes(uint64(d.Bytes)) + ")"
}

// Count is one line of a breakdown.
type Count struct {
	Name  string `json:"name"`
	Count int64  `json:"count"`
}

// Plural counts a noun for a summary, such as "1 entity" or "1,200 entities".
func Plural(n int64, noun string) string {
	switch stem, found := strings.CutSuffix(noun, "ty"); {
	case n == 1:
	case found:
		noun = stem + "ties"
	default:
		noun += "s"
	}
	return humanize.Comma(n) + " " + noun
}

// Tally lists counted nouns for a summary, such as "2 entities and 6 aspects". It leaves out those that count zero.
func Tally(counts ...Count) string {
	var parts []string
	for _, c := range counts {
		if c.Count != 0 {
			parts = append(parts, Plural(c.Count, c.Name))
		}
	}
	return cmp.Or(english.WordSeries(parts, "and"), "nothing")
}
