package entity

import (
	"cmp"

	"winnow/internal/sqldb"
)

// loadRecords loads all that a source gives; see chunks.
func loadRecords(tx *sqldb.Tx, source string, args ...any) []*record {
	chunk := readChunk(tx, source, nil, args...)
	chunk.decode()
	return chunk.records()
}

// rawRecord is a record, with its head and the writes of each commit as they are stored.
type rawRecord struct {
	*record
	storedSlots  string
	storedWrites []string
	err          error
}

type rawChunk []*rawRecord

func readChunk(tx *sqldb.Tx, source string, damage func(error), args ...any) rawChunk {
	var chunk rawChunk
	byID := map[int64]*rawRecord{}
	for row := range tx.Query("SELECT "+recordColumns+`, k.low > 1, EXISTS (SELECT 1 FROM log WHERE log.entity = k.id AND log.seq > k.high)
		FROM (`+source+") k CROSS JOIN entity e CROSS JOIN head h WHERE e.id = k.id AND h.entity = k.id ORDER BY k.id", args...) {
		r := &rawRecord{record: &record{tx: tx, damage: damage}}
		r.storedSlots = r.scanEncoded(row, &r.older, &r.newer)
		chunk, byID[r.id] = append(chunk, r), r
	}
	var id int64
	var c commit
	var writes string
	fields := []any{&id, &c.seq, &c.run, &c.at, &c.operation, &writes}
	for row := range tx.Query("SELECT l.entity, l.seq, l.run, l.at, l.operation, l.writes FROM ("+source+`) k
		CROSS JOIN log l WHERE l.entity = k.id AND l.seq >= k.low AND l.seq <= k.high ORDER BY k.id, l.seq`, args...) {
		row.Scan(fields...)
		if r := byID[id]; r != nil {
			r.log, r.storedWrites = append(r.log, c), append(r.storedWrites, writes)
		}
	}
	return chunk
}

// decode may run in any goroutine. It keeps what is wrong for records to report.
func (c rawChunk) decode() {
	for _, r := range c {
		r.err = r.decode(r.storedSlots)
		for i, stored := range r.storedWrites {
			writes, err := decodeWrites(stored)
			r.log[i].writes, r.err = writes, cmp.Or(r.err, err)
		}
	}
}

// records takes the records out of a chunk that has been decoded.
func (c rawChunk) records() []*record {
	all := make([]*record, len(c))
	for i, r := range c {
		r.fail(r.err)
		all[i], c[i] = r.record, nil // The chunk must not keep alive the bundles that its records go on to read.
	}
	return all
}
