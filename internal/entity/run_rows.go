package entity

import (
	"context"
	"encoding/json"
	"iter"
	"math"
	"time"

	"winnow/internal/sqldb"
)

// RunRow is an aspect, or one time-series value, that a run wrote to an entity.
type RunRow struct {
	URN    string
	Aspect string
	// WrittenAt is the time of the run's last write if the row is a time-series value, whose arrival is not recorded.
	WrittenAt time.Time
}

// Rows lists up to limit of what Aspects counts, in the entities of a status, after passing over offset of them.
func (r *Run) Rows(ctx context.Context, status StatusFilter, offset, limit int) ([]RunRow, error) {
	return sqldb.View(ctx, r.db, func(tx *sqldb.Tx) ([]RunRow, error) {
		var rows []RunRow
		for row := range r.rows(tx, status, min(offset, math.MaxInt32)+min(limit, math.MaxInt32)) {
			if len(rows) == limit {
				break
			}
			if offset--; offset < 0 {
				rows = append(rows, row)
			}
		}
		return rows, nil
	})
}

// rows yields at least the first n. The queries have limits because PostgreSQL sends a whole result, wanted or not.
func (r *Run) rows(tx *sqldb.Tx, status StatusFilter, n int) iter.Seq[RunRow] {
	commits := " FROM log l CROSS JOIN entity e WHERE l.run = $1 AND l.run <> 0 AND l.weight <> 0 AND e.id = l.entity AND " + status.OfFound()
	return func(yield func(RunRow) bool) {
		last := tx.NthOrLast(n, "SELECT DISTINCT l.entity AS id"+commits+" ORDER BY l.entity", r.number)
		lastURN := map[string]string{} // By aspect. An entity's commits come together, so this finds every repeat.
		for row := range tx.Query("SELECT e.urn, l.at, l.writes"+commits+" AND l.entity <= $2 ORDER BY l.entity, l.seq", r.number, last) {
			var text, data string
			var at int64
			row.Scan(&text, &at, &data)
			writes, err := decodeWrites(data)
			tx.Fail(err)
			for _, w := range writes {
				if lastURN[w.aspect] != text && !yield(RunRow{text, w.aspect, sqldb.Time(at)}) {
					return
				}
				lastURN[w.aspect] = text
			}
		}
		for row := range tx.Query(`SELECT e.urn, s.aspect FROM sample s CROSS JOIN entity e WHERE s.run = $1 AND s.run <> 0
			AND `+firstOfRun+" AND e.id = s.entity AND "+status.OfFound()+" ORDER BY s.entity, s.aspect LIMIT $2", r.number, n) {
			value := RunRow{WrittenAt: r.LastWriteAt()}
			if row.Scan(&value.URN, &value.Aspect); !yield(value) {
				return
			}
		}
	}
}

// CurrentValues returns the value that each row's aspect has now, whoever wrote it, or nil where it has none.
func (s *Service) CurrentValues(ctx context.Context, rows []RunRow) ([]json.RawMessage, error) {
	type key struct{ urn, aspect string }
	urns, names := map[string]bool{}, map[string]bool{}
	for _, row := range rows {
		urns[row.URN], names[row.Aspect] = true, true
	}
	return sqldb.View(ctx, s.db, func(tx *sqldb.Tx) ([]json.RawMessage, error) {
		var entities []*Entity
		lookup := tx.Lookup("SELECT id, urn FROM entity WHERE urn IN (@rows)", func(row sqldb.Row) {
			e := new(Entity)
			row.Scan(&e.id, &e.URN)
			entities = append(entities, e)
		})
		for text := range urns {
			lookup.Add(text)
		}
		lookup.Flush()

		current := map[key]json.RawMessage{}
		for i, aspects := range readAspects(tx, entities, func(name string) bool { return names[name] }) {
			for _, a := range aspects {
				current[key{entities[i].URN, a.Name}] = a.Value
			}
		}
		values := make([]json.RawMessage, len(rows))
		for i, row := range rows {
			values[i] = current[key{row.URN, row.Aspect}]
		}
		return values, nil
	})
}
