package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"winnow/internal/fault"
)

const (
	// sqliteWriter commits durably, and overwrites what it deletes. A cache takes about twice its stated size. This one
	// holds the pages that 1,000 new entities change among a million; those that spill early are written three times.
	sqliteWriter = "_txlock=immediate&_busy_timeout=5000&_synchronous=FULL&_pragma=secure_delete(1)" +
		"&_pragma=cache_size(-49152)&_pragma=temp.cache_size(-8192)&_pragma=wal_autocheckpoint(0)"
	// sqliteReader uses mode=ro where query_only would also forbid scratch tables.
	sqliteReader = "mode=ro&_busy_timeout=5000&_pragma=cache_size(-4096)&_pragma=temp.cache_size(-8192)"

	sqliteReaders = 8
)

// ErrInUse is matched by the error of OpenSQLite if another process has the file.
var ErrInUse = errors.New("another winnow server is using")

// sqliteEngine has one writing connection, so its transactions need no locks of their own.
type sqliteEngine struct {
	*sqliteLog
	owner  *flock.Flock
	claims claims
}

// OpenSQLite opens or creates the database file at path, for this process alone.
func OpenSQLite(ctx context.Context, path string, clock func() time.Time) (*DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := registerWipingVFS(); err != nil {
		return nil, err
	}
	_, _ = sqlite.Fdatasync(true) // As durable as fsync, and quicker. Some systems have only fsync.
	owner := flock.New(path + ".lock")
	if ok, err := owner.TryLock(); err != nil {
		return nil, fmt.Errorf("lock the database %s: %w", path, err)
	} else if !ok {
		return nil, fmt.Errorf("%w %s: stop it, or give this one its own data folder", ErrInUse, path)
	}
	writer, reader := sqlitePool(path, sqliteWriter, 1), sqlitePool(path, sqliteReader, sqliteReaders)
	engine := &sqliteEngine{sqliteLog: newSQLiteLog(path, writer, reader, sqlitePool(path, sqliteWriter, 1)), owner: owner}
	db := &DB{engine: engine, writer: writer, reader: reader, spare: sqlitePool(path, sqliteWriter, 1), clock: clock}
	if err = formatFile(ctx, writer); err == nil {
		err = db.migrate(ctx)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open the database %s: %w", path, err), db.Close())
	}
	return db, nil
}

// formatFile sets what the file itself remembers. The driver's parameters would apply these in the wrong order.
func formatFile(ctx context.Context, writer *sql.DB) error {
	var autoVacuum int
	if err := writer.QueryRowContext(ctx, "PRAGMA auto_vacuum").Scan(&autoVacuum); err != nil {
		return err
	}
	settings := "PRAGMA journal_mode = WAL"
	// Setting it again would be a write, which would keep a server from starting on a full disk.
	if autoVacuum == 0 {
		settings = fmt.Sprintf("PRAGMA page_size = %d; PRAGMA auto_vacuum = INCREMENTAL; %s", pageSize, settings)
	}
	_, err := writer.ExecContext(ctx, settings)
	return err
}

func sqlitePool(path, settings string, size int) *sql.DB {
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: settings}
	name.RawQuery += fmt.Sprintf("&vfs=%s&_pragma=max_page_count(%d)", wipingVFS, maxPages)
	connector, err := sqlite.NewConnector(name.String())
	if err != nil {
		panic(err) // It checks only the settings, which are constants.
	}
	pool := sql.OpenDB(cachingConnector{connector})
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	return pool
}

func (*sqliteEngine) dialect() goose.Dialect { return goose.DialectSQLite3 }

// A statement that might have to be undone by itself makes SQLite copy each page that it touches to a journal, which
// costs a quarter of an ingestion. Here any failure ends the whole transaction, so statements are marked OR FAIL. That
// does not reach the update in an upsert, which can fail only on NOT NULL: those constraints are left to PostgreSQL.
// An insert that gives its own ids gets a journal all the same, unless it has one row. So scattered rows go singly.

func (*sqliteEngine) ddl(text string) string { return strings.ReplaceAll(text, " NOT NULL", "") }

func (*sqliteEngine) dml(text string) string {
	if verb, rest, _ := strings.Cut(text, " "); verb == "INSERT" || verb == "UPDATE" {
		return verb + " OR FAIL " + rest
	}
	return text
}

func (*sqliteEngine) rows(width int, values []any) (string, []any) {
	row := ",(?" + strings.Repeat(",?", width-1) + ")"
	return "VALUES " + strings.Repeat(row, len(values)/width)[1:], values
}

func (*sqliteEngine) batchValues(scattered bool) int {
	if scattered {
		return 1
	}
	return 250
}

func (*sqliteEngine) enter(*Tx, Mode)             {}
func (*sqliteEngine) lock(*Tx, []string)          {}
func (*sqliteEngine) analyze(*Tx, string)         {}
func (*sqliteEngine) inserted(*Tx, string, int64) {}

func (*sqliteEngine) nextIDs(tx *Tx, table string, n int) []int64 {
	// SQLite's own counter moves only when a row is inserted, so the transaction remembers what it has given out.
	last := max(tx.lastIDs[table], tx.Int("SELECT seq FROM sqlite_sequence WHERE name = $1", table))
	ids := make([]int64, n)
	for i := range ids {
		last++
		ids[i] = last
	}
	if tx.lastIDs == nil {
		tx.lastIDs = map[string]int64{}
	}
	tx.lastIDs[table] = last
	return ids
}

func (e *sqliteEngine) claim(ctx context.Context, key string) (func(), error) {
	return e.claims.take(ctx, key)
}

func (*sqliteEngine) verify(tx *Tx) []string {
	var problems []string
	for _, line := range Column[string](tx.Query("PRAGMA main.integrity_check")) {
		if line != "ok" {
			problems = append(problems, "the database file is damaged: "+line)
		}
	}
	return problems
}

func (*sqliteEngine) explain(err error) error {
	cause, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	switch cause.Code() & 0xff {
	case sqlite3.SQLITE_FULL:
		return fault.Wrap(err, fault.Unavailable, "the database's disk is full, or its file has reached 128 GiB; free some space and try again")
	case sqlite3.SQLITE_IOERR, sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CANTOPEN:
		return fault.Wrap(err, fault.Unavailable, "the database file cannot be used just now; try again")
	}
	return err
}

func (e *sqliteEngine) close() error { return errors.Join(e.sqliteLog.close(), e.owner.Unlock()) }
