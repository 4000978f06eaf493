package entity

import (
	"iter"
	"slices"
	"strconv"

	"winnow/internal/sqldb"
)

const (
	// chunkCommits is about how many commits are in memory at once during a pass over many records.
	chunkCommits = 1024
	// smallBundle is the stored size up to which a bundle is fetched before it is needed.
	smallBundle = 8 << 10
)

// withWholeLogs returns a source for chunks, from a table or a subquery with the column id.
func withWholeLogs(table string) string {
	return "SELECT id, 0 AS low, 9223372036854775807 AS high FROM " + table
}

// chunks yields entities in order of id, some at a time. The query source gives the column id, and as low and high the
// ends of the stretch of each log to read. damage may be nil. The loop's body may run statements.
func chunks(tx *sqldb.Tx, source string, damage func(error)) iter.Seq[[]*record] {
	rest := " FROM (" + source + ") source WHERE id > $1"
	return func(yield func([]*record) bool) {
		for after, size := int64(0), 16; ; {
			last := tx.Int("SELECT MAX(id) FROM (SELECT id"+rest+" ORDER BY id LIMIT $2) chunk", after, size)
			if last == 0 {
				return
			}
			chunk, commits := loadRecords(tx, "SELECT *"+rest+" AND id <= $2", damage, after, last), 1
			for _, r := range chunk {
				commits += len(r.log)
			}
			if len(chunk) > 0 && !yield(chunk) {
				return
			}
			// The next chunk has the size that would have suited this one.
			after, size = last, min(2*size, 1+size*chunkCommits/commits, chunkCommits/2)
		}
	}
}

// records is chunks, one entity at a time. If most of a chunk's had their bundles opened, those of the next are fetched.
func records(tx *sqldb.Tx, source string) iter.Seq[*record] {
	return func(yield func(*record) bool) {
		withBundles := false
		for chunk := range chunks(tx, source, nil) {
			if withBundles {
				fetchBundles(tx, chunk)
			}
			opened := 0
			for i, r := range chunk {
				if tx.Err() != nil || !yield(r) {
					return
				}
				opened += min(len(r.bundles), 1)
				chunk[i] = nil // It may have read large bundles.
			}
			withBundles = 2*opened > len(chunk)
		}
	}
}

// loadRecords loads all that a source gives.
func loadRecords(tx *sqldb.Tx, source string, damage func(error), args ...any) []*record {
	var all []*record
	byID := map[int64]*record{}
	for row := range tx.Query("SELECT "+recordColumns+`, k.low > 1, EXISTS (SELECT 1 FROM log WHERE log.entity = k.id AND log.seq > k.high)
		FROM (`+source+") k CROSS JOIN entity e CROSS JOIN head h WHERE e.id = k.id AND h.entity = k.id ORDER BY k.id", args...) {
		r := &record{tx: tx, damage: damage}
		r.scan(row, &r.older, &r.newer)
		all, byID[r.id] = append(all, r), r
	}
	var id int64
	var c commit
	var data string
	fields := []any{&id, &c.seq, &c.run, &c.at, &c.operation, &data}
	for row := range tx.Query("SELECT l.entity, l.seq, l.run, l.at, l.operation, l.writes FROM ("+source+`) k
		CROSS JOIN log l WHERE l.entity = k.id AND l.seq >= k.low AND l.seq <= k.high ORDER BY k.id, l.seq`, args...) {
		if row.Scan(fields...); byID[id] != nil {
			r := byID[id]
			var err error
			c.writes, err = decodeWrites(data)
			r.fail(err)
			r.log = append(r.log, c)
		}
	}
	return all
}

// fetchBundles loads the first few small bundles that each log points to, which spares most of them a statement.
func fetchBundles(tx *sqldb.Tx, all []*record) {
	const few = 4
	fetched := make(map[int64]map[int64][]byte, len(all))
	lookup := tx.Lookup(`SELECT b.entity, b.number, b.data FROM (@rows) k CROSS JOIN bundle b
		WHERE b.entity = k.column1 AND b.number = k.column2 AND LENGTH(b.data) <= `+strconv.Itoa(smallBundle), func(row sqldb.Row) {
		var id, number int64
		var data []byte
		if row.Scan(&id, &number, &data); fetched[id] != nil {
			fetched[id][number] = data
		}
	})
	for _, r := range all {
		r.fetched = map[int64][]byte{}
		fetched[r.id] = r.fetched
		asked := make([]int64, 0, few)
		for w := range r.writes {
			if number := w.value.bundle; number != 0 && len(asked) < few && !slices.Contains(asked, number) {
				asked = append(asked, number)
				lookup.Add(r.id, number)
			}
		}
	}
	lookup.Flush()
}
