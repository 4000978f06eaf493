package entity

import (
	"maps"
	"slices"

	"winnow/internal/aspect"
)

// revision is the change in one aspect's value.
type revision struct {
	aspect        string
	before, after hash
}

// rewrite brings what is derived from a record's log back in line, after some writes have been taken out of the log or
// replaced. The record's state must be up to date, and any new values in its log stored with the packer.
// It returns the changes in current values.
func (c *changes) rewrite(p *packer, gone []write) []revision {
	r := p.record
	names := aspectsOf(gone)
	var lost []address
	var revisions []revision
	factsChanged := false
	for _, name := range names {
		before, lostBefore := r.slot(name).value.hash, len(lost)
		lost = r.appendLost(lost, name, gone)
		if r.newer {
			continue // The writes were overtaken, and took no link with them.
		}
		after := r.replay(name)
		factsChanged = c.putSlot(p, after) || factsChanged
		if before != after.value.hash {
			revisions = append(revisions, revision{name, before, after.value.hash})
		}
		// A run that only repeated what others wrote takes no link with it, and then no JSON is opened.
		if !aspect.HasLinks(name) || before == after.value.hash && len(lost) == lostBefore {
			continue
		}
		if r.older {
			c.agedLinks.Add(r.id, name) // Unread writes have links too, and the stretch sufficed because none goes.
		} else {
			c.droppedLinks.Add(r.id, name)
		}
		c.putLinks(r, name, r.links(name))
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

// aspectsOf returns the names of the aspects that writes give a value or take it from, in order.
func aspectsOf(writes []write) []string {
	names := make([]string, 0, len(writes))
	for i := range writes {
		if writes[i].action != actionMark {
			names = append(names, writes[i].aspect)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// appendLost appends the values that an aspect had in the writes that have gone, and has in none that remain.
func (r *record) appendLost(lost []address, name string, gone []write) []address {
	unused := map[address]bool{}
	for i := range gone {
		if w := &gone[i]; w.aspect == name && !w.value.absent() {
			unused[w.value.address()] = true
		}
	}
	for _, w := range writesOf(r.log, name) {
		if delete(unused, w.value.address()); len(unused) == 0 {
			return lost
		}
	}
	for a := range unused {
		lost = append(lost, a)
	}
	return lost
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

// erase takes the lost values out of their bundles, unless another aspect has the same body there. With only a stretch of
// the log, suffices has shown that each value in those bundles is either lost or used within the stretch.
func (c *changes) erase(r *record, lost []address) {
	kept := map[int64]map[hash]bool{}
	for _, a := range lost {
		kept[a.bundle] = nil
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
		} else if !c.discarded() {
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
