package lifecycle

import (
	"path/filepath"
	"strings"
	"testing"

	"winnow/internal/sqldb"
	"winnow/internal/testkit/testdb"
)

// SQLite has no statistics here, so it plans for an empty table as for a full one.
func TestTheJanitorReadsNoStoresWholeTrash(t *testing.T) {
	db, err := sqldb.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "winnow.db"), new(testdb.Clock).Now)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	err = db.Read(t.Context(), func(tx *sqldb.Tx) error {
		for query, args := range map[string][]any{allMisplaced: {"lake"}, exposedTrash: {"lake"}, dueTrash: {"lake", 1, 1}} {
			for row := range tx.Query("EXPLAIN QUERY PLAN "+query, args...) {
				var step string
				row.Scan(new(int), new(int), new(int), &step)
				if strings.HasPrefix(step, "SCAN d") || strings.HasSuffix(step, "(store=?)") {
					t.Errorf("%s in %s", step, query)
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
