package entity

import (
	"maps"
	"slices"

	"winnow/internal/aspect"
)

// revision is the change in one aspect's value.
type revision struct {
	aspect        string
	before, after value
}

// rewrite brings what is derived from a record's log back in line, after some writes have been taken out of the log or
// replaced. The record's state must be up to date, and any new values in its log stored with the packer.
func (c *changes) rewrite(p *packer, gone []write) []revision {
	r := p.record
	names, lost := r.losses(gone)
	revisions := make([]revision, len(names))
	factsChanged := false
	for i, name := range names {
		before := r.slot(name).value
		factsChanged = c.putSlot(p, r.replay(name)) || factsChanged
		revisions[i] = revision{name, before, r.slot(name).value}
		// A run that only repeated what others wrote takes no link with it, and then no JSON is opened.
		if aspect.HasLinks(name) && (before.hash != revisions[i].after.hash || len(lost[name]) > 0) {
			c.droppedLinks.Add(r.id, name)
			c.putLinks(r, name, r.links(name))
		}
	}
	p.close()
	c.erase(r, lost)
	c.putRecord(r, factsChanged)
	return revisions
}

// address says where a body is stored, within its entity.
type address struct {
	bundle int64
	hash   hash
}

func (v value) address() address { return address{v.bundle, v.hash} }

// losses returns the aspects of the writes that have gone, in order, and for each the values that it no longer uses.
func (r *record) losses(gone []write) (names []string, lost map[string][]address) {
	type use struct {
		aspect string
		address
	}
	unused := make(map[use]bool, typicalAspects)
	for i := range gone {
		if w := &gone[i]; w.action != actionMark {
			names = append(names, w.aspect)
			unused[use{w.aspect, w.value.address()}] = !w.value.absent()
		}
	}
	for w := range r.writes {
		delete(unused, use{w.aspect, w.value.address()})
	}
	lost = map[string][]address{}
	for u, hadValue := range unused {
		if hadValue {
			lost[u.aspect] = append(lost[u.aspect], u.address)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), lost
}

// writes yields every write in the log.
func (r *record) writes(yield func(*write) bool) {
	for i := range r.log {
		for j := range r.log[i].writes {
			if !yield(&r.log[i].writes[j]) {
				return
			}
		}
	}
}

// erase takes the lost values out of their bundles, unless another aspect has the same body there.
func (c *changes) erase(r *record, lost map[string][]address) {
	kept := map[int64]map[hash]bool{}
	for _, addresses := range lost {
		for _, a := range addresses {
			kept[a.bundle] = nil
		}
	}
	for w := range r.writes {
		if hashes, ok := kept[w.value.bundle]; ok {
			if hashes == nil {
				hashes = map[hash]bool{}
				kept[w.value.bundle] = hashes
			}
			hashes[w.value.hash] = true
		}
	}
	for _, number := range slices.Sorted(maps.Keys(kept)) {
		if kept[number] == nil {
			c.droppedBundles.Add(r.id, number)
		} else if c.bundles != nil { // A dry run would only discard the rest of the bundle.
			c.putBundle(r, number, filterBundle(r.bundle(number), kept[number]))
		}
	}
}

func filterBundle(bundle []byte, kept map[hash]bool) []byte {
	data := make([]byte, 0, len(bundle))
	for h, body := range bodies(bundle) {
		if kept[h] {
			data = appendBody(data, h, body)
		}
	}
	return data
}
