// Package testdb gives tests a real, empty database and a clock that they can move.
package testdb

import (
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"winnow/internal/sqldb"
)

// Day is the unit of lifecycle policies.
const Day = 24 * time.Hour

// Clock stands still until it is advanced. The zero value is ready to use.
type Clock struct {
	elapsed atomic.Int64
}

// Now returns the clock's time.
func (c *Clock) Now() time.Time {
	return time.Date(2027, time.March, 1, 12, 0, 0, 0, time.UTC).Add(time.Duration(c.elapsed.Load()))
}

// Advance moves the clock forward.
func (c *Clock) Advance(d time.Duration) { c.elapsed.Add(int64(d)) }

// Open returns a new database on the engine that the tests are running on. It is closed when the test ends.
func Open(t testing.TB, clock *Clock) *sqldb.DB {
	t.Helper()
	open, where := sqldb.OpenPostgres, URL(t)
	if where == "" {
		open, where = sqldb.OpenSQLite, filepath.Join(t.TempDir(), "winnow.db")
	}
	db, err := open(t.Context(), where, clock.Now)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	})
	return db
}
