package entity

import (
	"encoding/binary"

	"winnow/internal/aspect"
	"winnow/internal/operation"
	"winnow/internal/sqldb"
)

// sampleKey is the identity of a time-series value.
type sampleKey struct {
	entity int64
	aspect string
	aspect.Sample
}

// sample is one write of a time-series value.
type sample struct {
	sampleKey
	seq, run, digest int64
	replaced         bool
	// body is shared with the write before, if this one repeats it.
	body *sampleBody
}

type sampleBody struct {
	id   int64
	data []byte
}

// sampleWriter collects the time-series writes of one call.
type sampleWriter struct {
	writes []*sample
	// maybeStored has the keys that belong to entities from before the call.
	maybeStored map[sampleKey]bool
}

// sameSample joins the rows s and o of the table sample on their identity.
const sameSample = "o.entity = s.entity AND o.aspect = s.aspect AND o.at = s.at AND o.identity = s.identity"

// firstOfRun is true of the row s if its run has no earlier write of the same value.
const firstOfRun = "(s.seq = 0 OR NOT EXISTS (SELECT 1 FROM sample o WHERE " + sameSample + " AND o.seq < s.seq AND o.run = s.run))"

func sampleDigest(name string, body []byte) int64 {
	a, b := hashOf([]byte(name)), hashOf(body)
	return int64(binary.LittleEndian.Uint64(a[:]) ^ binary.LittleEndian.Uint64(b[:]))
}

func (w *sampleWriter) add(entity int64, existed bool, run int64, in *aspect.Write) {
	key := sampleKey{entity, in.Aspect, in.Sample}
	w.writes = append(w.writes, &sample{sampleKey: key, run: run, digest: sampleDigest(in.Aspect, in.Body), body: &sampleBody{data: in.Body}})
	if existed {
		if w.maybeStored == nil {
			w.maybeStored = map[sampleKey]bool{}
		}
		w.maybeStored[key] = true
	}
}

// save writes the rows, counts the values that are new to their runs, and returns how many different values the call wrote.
func (w *sampleWriter) save(tx *sqldb.Tx, written tally) int64 {
	if len(w.writes) == 0 {
		return 0
	}
	current, earlier := w.load(tx)
	stored := make([]*sample, 0, len(current))
	for _, s := range current {
		stored = append(stored, s)
	}
	var kept []*sample
	var fresh []*sampleBody
	for _, s := range w.writes {
		before := current[s.sampleKey]
		if before != nil {
			earlier[sampleOfRun{s.sampleKey, before.run}] = true
		}
		if before == nil || !earlier[sampleOfRun{s.sampleKey, s.run}] {
			written.of(s.run, s.aspect).count++
		}
		switch {
		case before == nil || before.digest != s.digest:
			fresh = append(fresh, s.body)
		case before.run == s.run:
			continue // It would be rolled back together with the write that it repeats.
		default:
			s.body = before.body
		}
		if before != nil {
			s.seq, before.replaced = before.seq+1, true
		}
		kept, current[s.sampleKey] = append(kept, s), s
	}

	bodies := tx.Batch("INSERT INTO sample_body (id, data) @rows")
	for i, id := range tx.NextIDs("sample_body", len(fresh)) {
		fresh[i].id = id
		bodies.Add(id, fresh[i].data)
	}
	bodies.Flush()
	rows := tx.Batch(`INSERT INTO sample (entity, aspect, at, identity, seq, run, replaced, digest, body) @rows
		ON CONFLICT (entity, aspect, at, identity, seq) DO UPDATE SET replaced = excluded.replaced`)
	for _, s := range stored {
		if s.replaced {
			kept = append(kept, s)
		}
	}
	for _, s := range kept {
		rows.Add(s.entity, s.aspect, s.At, s.Identity[:], s.seq, s.run, s.replaced, s.digest, s.body.id)
	}
	rows.Flush()
	return int64(len(current))
}

type sampleOfRun struct {
	sampleKey
	run int64
}

// load returns the stored values that the call writes again, and the runs of the writes that those replaced.
func (w *sampleWriter) load(tx *sqldb.Tx) (current map[sampleKey]*sample, earlier map[sampleOfRun]bool) {
	current, earlier = make(map[sampleKey]*sample, len(w.writes)), map[sampleOfRun]bool{}
	lookup := tx.Lookup(`SELECT s.entity, s.aspect, s.at, s.identity, s.seq, s.run, s.replaced, s.digest, s.body
		FROM (@rows) k CROSS JOIN sample s
		WHERE s.entity = k.column1 AND s.aspect = k.column2 AND s.at = k.column3 AND s.identity = k.column4`,
		func(row sqldb.Row) {
			s := &sample{body: &sampleBody{}}
			var identity []byte
			row.Scan(&s.entity, &s.aspect, &s.At, &identity, &s.seq, &s.run, &s.replaced, &s.digest, &s.body.id)
			copy(s.Identity[:], identity)
			if s.replaced {
				earlier[sampleOfRun{s.sampleKey, s.run}] = true
			} else {
				current[s.sampleKey] = s
			}
		})
	for key := range w.maybeStored {
		lookup.Add(key.entity, key.aspect, key.At, key.Identity[:])
	}
	lookup.Flush()
	return current, earlier
}

// coverSamples adds the targets' current time-series values that meet a condition on s to the digest, and counts them.
func coverSamples(p *operation.Plan, condition string, args ...any) int64 {
	var count, low, high int64
	// The digests are summed in halves, so that the sums cannot overflow.
	sqldb.First(p.Query(`SELECT COUNT(*), COALESCE(SUM(s.digest & 4294967295), 0), COALESCE(SUM(s.digest >> 32), 0)
		FROM `+Targets+` t CROSS JOIN sample s WHERE s.entity = t.id AND NOT s.replaced AND `+condition, args...), &count, &low, &high)
	p.Cover(count, low, high)
	return count
}

// eraseSamples erases the targets' time-series writes that meet a condition on their aspect and time.
func eraseSamples(tx *sqldb.Tx, condition string, args ...any) {
	erased := tally{}
	erased.addSamples(tx, Targets, condition, args...)
	erased.save(tx, -1)
	where := " WHERE s.entity IN (SELECT id FROM " + Targets + ") AND " + condition
	tx.Exec("DELETE FROM sample_body WHERE id IN (SELECT s.body FROM sample s"+where+")", args...)
	tx.Exec("DELETE FROM sample AS s"+where, args...)
}

// planSampleRollback takes a run's time-series writes out of the entities in touched, and returns how many of their
// values go or change back.
func planSampleRollback(p *operation.Plan, run int64) int64 {
	const ofRun = "s.run = $1 AND s.run <> 0"
	const otherRun = sameSample + " AND o.run <> s.run"
	var writes, changed, digest int64
	sqldb.First(p.Query(`SELECT COUNT(*), COALESCE(SUM(s.digest >> 32), 0), COUNT(*) FILTER (WHERE NOT s.replaced AND
			s.digest IS DISTINCT FROM (SELECT o.digest FROM sample o WHERE `+otherRun+` ORDER BY o.seq DESC LIMIT 1))
		FROM sample s CROSS JOIN touched t WHERE t.id = s.entity AND `+ofRun, run), &writes, &digest, &changed)
	p.Cover(writes, digest, changed)
	if writes == 0 {
		return 0
	}
	p.OnApply(func() {
		p.Exec(`UPDATE sample AS o SET replaced = FALSE FROM (
				SELECT o.entity, o.aspect, o.at, o.identity, MAX(o.seq) AS seq FROM sample s CROSS JOIN sample o
				WHERE `+ofRun+" AND NOT s.replaced AND "+otherRun+` GROUP BY o.entity, o.aspect, o.at, o.identity) s
			WHERE `+sameSample+" AND o.seq = s.seq", run)
		p.Exec(`DELETE FROM sample_body WHERE id IN (SELECT s.body FROM sample s
			WHERE `+ofRun+" AND NOT EXISTS (SELECT 1 FROM sample o WHERE "+otherRun+" AND o.body = s.body))", run)
		p.Exec("DELETE FROM sample AS s WHERE "+ofRun, run)
	})
	return changed
}
