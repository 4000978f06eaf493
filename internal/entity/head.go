package entity

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"sort"
	"strings"

	"winnow/internal/aspect"
)

// recentPatches is how many patches a slot remembers, so that a nightly repeat of one is not stored again.
const recentPatches = 8

// slot is the current state of one aspect.
type slot struct {
	aspect string
	value  value
	// run and at are those of the newest write.
	run, at int64
	patches []value
}

// head is the current state of an entity's aspects.
type head struct {
	// lastBundle is the highest bundle number given out.
	lastBundle int64
	// slots is in order of name, and holds only aspects that have a value.
	slots []slot
}

func (h *head) find(name string) (int, bool) {
	return sort.Find(len(h.slots), func(i int) int { return strings.Compare(name, h.slots[i].aspect) })
}

// slot returns an aspect's state, which has no value if the aspect has none.
func (h *head) slot(name string) slot {
	if i, ok := h.find(name); ok {
		return h.slots[i]
	}
	return slot{aspect: name}
}

func (h *head) set(s slot) {
	switch i, ok := h.find(s.aspect); {
	case ok && s.value.absent():
		h.slots = slices.Delete(h.slots, i, i+1)
	case ok:
		h.slots[i] = s
	case !s.value.absent():
		h.slots = slices.Insert(h.slots, i, s)
	}
}

// count returns how many aspects have a value, status aside.
func (h *head) count() int64 {
	if _, ok := h.find(aspect.Status); ok {
		return int64(len(h.slots) - 1)
	}
	return int64(len(h.slots))
}

// digest depends on the current values alone, so that plans outlast an unchanged re-ingestion.
func (h *head) digest() int64 {
	text := make([]byte, 0, 512)
	for i := range h.slots {
		text = append(appendText(text, h.slots[i].aspect), h.slots[i].value.hash[:]...)
	}
	sum := sha256.Sum256(text)
	return int64(binary.LittleEndian.Uint64(sum[:]))
}

// facts combines what the URN and the aspects say. The URN's platform wins, and so does an aspect's name.
func (h *head) facts(own aspect.Facts) aspect.Facts {
	for i := range h.slots {
		f := h.slots[i].value.facts
		if f == nil {
			continue
		}
		if f.Name != "" {
			own.Name = f.Name
		}
		if own.Platform == "" {
			own.Platform = f.Platform
		}
		for _, env := range f.Envs {
			if !slices.Contains(own.Envs, env) {
				own.Envs = append(slices.Clip(own.Envs), env)
			}
		}
	}
	return own
}

// draft is a slot on its way through some writes. Patches wait, so that a chain of them parses the value once.
type draft struct {
	slot
	pending []value
}

func (d *draft) advance(c *commit, w *write) {
	switch w.action {
	case actionMark:
		return
	case actionPatch:
		d.pending = append(d.pending, w.value)
	case actionPut, actionClear:
		d.value, d.pending = w.value, nil
	}
	d.run, d.at = c.run, c.at
}

// remember notes a stored patch.
func (s *slot) remember(patch value) {
	if !slices.ContainsFunc(s.patches, func(v value) bool { return v.hash == patch.hash }) {
		s.patches = append(slices.Clip(s.patches[max(0, len(s.patches)+1-recentPatches):]), patch)
	}
}
