package sqldb

import "sync"

// Statements are written to go from the small side of a join through an index. This file keeps PostgreSQL's planner to
// that when its statistics suggest otherwise. They lag behind a large call, and a plan that trusted them could read a
// whole table for each row of another.

const (
	// Without hashed aggregates, the members of an IN are sorted, so that their rows are visited in the index's order.
	plannerSettings = `SET join_collapse_limit = 1; SET plan_cache_mode = force_custom_plan; SET enable_hashagg = off;
		SET enable_hashjoin = off; SET enable_mergejoin = off; SET enable_material = off; SET enable_memoize = off;
		SET seq_page_cost = 20; SET random_page_cost = 1; SET jit = off; SET max_parallel_workers_per_gather = 0`

	// fewRows is the size below which the planner may prefer reading a table again and again to using its index.
	fewRows = 1000
	// lookEvery is how many rows a table may gain before its statistics are looked at.
	lookEvery = 200
)

func (*postgresEngine) analyze(tx *Tx, table string) { tx.Exec("ANALYZE " + table) }

// inserted renews the statistics of a table that is filling up, if they say that it is nearly empty. The planner would
// go on believing that, however many rows there were. A table that someone else is analysing is left to them.
func (e *postgresEngine) inserted(tx *Tx, table string, rows int64) {
	if e.growth.due(table, rows) && tx.Exists(`SELECT 1 FROM pg_class
		WHERE oid = to_regclass($1) AND relpersistence = 'p' AND relpages > 0 AND reltuples BETWEEN 0 AND $2`, table, fewRows) {
		tx.Exec("ANALYZE (SKIP_LOCKED) " + table)
	}
}

// growth counts the rows that this server has put in each table. The zero value is ready to use.
type growth struct {
	mutex sync.Mutex
	rows  map[string]int64
}

// due adds rows to a table's count, and reports whether that has reached lookEvery, in which case it starts again.
func (g *growth) due(table string, rows int64) bool {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.rows == nil {
		g.rows = map[string]int64{}
	}
	if g.rows[table] += rows; g.rows[table] < lookEvery {
		return false
	}
	delete(g.rows, table)
	return true
}
