package entity

import (
	"iter"
	"slices"
	"strconv"

	"github.com/sourcegraph/conc"

	"winnow/internal/sqldb"
)

const (
	// chunkCommits is about how many commits a chunk has. A pass holds three chunks at a time.
	chunkCommits = 1024
	// smallBundle is the stored size up to which a bundle is fetched before it is needed.
	smallBundle = 8 << 10
)

// withWholeLogs returns a source for chunks, from a table or a subquery with the column id.
func withWholeLogs(table string) string {
	return "SELECT id, 0 AS low, 9223372036854775807 AS high FROM " + table
}

// chunks yields entities in order of id, some at a time. The query source gives the column id, and as low and high the
// ends of the stretch of each log to read. damage may be nil. The loop's body may run statements, but the next chunk has
// been read by then.
func chunks(tx *sqldb.Tx, source string, damage func(error)) iter.Seq[[]*record] {
	return func(yield func([]*record) bool) {
		// Decoding is a third of loading, and needs no transaction. So it runs on another core, a chunk ahead.
		var decoding conc.WaitGroup
		defer decoding.Wait()
		var ready rawChunk
		for next := range rawChunks(tx, source, damage) {
			decoding.Wait()
			decoding.Go(next.decode)
			if ready != nil && !yield(ready.records()) {
				return
			}
			ready = next
		}
		if decoding.Wait(); ready != nil {
			yield(ready.records())
		}
	}
}

func rawChunks(tx *sqldb.Tx, source string, damage func(error)) iter.Seq[rawChunk] {
	table := "(" + source + ") source"
	return func(yield func(rawChunk) bool) {
		size := 16
		for after, last := range tx.Ranges(table, &size) {
			chunk, commits := readChunk(tx, "SELECT * FROM "+table+" WHERE id > $1 AND id <= $2", damage, after, last), 1
			for _, r := range chunk {
				commits += len(r.log)
			}
			if len(chunk) > 0 && !yield(chunk) {
				return
			}
			// The next chunk has the size that would have suited this one.
			size = min(2*size, 1+size*chunkCommits/commits, chunkCommits/2)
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
