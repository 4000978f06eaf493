package sqldb

import (
	"fmt"
	"strings"
)

// batchBytes bounds the memory that a batch of large values holds on to.
const batchBytes = 4 << 20

// Batch runs one statement over many rows from Go, with far fewer calls than rows.
type Batch struct {
	tx        *Tx
	statement string
	scan      func(Row)
	width     int
	values    []any
	bytes     int
	before    *Batch
	scattered bool
	// stage, if set, is called with the first row, and returns the statement to run in place of the given one.
	stage func(row []any) string
}

// Batch prepares a statement in which @rows stands for a query that gives the added rows, with the columns column1,
// column2 and so on. The statement has no other arguments. For example:
//
//	INSERT INTO t (a, b) @rows
//	DELETE FROM t WHERE id IN (@rows)
//
// Rows are sent as they accumulate, and the last ones by Flush. In an upsert no two rows may have the same key.
func (tx *Tx) Batch(statement string) *Batch {
	return &Batch{tx: tx, statement: statement}
}

// Lookup is Batch for a query: scan is called for each row of the results.
func (tx *Tx) Lookup(query string, scan func(Row)) *Batch {
	return &Batch{tx: tx, statement: query, scan: scan}
}

// Stage is Batch for a statement that must wait: the rows collect in a scratch table, until run is called.
func (tx *Tx) Stage(statement string) (batch *Batch, run func()) {
	var table string
	batch = &Batch{tx: tx, stage: func(row []any) string {
		table = fmt.Sprint("staged_", len(tx.scratch))
		columns := make([]string, len(row))
		for i, value := range row {
			columns[i] = fmt.Sprintf("column%d %s", i+1, columnType(value))
		}
		tx.Scratch(table, "("+strings.Join(columns, ", ")+")")
		return "INSERT INTO " + table + " @rows"
	}}
	return batch, func() {
		if batch.Flush(); table != "" {
			tx.Analyze(table)
			// Without a WHERE, SQLite would read a following ON CONFLICT as the condition of a join.
			tx.Exec(strings.Replace(statement, "@rows", "SELECT * FROM "+table+" WHERE TRUE", 1))
		}
	}
}

func columnType(value any) string {
	switch value.(type) {
	case int64:
		return "BIGINT"
	case bool:
		return "BOOLEAN"
	case string:
		return "TEXT"
	case []byte:
		return "BLOB"
	}
	panic(fmt.Sprintf("a batch cannot hold a %T", value))
}

// After makes sure that each row is sent after the rows that other had been given by then. It returns b.
func (b *Batch) After(other *Batch) *Batch {
	if b != nil {
		b.before = other
	}
	return b
}

// Scattered says that each row gives its own id, and changes pages of several indexes that no other row does. Such rows
// are quicker one by one on SQLite. It makes no difference to staged rows, and returns b.
func (b *Batch) Scattered() *Batch {
	if b != nil {
		b.scattered = b.stage == nil
	}
	return b
}

// Add adds a row. Each column holds int64, bool, string or []byte, the same in every row, and never nil.
// A nil Batch discards its rows.
func (b *Batch) Add(row ...any) {
	if b == nil {
		return
	}
	if b.stage != nil {
		b.statement, b.stage = b.stage(row), nil
	}
	b.width = len(row)
	b.values = append(b.values, row...)
	for _, value := range row {
		if data, ok := value.([]byte); ok {
			b.bytes += len(data)
		}
	}
	if len(b.values) >= b.tx.engine.batchValues(b.scattered) || b.bytes >= batchBytes {
		b.Flush()
	}
}

// Flush sends the rows that are still waiting.
func (b *Batch) Flush() {
	if b == nil {
		return
	}
	b.before.Flush()
	tx, values := b.tx, b.values
	defer clear(values)
	b.values, b.bytes = values[:0], 0
	if len(values) == 0 || tx.Err() != nil {
		return
	}
	source, args := tx.engine.rows(b.width, values)
	statement := strings.Replace(b.statement, "@rows", source, 1)
	if b.scan == nil {
		tx.Exec(statement, args...)
		return
	}
	for row := range tx.Query(statement, args...) {
		b.scan(row)
	}
}
