package sqldb_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"winnow/internal/fault"
	"winnow/internal/sqldb"
	"winnow/internal/testkit/testdb"
)

const addHold = "INSERT INTO hold (urn, catalog, version, reason, actor, created_at) VALUES ($1, '', 0, '', '', 0)"

func write(t *testing.T, db *sqldb.DB, fn func(*sqldb.Tx)) {
	t.Helper()
	if err := db.Write(t.Context(), sqldb.Shared, func(tx *sqldb.Tx) error { fn(tx); return nil }); err != nil {
		t.Fatal(err)
	}
}

func holds(t *testing.T, db *sqldb.DB) int64 {
	t.Helper()
	n, err := db.Counter("SELECT COUNT(*) FROM hold")(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestFirstFailureEndsTheTransaction(t *testing.T) {
	db := testdb.Open(t, new(testdb.Clock))
	err := db.Write(t.Context(), sqldb.Shared, func(tx *sqldb.Tx) error {
		tx.Exec(addHold, "before")
		tx.Exec("SELECT * FROM missing")
		tx.Exec(addHold, "after")
		return fault.New(fault.NotFound, "a wrong conclusion")
	})
	if !fault.Is(err, fault.Internal) || holds(t, db) != 0 {
		t.Fatalf("got %v and %d rows", err, holds(t, db))
	}
}

func TestAStatementInsideAnothersRowsFails(t *testing.T) {
	db := testdb.Open(t, new(testdb.Clock))
	err := db.Write(t.Context(), sqldb.Shared, func(tx *sqldb.Tx) error {
		for range tx.Query("SELECT 1") {
			tx.Exec(addHold, "inside")
		}
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "rows of another") || holds(t, db) != 0 {
		t.Fatalf("got %v and %d rows", err, holds(t, db))
	}
}

func TestInterruptedWriteCommitsNothing(t *testing.T) {
	db := testdb.Open(t, new(testdb.Clock))
	ctx, cancel := context.WithCancel(t.Context())
	err := db.Write(ctx, sqldb.Shared, func(tx *sqldb.Tx) error {
		tx.Exec(addHold, "before")
		time.AfterFunc(10*time.Millisecond, cancel)
		tx.Exec(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)
			UPDATE hold SET version = (SELECT COUNT(*) FROM n)`)
		tx.Exec(addHold, "after")
		return nil
	})
	if err == nil || holds(t, db) != 0 {
		t.Fatalf("got %v and %d rows", err, holds(t, db))
	}
}

func TestSnapshotHasScratchTablesAndBlocksNoWriter(t *testing.T) {
	db := testdb.Open(t, new(testdb.Clock))
	write(t, db, func(tx *sqldb.Tx) { tx.Exec(addHold, "first") })
	for range 2 { // The second round finds that the first one's table has gone.
		before := holds(t, db)
		err := db.Read(t.Context(), func(tx *sqldb.Tx) error {
			tx.Scratch("copied", "(urn TEXT)")
			tx.Exec("INSERT INTO copied SELECT urn FROM hold")
			write(t, db, func(tx *sqldb.Tx) { tx.Exec(addHold, "later") })
			if copied, seen := tx.Int("SELECT COUNT(*) FROM copied"), tx.Int("SELECT COUNT(*) FROM hold"); copied != before || seen != before {
				t.Errorf("copied %d and saw %d, want %d", copied, seen, before)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestSnapshotChangesNothing(t *testing.T) {
	db := testdb.Open(t, new(testdb.Clock))
	_ = db.Read(t.Context(), func(tx *sqldb.Tx) error { tx.Exec(addHold, "x"); return nil })
	if n := holds(t, db); n != 0 {
		t.Fatalf("%d rows", n)
	}
}

func TestBatchAndLookup(t *testing.T) {
	db := testdb.Open(t, new(testdb.Clock))
	write(t, db, func(tx *sqldb.Tx) {
		tx.Scratch("sent", "(n BIGINT PRIMARY KEY, even BOOLEAN, word TEXT, data BLOB)")
		insert := tx.Batch("INSERT INTO sent @rows")
		for n := range int64(3001) {
			insert.Add(n, n%2 == 0, "it's $1", []byte{0, byte(n)})
		}
		insert.Flush()
		var found []int64
		lookup := tx.Lookup("SELECT n, data FROM sent WHERE even AND word = 'it''s $1' AND n IN (@rows)", func(row sqldb.Row) {
			var n int64
			var data []byte
			if row.Scan(&n, &data); slices.Equal(data, []byte{0, byte(n)}) {
				found = append(found, n)
			}
		})
		for _, n := range []int64{0, 1, 3000, 3002} {
			lookup.Add(n)
		}
		lookup.Flush()
		if slices.Sort(found); !slices.Equal(found, []int64{0, 3000}) {
			t.Errorf("found %v", found)
		}
	})
}

func TestIDsAreNeverReused(t *testing.T) {
	db := testdb.Open(t, new(testdb.Clock))
	var ids []int64
	for range 2 {
		write(t, db, func(tx *sqldb.Tx) {
			ids = slices.Concat(ids, tx.NextIDs("hold", 2), tx.NextIDs("hold", 1))
			tx.Exec("INSERT INTO hold VALUES ($1, '', '', 0, '', '', 0)", ids[len(ids)-1])
			tx.Exec("DELETE FROM hold")
		})
	}
	if !slices.Equal(ids, []int64{1, 2, 3, 4, 5, 6}) {
		t.Fatalf("ids %v", ids)
	}
}

func TestClaimWaitsForItsHolder(t *testing.T) {
	db := testdb.Open(t, new(testdb.Clock))
	release, err := db.Claim(t.Context(), "work")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := db.Claim(ctx, "work"); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("second claim: %v", err)
	}
	release()
	if release, err = db.Claim(t.Context(), "work"); err != nil {
		t.Fatal(err)
	}
	release()
}

func TestSQLiteRefusesASecondServerAndANewerFormat(t *testing.T) {
	path := filepath.Join(t.TempDir(), "odd ?#% name.db")
	db, err := sqldb.OpenSQLite(t.Context(), path, time.Now)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := sqldb.OpenSQLite(t.Context(), path, time.Now); err == nil || !strings.Contains(err.Error(), "another winnow") {
		t.Errorf("second server: %v", err)
	}
	write(t, db, func(tx *sqldb.Tx) { tx.Exec("INSERT INTO schema_version (version_id, is_applied) VALUES (9999, TRUE)") })
	if err := db.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := sqldb.OpenSQLite(t.Context(), path, time.Now); err == nil || !strings.Contains(err.Error(), "newer winnow") {
		t.Errorf("newer format: %v", err)
	}
}
