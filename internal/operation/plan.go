package operation

import (
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash"
	"strconv"

	"winnow/internal/fault"
	"winnow/internal/sqldb"
)

// Plan collects what an operation would do, within the transaction that it reads from.
type Plan struct {
	*sqldb.Tx
	// Operation is the id that the audit record will have. It is zero in a dry run.
	Operation int64

	runner *Runner
	impact *Impact
	digest hash.Hash
	// members is the sum of the hashes that CoverMember has made.
	members [2]uint64
	steps   []func()
	// field and line are buffers for the digest.
	field, line []byte
}

func (x *execution) makePlan(tx *sqldb.Tx, id int64) (*Plan, error) {
	p := &Plan{Tx: tx, Operation: id, runner: x.runner, impact: x.report.impact(), digest: sha256.New()}
	if id == 0 {
		tx.Scratch(previewTable, previewColumns)
	}
	p.Cover(x.Kind, string(x.input))
	err := x.plan(p)
	p.Cover(p.members[0], p.members[1])
	p.impact.Plan = hex.EncodeToString(p.digest.Sum(nil)[:16])
	return p, tx.Result(err)
}

// Cover adds strings, numbers and booleans to the digest: if they differ next time, the plan has changed.
func (p *Plan) Cover(values ...any) {
	p.digest.Write(p.encode(values))
}

// CoverMember is Cover for one member of a set, whose order does not count.
func (p *Plan) CoverMember(values ...any) {
	sum := sha256.Sum256(p.encode(values))
	for i := range p.members {
		p.members[i] += binary.LittleEndian.Uint64(sum[8*i:])
	}
}

func (p *Plan) encode(values []any) []byte {
	p.line = p.line[:0]
	for _, value := range values {
		switch v := value.(type) { // These are covered for each entity, where fmt would take a twentieth of a dry run.
		case string:
			p.field = append(p.field[:0], v...)
		case int64:
			p.field = strconv.AppendInt(p.field[:0], v, 10)
		case bool:
			p.field = strconv.AppendBool(p.field[:0], v)
		default:
			p.field = fmt.Append(p.field[:0], v)
		}
		p.line = appendField(p.line, p.field)
	}
	return p.line
}

// CoverRows adds the rows of a query to the digest. They must come in a fixed order.
func (p *Plan) CoverRows(query string, args ...any) {
	var fields []sql.RawBytes
	var dest []any
	rows := 0
	for row := range p.Query(query, args...) {
		if rows++; rows == 1 {
			fields = make([]sql.RawBytes, row.Width())
			for i := range fields {
				dest = append(dest, &fields[i])
			}
		}
		row.Scan(dest...)
		p.line = p.line[:0]
		for _, field := range fields {
			p.line = appendField(p.line, field)
		}
		p.digest.Write(p.line)
	}
	p.Cover(rows)
}

// appendField puts the length first, so that no two sequences of fields give the same bytes.
func appendField(line, field []byte) []byte {
	return append(binary.AppendUvarint(line, uint64(len(field))), field...)
}

// Say adds a sentence to the summary. It is in the present tense, which suits the dry run and the record alike.
func (p *Plan) Say(format string, args ...any) {
	if p.impact.Summary != "" {
		p.impact.Summary += " "
	}
	p.impact.Summary += fmt.Sprintf(format, args...)
}

// SayCount adds a sentence whose %s is a counted noun, unless the count is zero.
func (p *Plan) SayCount(format string, n int64, noun string) {
	if n != 0 {
		p.Say(format, Plural(n, noun))
	}
}

// Destroys marks the operation as irreversible if the condition holds.
func (p *Plan) Destroys(condition bool) {
	p.impact.Irreversible = p.impact.Irreversible || condition
}

// Block records something that stands in the operation's way.
func (p *Plan) Block(kind BlockerKind, subject, format string, args ...any) {
	blocker := Blocker{Kind: kind, Subject: subject, Message: fmt.Sprintf(format, args...)}
	p.impact.Blockers = append(p.impact.Blockers, blocker)
}

// OnApply adds a step that makes the change. The steps run in order, in a real call that has been confirmed.
func (p *Plan) OnApply(step func()) {
	p.steps = append(p.steps, step)
}

// Stage adds a step that runs a statement over rows that the planner works out in Go; see sqldb.Tx.Batch.
// A dry run has no use for the rows, and gets a batch that discards them.
func (p *Plan) Stage(statement string) *sqldb.Batch {
	if p.Operation == 0 {
		return nil
	}
	batch, run := p.Tx.Stage(statement)
	p.OnApply(run)
	return batch
}

func blocked(blockers []Blocker) error {
	message := blockers[0].Message
	if more := len(blockers) - 1; more > 0 {
		message += fmt.Sprintf(" (a dry run lists %d more)", more)
	}
	return fault.New(fault.Blocked, "%s", message)
}
