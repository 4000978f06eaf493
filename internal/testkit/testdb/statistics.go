package testdb

import (
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// FreezeStatistics has PostgreSQL analyse the tables of a schema now, and never again.
func FreezeStatistics(t testing.TB, url string) {
	t.Helper()
	administer(t, url, `DO $$ DECLARE name regclass; BEGIN
		FOR name IN SELECT relid FROM pg_stat_user_tables WHERE schemaname = current_schema() LOOP
			EXECUTE format('ALTER TABLE %1$s SET (autovacuum_enabled = off); ANALYZE %1$s', name);
		END LOOP; END $$`)
}

// RowsRead returns how many rows PostgreSQL has read from each table and index of a schema, beyond a few for each lookup.
// Every other connection must have been closed, which is when its counts are sure to be handed in.
func RowsRead(t testing.TB, url string) map[string]int64 {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	conn, err := pgx.Connect(t.Context(), url)
	must(err)
	defer conn.Close(t.Context())
	for connections := 0; connections != 1; time.Sleep(10 * time.Millisecond) {
		must(conn.QueryRow(t.Context(), "SELECT COUNT(*) FROM pg_stat_activity WHERE application_name = current_schema()").Scan(&connections))
	}
	var counts map[string]int64
	must(conn.QueryRow(t.Context(), `SELECT json_object_agg(name, count) FROM (
		SELECT schemaname, indexrelname, idx_tup_read - 3 * idx_scan FROM pg_stat_user_indexes UNION ALL
		SELECT schemaname, relname, seq_tup_read FROM pg_stat_user_tables) counts (schema, name, count)
		WHERE schema = current_schema()`).Scan(&counts))
	return counts
}
