package entity

import (
	"maps"
	"slices"

	"winnow/internal/aspect"
	"winnow/internal/operation"
	"winnow/internal/sqldb"
)

// inspection is one entity under check, with what is stored about it apart from its record.
type inspection struct {
	*record
	findings *operation.Findings

	columns filterColumns
	aspects int64
	weights []int64
	// storedLinks has the first manyLinks of linkCount.
	storedLinks []storedLink
	linkCount   int
	// missing has the values in use that no bundle has been seen to hold.
	missing map[address]bool
}

// manyLinks bounds the links that wait in memory for each entity of a chunk.
const manyLinks = 100

const linkColumns = "aspect, target, relationship, role"

type storedLink struct {
	aspect, target string
	link
}

func (l *storedLink) fields() []any { return []any{&l.aspect, &l.target, &l.relationship, &l.role} }

func (n *inspection) problem(text string) { n.findings.Add("%s: %s", n.urn.Text, text) }

// inspect reads the rest of a chunk's rows, with one query for each table.
func inspect(tx *sqldb.Tx, f *operation.Findings, chunk []*record) map[int64]*inspection {
	all := make(map[int64]*inspection, len(chunk))
	for _, r := range chunk {
		r.fetched = map[int64][]byte{}
		all[r.id] = &inspection{record: r, findings: f, missing: r.addresses()}
	}
	each := func(id, rest string, fields []any, use func(*inspection)) {
		var owner int64
		fields = append([]any{&owner}, fields...)
		query := "SELECT " + id + ", " + rest + " WHERE " + id + " BETWEEN $1 AND $2"
		for row := range tx.Query(query+" ORDER BY 1, 2", chunk[0].id, chunk[len(chunk)-1].id) {
			if row.Scan(fields...); all[owner] != nil {
				use(all[owner])
			}
		}
	}
	var c filterColumns
	var number, weight int64
	var l storedLink
	var data []byte
	each("id", "type, platform, envs, names FROM entity", []any{&c.typ, &c.platform, &c.envs, &c.names}, func(n *inspection) { n.columns = c })
	each("entity", "aspects FROM head", []any{&number}, func(n *inspection) { n.aspects = number })
	each("entity", "seq, weight FROM log", []any{&number, &weight}, func(n *inspection) { n.weights = append(n.weights, weight) })
	each("entity", "number, data FROM bundle", []any{&number, &data}, func(n *inspection) { n.checkBundle(number, data) })
	each("source", linkColumns+" FROM link", l.fields(), func(n *inspection) {
		if n.linkCount++; n.linkCount <= manyLinks {
			n.storedLinks = append(n.storedLinks, l)
		}
	})
	return all
}

// addresses returns those of the values that the log and the head point to.
func (r *record) addresses() map[address]bool {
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
	return used
}

func (n *inspection) checkBundle(number int64, stored []byte) {
	data, sound := expand(stored), 0
	for h, body := range bodies(data) {
		if a := (address{number, h}); n.missing[a] && hashOf(body) == h {
			delete(n.missing, a)
			sound += len(h) + len(appendNumber(nil, int64(len(body)))) + len(body)
		}
	}
	if sound == 0 || sound != len(data) || number > n.lastBundle {
		n.problem("a bundle holds something that no write uses")
	}
	if len(stored) <= smallBundle {
		n.fetched[number] = stored
	}
}

func (n *inspection) check() {
	switch {
	case n.urn.Type == "": // Loading has reported it.
	case len(n.missing) > 0:
		n.problem("a stored value is missing or altered")
	default:
		n.checkOriginals()
		n.checkRow()
		n.checkLinks(n.checkHead())
	}
}

// checkOriginals tests what a rollback takes for granted when it erases a value without reading the whole log.
func (n *inspection) checkOriginals() {
	firstUse := map[int64]int64{}
	for _, c := range n.log {
		for _, w := range c.writes {
			if firstUse[w.value.bundle] == 0 {
				firstUse[w.value.bundle] = c.seq
			}
			if w.original && firstUse[w.value.bundle] != c.seq {
				n.problem("a write is marked as the first to use its bundle, and is not")
				return
			}
		}
	}
}

func (n *inspection) checkRow() {
	if standingOf(n.log) != n.standing {
		n.problem("its deleted or edited state is not what its writes give")
	}
	if n.parkedBy != 0 && (!n.deleted || n.creator != 0 || firstDefiner(n.log) != 0) || n.rehidden && !n.deleted {
		n.problem("it is kept from expiring, but should not be")
	}
	if n.creator != 0 && !slices.ContainsFunc(n.log, func(c commit) bool { return c.run == n.creator }) {
		n.problem("its creator has no write in it")
	}
	if n.columns != n.filterColumns() || n.aspects != n.count() || n.storedDigest != n.digest() {
		n.problem("what filters and plans know of it is not what its aspects say")
	}
	if !slices.EqualFunc(n.weights, n.log, func(weight int64, c commit) bool { return weight == c.weight() }) {
		n.problem("the weight of a commit is not that of its writes")
	}
}

// checkHead returns the names of the aspects in the log or the head.
func (n *inspection) checkHead() []string {
	names := map[string]bool{}
	for w := range n.writes {
		names[w.aspect] = true
	}
	for _, s := range n.slots {
		names[s.aspect] = true
	}
	sorted := slices.Sorted(maps.Keys(names))
	for _, name := range sorted {
		stored, want := n.slot(name), n.replay(name)
		if stored.value.hash != want.value.hash || !want.value.absent() && (stored.run != want.run || stored.at != want.at) {
			n.problem("the current value of " + name + " is not what its writes give")
		}
	}
	return sorted
}

func (n *inspection) checkLinks(names []string) {
	want := map[string]links{"": n.ownLinks()}
	for _, name := range names {
		if aspect.HasLinks(name) {
			want[name] = n.links(name)
		}
	}
	wrong := false
	compare := func(l storedLink) {
		wrong = wrong || l.link != want[l.aspect][l.target]
		delete(want[l.aspect], l.target)
	}
	if n.linkCount <= manyLinks {
		for _, l := range n.storedLinks {
			compare(l)
		}
	} else {
		var l storedLink
		for row := range n.tx.Query("SELECT "+linkColumns+" FROM link WHERE source = $1", n.id) {
			row.Scan(l.fields()...)
			compare(l)
		}
	}
	for _, missing := range want {
		wrong = wrong || len(missing) > 0
	}
	if wrong {
		n.problem("its stored references are not those in its aspects")
	}
}
