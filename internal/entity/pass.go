package entity

import (
	"iter"

	"winnow/internal/sqldb"
)

// chunkCommits is about how many commits are in memory at once during a pass over many records.
const chunkCommits = 1024

// records yields the entities of a table whose key is id, in order and with their logs. damage may be nil.
// The loop's body may run statements.
func records(tx *sqldb.Tx, table string, damage func(error)) iter.Seq[*record] {
	ids := "SELECT id FROM " + table + " WHERE id > $1 AND id <= $2"
	return func(yield func(*record) bool) {
		// Each chunk is loaded in the way that would have suited the one before.
		size, withBundles := 16, false
		for after := int64(0); ; {
			last := chunkEnd(tx, table, after, size)
			if last == 0 {
				return
			}
			chunk := loadRecords(tx, ids, damage, after, last)
			if withBundles {
				fetchBundles(tx, chunk, ids, after, last)
			}
			commits, opened := 1, 0
			for i, r := range chunk {
				commits += len(r.log)
				if tx.Err() != nil || !yield(r) {
					return
				}
				opened += min(len(r.bundles), 1)
				chunk[i] = nil // It may have read large bundles.
			}
			after, size, withBundles = last, min(2*size, 1+size*chunkCommits/commits, chunkCommits/2), 2*opened > len(chunk)
		}
	}
}

// chunkEnd returns the last of the next size ids in a table, or zero if none is left.
func chunkEnd(tx *sqldb.Tx, table string, after int64, size int) int64 {
	return tx.Int("SELECT MAX(id) FROM (SELECT id FROM "+table+" WHERE id > $1 ORDER BY id LIMIT $2) chunk", after, size)
}

// loadRecords loads the entities whose ids a query gives, with their logs.
func loadRecords(tx *sqldb.Tx, ids string, damage func(error), args ...any) []*record {
	var all []*record
	byID := map[int64]*record{}
	for row := range tx.Query("SELECT "+recordColumns+" FROM ("+ids+`) k CROSS JOIN entity e CROSS JOIN head h
		WHERE e.id = k.id AND h.entity = k.id ORDER BY k.id`, args...) {
		r := &record{tx: tx, damage: damage}
		r.scan(row)
		all, byID[r.id] = append(all, r), r
	}
	for row := range tx.Query("SELECT l.entity, l.seq, l.run, l.at, l.operation, l.writes FROM ("+ids+`) k
		CROSS JOIN log l WHERE l.entity = k.id ORDER BY k.id, l.seq`, args...) {
		var id int64
		var c commit
		var data string
		row.Scan(&id, &c.seq, &c.run, &c.at, &c.operation, &data)
		if r := byID[id]; r != nil {
			var err error
			c.writes, err = decodeWrites(data)
			r.fail(err)
			r.log = append(r.log, c)
		}
	}
	return all
}

// fetchBundles loads the first few small bundles of each record, which spares most of them a statement of their own.
func fetchBundles(tx *sqldb.Tx, all []*record, ids string, args ...any) {
	fetched := map[int64]map[int64][]byte{}
	for _, r := range all {
		r.fetched = map[int64][]byte{}
		fetched[r.id] = r.fetched
	}
	for row := range tx.Query("SELECT b.entity, b.number, b.data FROM ("+ids+`) k CROSS JOIN bundle b
		WHERE b.entity = k.id AND b.number <= 4 AND LENGTH(b.data) <= 8192`, args...) {
		var id, number int64
		var data []byte
		if row.Scan(&id, &number, &data); fetched[id] != nil {
			fetched[id][number] = data
		}
	}
}
