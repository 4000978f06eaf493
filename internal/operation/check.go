package operation

import (
	"fmt"

	"winnow/internal/sqldb"
)

// maxProblems keeps the answer readable when the damage is wide.
const maxProblems = 200

// Findings collects what an integrity check has found wrong.
type Findings struct {
	problems []string
	total    int64
}

// Add records one problem.
func (f *Findings) Add(format string, args ...any) {
	if f.total++; f.total <= maxProblems {
		f.problems = append(f.problems, fmt.Sprintf(format, args...))
	}
}

// AddEach records a problem for each row of a query, whose one column fills the %s in format.
func (f *Findings) AddEach(tx *sqldb.Tx, format, query string, args ...any) {
	for row := range tx.Query(query, args...) {
		var subject string
		row.Scan(&subject)
		f.Add(format, subject)
	}
}

// OK reports whether nothing was found.
func (f *Findings) OK() bool { return f.total == 0 }

// Problems returns one line for each problem, or for the first of very many.
func (f *Findings) Problems() []string {
	if more := f.total - maxProblems; more > 0 {
		return append(f.problems[:maxProblems:maxProblems], "and "+Plural(more, "more problem"))
	}
	return f.problems
}

// Check looks for damage in the database's files, the audit log and the queue.
func Check(tx *sqldb.Tx, f *Findings) {
	for _, problem := range tx.Verify() {
		f.Add("%s", problem)
	}
	f.AddEach(tx, "operation %s has a report but no audit record",
		"SELECT DISTINCT operation FROM report_item WHERE NOT EXISTS (SELECT 1 FROM operation o WHERE o.id = report_item.operation)")
	f.AddEach(tx, "operation %s has queued objects but no audit record",
		`SELECT DISTINCT operation FROM job
		WHERE operation <> 0 AND NOT EXISTS (SELECT 1 FROM operation o WHERE o.id = job.operation)`)
	// Other failures show on their operation; these would show nowhere.
	f.AddEach(tx, "an unused blob could not be erased: %s", "SELECT error FROM job WHERE operation = 0 AND error <> ''")
}
