package testdb

import (
	"errors"
	"fmt"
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
	for ask[int](t, url, "SELECT COUNT(*) FROM pg_stat_activity WHERE application_name = current_schema()") > 1 {
		time.Sleep(10 * time.Millisecond)
	}
	return ask[map[string]int64](t, url, `SELECT json_object_agg(name, count) FROM (
		SELECT schemaname, indexrelname, idx_tup_read - 3 * idx_scan FROM pg_stat_user_indexes UNION ALL
		SELECT schemaname, relname, seq_tup_read FROM pg_stat_user_tables) counts (schema, name, count)
		WHERE schema = current_schema()`)
}

// SampledColumns names the columns of a schema whose statistics hold a text, as it is or as bytes.
func SampledColumns(t testing.TB, url, text string) []string {
	t.Helper()
	return ask[[]string](t, url, `SELECT array_agg(tablename || '.' || attname ORDER BY tablename, attname) FROM pg_stats s
		WHERE schemaname = current_schema() AND s::TEXT ~ $1`, fmt.Sprintf("%s|%[1]x", text))
}

func ask[T any](t testing.TB, url, query string, args ...any) (answer T) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	if err == nil {
		err = errors.Join(conn.QueryRow(t.Context(), query, args...).Scan(&answer), conn.Close(t.Context()))
	}
	if err != nil {
		t.Fatal(err)
	}
	return answer
}
