package entity

import (
	"winnow/internal/aspect"
	"winnow/internal/sqldb"
)

// loadEarlier finds what the call's runs have written to its entities before, which is not to be counted again.
func (in *ingestion) loadEarlier(tx *sqldb.Tx) {
	type visit struct{ entity, run int64 }
	// A visit is in doubt if it writes an aspect that some other run wrote last.
	inDoubt, byID := map[visit]bool{}, map[int64]*arrival{}
	var returns []visit
	seen := tx.Lookup(`SELECT k.column1, k.column2 FROM (@rows) k
		WHERE EXISTS (SELECT 1 FROM log l WHERE l.run = k.column2 AND l.run <> 0 AND l.entity = k.column1 AND l.weight <> 0)
		OR EXISTS (SELECT 1 FROM sample s WHERE s.run = k.column2 AND s.run <> 0 AND s.entity = k.column1)`, func(row sqldb.Row) {
		var v visit
		row.Scan(&v.entity, &v.run)
		returns = append(returns, v)
	})
	for _, a := range in.arrivals {
		for _, w := range a.input {
			v := visit{a.id, in.runs[w.Run]}
			if !a.existed || v.run == 0 {
				continue
			}
			doubt, asked := inDoubt[v]
			if !asked {
				byID[a.id] = a
				seen.Add(v.entity, v.run)
			}
			inDoubt[v] = doubt || aspect.ClassOf(w.Aspect) != aspect.ClassTimeseries && (w.Change == aspect.Delete || a.slot(w.Aspect).run != v.run)
		}
	}
	seen.Flush()

	commits := tx.Lookup(`SELECT l.entity, l.run, l.writes FROM (@rows) k CROSS JOIN log l
		WHERE l.run = k.column2 AND l.run <> 0 AND l.entity = k.column1`, func(row sqldb.Row) {
		var v visit
		var data string
		row.Scan(&v.entity, &v.run, &data)
		writes, err := decodeWrites(data)
		tx.Fail(err)
		for _, w := range writes {
			byID[v.entity].earlier[tallyKey{v.run, w.aspect}] = true
		}
	})
	for _, v := range returns {
		a := byID[v.entity]
		if a.earlier == nil {
			a.earlier = map[tallyKey]bool{}
		}
		a.earlier[tallyKey{v.run, anyAspect}] = true
		for _, s := range a.slots {
			a.earlier[tallyKey{s.run, s.aspect}] = true
		}
		if inDoubt[v] {
			commits.Add(v.entity, v.run)
		}
	}
	commits.Flush()
}

// count adds what is new of the arrival's writes to a tally, but for the time-series values themselves.
func (a *arrival) count(t tally, runs map[string]int64) {
	for key := range a.earlier {
		t.note(a.id, key.run, key.aspect, 0)
	}
	for _, c := range a.log {
		t.noteWrites(a.id, c.run, c.writes)
	}
	for _, w := range a.input {
		if aspect.ClassOf(w.Aspect) == aspect.ClassTimeseries {
			t.note(a.id, runs[w.Run], anyAspect, 1)
		}
	}
}
