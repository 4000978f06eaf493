package entity

import (
	"maps"
	"slices"

	"winnow/internal/aspect"
	"winnow/internal/operation"
	"winnow/internal/sqldb"
)

// Check works every entity out again from its log, and compares the result with what is stored.
func Check(tx *sqldb.Tx, f *operation.Findings) {
	checkRows(tx, f)
	checkSamples(tx, f)
	checkTallies(tx, f)
	for r := range records(tx, withWholeLogs("entity"), func(err error) { f.Add("%v", err) }) {
		problem := func(text string) { f.Add("%s: %s", r.urn.Text, text) }
		if r.urn.Type != "" && r.checkBundles(problem) {
			r.checkOriginals(problem)
			r.checkRow(problem)
			r.checkLinks(r.checkHead(problem), problem)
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

// checkBundles compares the bodies that are stored with those in use, and reports whether all of those can be read.
func (r *record) checkBundles(problem func(string)) bool {
	used := map[address]bool{}
	for w := range r.writes {
		used[w.value.address()] = true
	}
	for _, s := range r.slots {
		for _, v := range append(slices.Clip(s.patches), s.value) {
			used[v.address()] = true
		}
	}
	delete(used, address{})
	for row := range r.tx.Query("SELECT number, data FROM bundle WHERE entity = $1", r.id) {
		var number int64
		var data []byte
		row.Scan(&number, &data)
		data = expand(data)
		sound := 0
		for h, body := range bodies(data) {
			if a := (address{number, h}); used[a] && hashOf(body) == h {
				delete(used, a)
				sound += len(appendText(nil, body)) + len(h)
			}
		}
		if sound == 0 || sound != len(data) || number > r.lastBundle {
			problem("a bundle holds something that no write uses")
		}
	}
	if len(used) > 0 {
		problem("a stored value is missing or altered")
	}
	return len(used) == 0
}

// checkOriginals tests what a rollback takes for granted when it erases a value without reading the whole log.
func (r *record) checkOriginals(problem func(string)) {
	firstUse := map[int64]int64{}
	for _, c := range r.log {
		for _, w := range c.writes {
			if firstUse[w.value.bundle] == 0 {
				firstUse[w.value.bundle] = c.seq
			}
			if w.original && firstUse[w.value.bundle] != c.seq {
				problem("a write is marked as the first to use its bundle, and is not")
				return
			}
		}
	}
}

func (r *record) checkRow(problem func(string)) {
	if standingOf(r.log) != r.standing {
		problem("its deleted or edited state is not what its writes give")
	}
	if r.parkedBy != 0 && (!r.deleted || r.creator != 0 || firstDefiner(r.log) != 0) || r.rehidden && !r.deleted {
		problem("it is kept from expiring, but should not be")
	}
	if r.creator != 0 && !slices.ContainsFunc(r.log, func(c commit) bool { return c.run == r.creator }) {
		problem("its creator has no write in it")
	}
	var stored filterColumns
	var aspects int64
	sqldb.First(r.tx.Query(`SELECT e.type, e.platform, e.envs, e.names, h.aspects
		FROM entity e CROSS JOIN head h WHERE e.id = $1 AND h.entity = e.id`, r.id),
		&stored.typ, &stored.platform, &stored.envs, &stored.names, &aspects)
	if stored != r.filterColumns() || aspects != r.count() || r.storedDigest != r.digest() {
		problem("what filters and plans know of it is not what its aspects say")
	}
	weights := sqldb.Column[int64](r.tx.Query("SELECT weight FROM log WHERE entity = $1 ORDER BY seq", r.id))
	if !slices.EqualFunc(weights, r.log, func(weight int64, c commit) bool { return weight == c.weight() }) {
		problem("the weight of a commit is not that of its writes")
	}
}

// checkHead returns the names of the aspects in the log or the head.
func (r *record) checkHead(problem func(string)) []string {
	names := map[string]bool{}
	for w := range r.writes {
		names[w.aspect] = true
	}
	for _, s := range r.slots {
		names[s.aspect] = true
	}
	sorted := slices.Sorted(maps.Keys(names))
	for _, name := range sorted {
		stored, want := r.slot(name), r.replay(name)
		if stored.value.hash != want.value.hash || !want.value.absent() && (stored.run != want.run || stored.at != want.at) {
			problem("the current value of " + name + " is not what its writes give")
		}
	}
	return sorted
}

func (r *record) checkLinks(names []string, problem func(string)) {
	want := map[string]links{"": r.ownLinks()}
	for _, name := range names {
		if aspect.HasLinks(name) {
			want[name] = r.links(name)
		}
	}
	wrong := false
	for row := range r.tx.Query("SELECT aspect, target, relationship, role FROM link WHERE source = $1", r.id) {
		var name, target string
		var stored link
		row.Scan(&name, &target, &stored.relationship, &stored.role)
		wrong = wrong || stored != want[name][target]
		delete(want[name], target)
	}
	for _, missing := range want {
		wrong = wrong || len(missing) > 0
	}
	if wrong {
		problem("its stored references are not those in its aspects")
	}
}
