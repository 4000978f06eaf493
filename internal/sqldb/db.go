// Package sqldb owns connections, transactions and migrations, and every difference between database engines.
//
// Other packages write each statement once, in the SQL that SQLite and PostgreSQL share. Two habits keep that SQL
// portable and quick. Columns are NOT NULL, with zero or the empty string for "none". A join whose order matters is
// written CROSS JOIN … WHERE with the small side first, which SQLite takes as an order and PostgreSQL as a plain join.
package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/pressly/goose/v3"
)

// Mode says which other writers may run beside a write transaction.
type Mode int

const (
	// Shared transactions may overlap, and keep out of each other's way with Tx.Lock.
	Shared Mode = iota
	// Exclusive transactions run alone, so that nothing changes between a plan and its application.
	Exclusive
)

// engine is what differs between databases.
type engine interface {
	dialect() goose.Dialect
	// ddl translates table definitions, which are written in SQLite's types.
	ddl(text string) string
	// dml adjusts a statement that changes rows.
	dml(text string) string
	// rows renders values, which make rows of the given width, as a query with columns column1, column2 and so on.
	rows(width int, values []any) (query string, args []any)
	// batchValues is how many values one statement should carry; see Batch.Scattered.
	batchValues(scattered bool) int
	enter(tx *Tx, mode Mode)
	committed()
	lock(tx *Tx, keys []string)
	nextIDs(tx *Tx, table string, n int) []int64
	analyze(tx *Tx, table string)
	// inserted is told how many rows a statement has put in a table that is not scratch.
	inserted(tx *Tx, table string, rows int64)
	claim(ctx context.Context, key string) (release func(), err error)
	scrub(ctx context.Context) error
	shrink(ctx context.Context) error
	verify(tx *Tx) []string
	// explain turns a driver's error into a refusal, where the caller can do something about it.
	explain(err error) error
	close() error
}

// DB is an open database with a current schema.
type DB struct {
	engine engine
	writer *sql.DB
	reader *sql.DB
	// spare is for brief work by callers that may hold a connection, and would wait for each other in the same pool.
	spare *sql.DB
	clock func() time.Time
}

// Close waits for running statements and closes every connection.
func (db *DB) Close() error {
	return errors.Join(db.reader.Close(), db.writer.Close(), db.spare.Close(), db.engine.close())
}

// Snapshot begins a transaction that sees one state of the database, blocks no writer, and can write only to its
// scratch tables. It ends with ctx.
func (db *DB) Snapshot(ctx context.Context) (*Tx, error) {
	return db.begin(ctx, db.reader, &sql.TxOptions{Isolation: sql.LevelRepeatableRead})
}

// Read runs fn on a snapshot.
func (db *DB) Read(ctx context.Context, fn func(*Tx) error) error {
	tx, err := db.Snapshot(ctx)
	if err != nil {
		return err
	}
	defer tx.Close()
	return tx.Result(fn(tx))
}

// Write runs fn in a transaction, and commits durably unless fn or any of its statements fails.
func (db *DB) Write(ctx context.Context, mode Mode, fn func(*Tx) error) error {
	tx, err := db.begin(ctx, db.writer, nil)
	if err != nil {
		return err
	}
	defer tx.Close()
	db.engine.enter(tx, mode)
	// Waiting for the lock may have taken a while, and times should follow the order of commits.
	tx.Now = db.clock().UnixMilli()
	if err := tx.Result(fn(tx)); err != nil {
		return err
	}
	defer db.engine.committed()
	return tx.commit()
}

func (db *DB) begin(ctx context.Context, pool *sql.DB, options *sql.TxOptions) (*Tx, error) {
	tx, err := pool.BeginTx(ctx, options)
	if err != nil {
		return nil, db.engine.explain(err)
	}
	return &Tx{Now: db.clock().UnixMilli(), ctx: ctx, tx: tx, engine: db.engine}, nil
}

// Claim waits until no one else, in any server on this database, has the key. It is for work between transactions.
func (db *DB) Claim(ctx context.Context, key string) (release func(), err error) {
	return db.engine.claim(ctx, key)
}

// Scrub removes the copies of deleted rows that the engine's own log still holds, where the engine allows that.
func (db *DB) Scrub(ctx context.Context) error {
	return db.engine.explain(db.engine.scrub(ctx))
}

// Shrink gives the space that deleted rows have left back to the file system, and makes up for a failed Scrub.
func (db *DB) Shrink(ctx context.Context) error {
	return db.engine.explain(db.engine.shrink(ctx))
}

// View is Read for a function that returns a value.
func View[T any](ctx context.Context, db *DB, fn func(*Tx) (T, error)) (T, error) {
	var result T
	err := db.Read(ctx, func(tx *Tx) (err error) {
		result, err = fn(tx)
		return err
	})
	if err != nil {
		return *new(T), err
	}
	return result, nil
}

// Counter returns a function that runs a query for one number, on a snapshot of its own.
func (db *DB) Counter(query string, args ...any) func(context.Context) (int64, error) {
	return func(ctx context.Context) (int64, error) {
		return View(ctx, db, func(tx *Tx) (int64, error) { return tx.Int(query, args...), nil })
	}
}

// Time converts a stored time, which counts milliseconds.
func Time(millis int64) time.Time {
	return time.UnixMilli(millis).UTC()
}

// Optional converts a stored value in which zero means "none".
func Optional[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}
