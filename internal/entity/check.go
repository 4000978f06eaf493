package entity

import (
	"maps"
	"slices"

	"winnow/internal/operation"
	"winnow/internal/sqldb"
)

// Check works every entity out again from its log, and compares the result with what is stored.
func Check(tx *sqldb.Tx, f *operation.Findings) {
	checkRows(tx, f)
	checkSamples(tx, f)
	checkTallies(tx, f)
	for chunk := range chunks(tx, withWholeLogs("entity"), func(err error) { f.Add("%v", err) }) {
		all := inspect(tx, f, chunk)
		for i, r := range chunk {
			all[r.id].check()
			delete(all, r.id) // It may have read large bundles.
			chunk[i] = nil
		}
	}
}

func checkRows(tx *sqldb.Tx, f *operation.Findings) {
	strays := func(table, owner, except string) {
		f.AddEach(tx, "the table "+table+" has rows of entity %s, which does not exist",
			"SELECT DISTINCT x."+owner+" FROM "+table+" x WHERE NOT EXISTS (SELECT 1 FROM entity e WHERE e.id = x."+owner+")"+except)
	}
	strays("link", "source", "")
	for _, table := range []string{"log", "sample", "attachment"} {
		strays(table, "entity", "")
	}
	for _, table := range contentTables {
		strays(table, "entity", " EXCEPT SELECT id FROM remnant")
	}
	f.AddEach(tx, "%s exists, but its content is queued for erasure", "SELECT e.urn FROM remnant r CROSS JOIN entity e WHERE e.id = r.id")
	f.AddEach(tx, "%s has no head", "SELECT urn FROM entity e WHERE NOT EXISTS (SELECT 1 FROM head h WHERE h.entity = e.id)")
	for _, table := range []string{"log", "sample"} {
		f.AddEach(tx, "the table "+table+" has writes of run %s, which is unknown or rolled back",
			"SELECT DISTINCT x.run FROM "+table+" x WHERE x.run <> 0 AND NOT EXISTS (SELECT 1 FROM run WHERE run.id = x.run AND NOT run.rolled_back)")
	}
}

func checkSamples(tx *sqldb.Tx, f *operation.Findings) {
	f.AddEach(tx, "%s has a time-series value whose newest write is not the one shown",
		`SELECT DISTINCT e.urn FROM sample s CROSS JOIN entity e WHERE e.id = s.entity
		AND s.replaced <> EXISTS (SELECT 1 FROM sample o WHERE `+sameSample+" AND o.seq > s.seq)")
	f.AddEach(tx, "time-series body %s belongs to no value", "SELECT id FROM sample_body EXCEPT SELECT body FROM sample")
	for row := range tx.Query(`SELECT e.urn, s.aspect, s.digest, (SELECT data FROM sample_body b WHERE b.id = s.body)
		FROM sample s CROSS JOIN entity e WHERE e.id = s.entity`) {
		var text, name string
		var digest int64
		var body []byte
		if row.Scan(&text, &name, &digest, &body); sampleDigest(name, body) != digest {
			f.Add("%s: a value of %s is missing or altered", text, name)
		}
	}
}

func checkTallies(tx *sqldb.Tx, f *operation.Findings) {
	excess := tally{}
	excess.addLogs(tx, "entity")
	excess.addSamples(tx, "entity", "TRUE")
	for row := range tx.Query("SELECT run, aspect, total FROM tally") {
		var key tallyKey
		var total int64
		row.Scan(&key.run, &key.aspect, &total)
		excess.of(key.run, key.aspect).count -= total
	}
	wrong := map[int64]bool{}
	for key, c := range excess {
		if c.count != 0 {
			wrong[key.run] = true
		}
	}
	for _, run := range slices.Sorted(maps.Keys(wrong)) {
		f.Add("the counts of run %d are not those of its writes", run)
	}
}
