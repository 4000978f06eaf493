package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Tx is a transaction, for one goroutine at a time.
//
// Its methods return no errors. The first failure is kept, every later statement does nothing and yields nothing, and
// the failure becomes the transaction's result. Besides sparing a check on every line, this is what makes SQLite safe
// to interrupt: it ends the transaction at that point, and would commit each later statement by itself.
type Tx struct {
	// Now is the transaction's one reading of the clock, in milliseconds.
	Now int64

	ctx    context.Context
	tx     *sql.Tx
	engine engine
	err    error
	// reading is set while the rows of a query are open.
	reading bool
	scratch []string
	lastIDs map[string]int64
}

// Context returns the context that the transaction runs under.
func (tx *Tx) Context() context.Context { return tx.ctx }

// Fail makes err the transaction's result, unless it is nil or something has failed before.
func (tx *Tx) Fail(err error) {
	if tx.err == nil && err != nil {
		tx.err = tx.engine.explain(err)
	}
}

// Err returns the first failure.
func (tx *Tx) Err() error {
	tx.Fail(tx.ctx.Err())
	return tx.err
}

// Result returns the first failure, or else err. The failure comes first because code that ran after it saw no rows,
// and may have drawn a wrong conclusion such as "not found".
func (tx *Tx) Result(err error) error {
	if tx.err != nil {
		return tx.err
	}
	return err
}

// Close discards whatever has not been committed.
func (tx *Tx) Close() {
	_ = tx.tx.Rollback() // A connection that cannot roll back is dropped, which has the same effect.
}

func (tx *Tx) commit() error {
	for _, table := range tx.scratch {
		tx.Exec("DROP TABLE " + table)
	}
	if tx.Err() == nil {
		tx.Fail(tx.tx.Commit())
	}
	return tx.err
}

// ready reports whether a statement may begin.
func (tx *Tx) ready() bool {
	if tx.reading {
		tx.Fail(errors.New("a statement was begun while the rows of another were open"))
	}
	return tx.Err() == nil
}

// Exec runs a statement and returns how many rows it changed.
func (tx *Tx) Exec(query string, args ...any) int64 {
	if !tx.ready() {
		return 0
	}
	result, err := tx.tx.ExecContext(tx.ctx, tx.engine.dml(query), args...)
	if err != nil {
		tx.Fail(err)
		return 0
	}
	n, err := result.RowsAffected()
	tx.Fail(err)
	if rest, ok := strings.CutPrefix(query, "INSERT INTO "); ok {
		if table, _, _ := strings.Cut(rest, " "); !slices.Contains(tx.scratch, table) {
			tx.engine.inserted(tx, table, n)
		}
	}
	return n
}

// Row is one row of a result.
type Row struct {
	tx   *Tx
	rows *sql.Rows
}

// Scan copies the row's columns into dest.
func (r Row) Scan(dest ...any) {
	r.tx.Fail(r.rows.Scan(dest...))
}

// Width returns the number of columns.
func (r Row) Width() int {
	columns, err := r.rows.Columns()
	r.tx.Fail(err)
	return len(columns)
}

// Query yields a query's rows. The loop's body must not run other statements: a connection does one thing at a time.
func (tx *Tx) Query(query string, args ...any) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		if !tx.ready() {
			return
		}
		rows, err := tx.tx.QueryContext(tx.ctx, query, args...)
		if err != nil {
			tx.Fail(err)
			return
		}
		tx.reading = true
		defer func() {
			tx.reading = false
			tx.Fail(errors.Join(rows.Close(), rows.Err()))
		}()
		for tx.err == nil && rows.Next() {
			if !yield(Row{tx, rows}) {
				return
			}
		}
	}
}

// First scans the first of the rows into dest, and reports whether there was one.
func First(rows iter.Seq[Row], dest ...any) bool {
	for row := range rows {
		row.Scan(dest...)
		return row.tx.err == nil
	}
	return false
}

// Collect reads every row into a new value, whose fields says where the columns go.
func Collect[T any](rows iter.Seq[Row], fields func(*T) []any) []*T {
	all := []*T{}
	for row := range rows {
		value := new(T)
		row.Scan(fields(value)...)
		all = append(all, value)
	}
	return all
}

// Column reads rows of one column.
func Column[T any](rows iter.Seq[Row]) []T {
	all := []T{}
	for row := range rows {
		var value T
		row.Scan(&value)
		all = append(all, value)
	}
	return all
}

// Int runs a query for one number. No row and NULL both give zero.
func (tx *Tx) Int(query string, args ...any) int64 {
	var n sql.NullInt64
	First(tx.Query(query, args...), &n)
	return n.Int64
}

// Exists reports whether a query has any row.
func (tx *Tx) Exists(query string, args ...any) bool {
	var found bool
	First(tx.Query("SELECT EXISTS ("+query+")", args...), &found)
	return found
}

// Scratch creates a table that lasts as long as the transaction. A snapshot may write to it, and it spills to disk,
// so a dry run can work on any number of targets. definition is what follows the name in CREATE TABLE.
func (tx *Tx) Scratch(table, definition string) {
	tx.Exec("CREATE TEMPORARY TABLE " + table + " " + tx.engine.ddl(definition))
	tx.scratch = append(tx.scratch, table)
}

// Analyze tells the engine's planner that a scratch table has been filled.
func (tx *Tx) Analyze(table string) {
	tx.engine.analyze(tx, table)
}

// Lock makes other Shared transactions that lock one of the same keys wait for this one. Call it once, and first.
func (tx *Tx) Lock(keys ...string) {
	tx.engine.lock(tx, keys)
}

// NextIDs reserves n ids, in rising order, in a table whose key is INTEGER PRIMARY KEY AUTOINCREMENT. An id that has
// been committed is never given out again.
func (tx *Tx) NextIDs(table string, n int) []int64 {
	ids := make([]int64, n)
	if n > 0 {
		copy(ids, tx.engine.nextIDs(tx, table, n))
	}
	return ids
}

// Verify runs the engine's own check of its files, and returns what is wrong.
func (tx *Tx) Verify() []string {
	return tx.engine.verify(tx)
}

// Args collects the arguments of a statement that is put together from parts.
type Args []any

// Add appends an argument and returns its placeholder.
func (a *Args) Add(value any) string {
	*a = append(*a, value)
	return "$" + strconv.Itoa(len(*a))
}
