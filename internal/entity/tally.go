package entity

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"winnow/internal/sqldb"
)

// The table tally says how much each run has written, so that listing runs does not read their writes. For a versioned
// aspect it counts entities, for a time-series aspect values, and under anyAspect the entities with a write of any kind.

const anyAspect = ""

type tallyKey struct {
	run    int64
	aspect string
}

// tally counts writes in memory.
type tally map[tallyKey]*tallyCount

type tallyCount struct {
	count int64
	// last is the entity that was noted last.
	last int64
}

func (t tally) of(run int64, name string) *tallyCount {
	c := t[tallyKey{run, name}]
	if c == nil {
		c = new(tallyCount)
		t[tallyKey{run, name}] = c
	}
	return c
}

// note counts an entity once, however often it is noted in a row. With a step of zero, it is known to be counted already.
func (t tally) note(entity, run int64, name string, step int64) {
	if c := t.of(run, name); c.last != entity {
		c.last, c.count = entity, c.count+step
	}
}

func (t tally) noteWrites(entity, run int64, writes []write) {
	for i := range writes {
		t.note(entity, run, writes[i].aspect, 1)
	}
	if len(writes) > 0 {
		t.note(entity, run, anyAspect, 1)
	}
}

// save adds the counts to the table, or with a sign of -1 subtracts them. Edits have no run, and are not counted.
func (t tally) save(tx *sqldb.Tx, sign int64) {
	rows := tx.Batch("INSERT INTO tally (run, aspect, total) @rows ON CONFLICT (run, aspect) DO UPDATE SET total = tally.total + excluded.total")
	for _, key := range slices.SortedFunc(maps.Keys(t), func(a, b tallyKey) int {
		return cmp.Or(cmp.Compare(a.run, b.run), strings.Compare(a.aspect, b.aspect))
	}) {
		if key.run != 0 && t[key].count != 0 {
			rows.Add(key.run, key.aspect, sign*t[key].count)
		}
	}
	rows.Flush()
}

// counted is true of a row of log or sample whose run has a tally to keep up.
func counted(row string) string {
	return "EXISTS (SELECT 1 FROM run WHERE run.id = " + row + ".run AND NOT run.rolled_back)"
}

// addLogs counts the logs of the entities in a table or a subquery whose key is id.
func (t tally) addLogs(tx *sqldb.Tx, table string, args ...any) {
	var entity, run int64
	var data string
	for row := range tx.Query("SELECT t.id, l.run, l.writes FROM "+table+" t CROSS JOIN log l WHERE l.entity = t.id AND "+
		counted("l")+" ORDER BY t.id", args...) {
		row.Scan(&entity, &run, &data)
		writes, _ := decodeWrites(data) // Damage must not keep an entity from being erased, and Check reports it.
		t.noteWrites(entity, run, writes)
	}
}

// addSamples counts their time-series values that meet a condition on s, and the entities where a run has nothing else.
func (t tally) addSamples(tx *sqldb.Tx, table, condition string, args ...any) {
	for row := range tx.Query(`WITH series AS (SELECT s.entity, s.aspect, s.run, COUNT(*) AS total FROM `+table+` t CROSS JOIN sample s
			WHERE s.entity = t.id AND `+counted("s")+" AND "+condition+" AND "+firstOfRun+` GROUP BY s.entity, s.aspect, s.run)
		SELECT run, aspect, SUM(total) FROM series GROUP BY run, aspect
		UNION ALL SELECT p.run, '', COUNT(*) FROM (SELECT DISTINCT run, entity FROM series) p
			WHERE NOT EXISTS (SELECT 1 FROM log l WHERE l.run = p.run AND l.run <> 0 AND l.entity = p.entity AND l.weight <> 0)
			AND NOT EXISTS (SELECT 1 FROM sample s WHERE s.run = p.run AND s.run <> 0 AND s.entity = p.entity AND NOT (`+condition+`))
			GROUP BY p.run`, args...) {
		var key tallyKey
		var count int64
		row.Scan(&key.run, &key.aspect, &count)
		t.of(key.run, key.aspect).count += count
	}
}
