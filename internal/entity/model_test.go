package entity_test

import (
	"maps"
	"slices"
)

// This file states the rules as plainly as it can: every write is kept in a list, and everything is worked out from it.

// The model's aspects. Values are small enough to be held as lists of words.
const (
	properties = "datasetProperties" // defining: one word, the description
	lineage    = "upstreamLineage"   // defining: URNs
	tags       = "globalTags"        // an annotation: URNs
	status     = "status"            // "true" or "false"
	profile    = "datasetProfile"    // a time series
)

type modelWrite struct {
	run, aspect string
	// kind is put, add, remove, clear, or mark for a soft delete or a restore.
	kind  string
	words []string
	// at is the timestamp of a time-series value.
	at int
}

type modelEntity struct {
	writes            []modelWrite
	creator, parkedBy string
}

func (w modelWrite) defines() bool {
	return w.run != "" && (w.aspect == properties || w.aspect == lineage)
}

// values gives each versioned aspect but status.
func (e *modelEntity) values() map[string][]string {
	values := map[string][]string{}
	for _, w := range e.writes {
		old, exists := values[w.aspect]
		switch {
		case w.aspect == status || w.aspect == profile:
		case w.kind == "put":
			values[w.aspect] = w.words
		case w.kind == "clear":
			delete(values, w.aspect)
		case w.kind == "add" && !slices.Contains(old, w.words[0]):
			values[w.aspect] = append(slices.Clone(old), w.words[0])
		case w.kind == "remove" && exists:
			values[w.aspect] = without(old, w.words[0])
		case w.kind == "add and unlink":
			values[w.aspect] = without(old, w.words[0])
		}
	}
	return values
}

func without(words []string, word string) []string {
	return slices.DeleteFunc(append([]string{}, words...), func(w string) bool { return w == word })
}

func (e *modelEntity) samples() map[int]string {
	samples := map[int]string{}
	for _, w := range e.writes {
		if w.aspect == profile {
			samples[w.at] = w.words[0]
		}
	}
	return samples
}

func (e *modelEntity) deleted() bool {
	for i, w := range slices.Backward(e.writes) {
		if w.aspect == status {
			revives := func(later modelWrite) bool { return later.defines() && later.run != w.run }
			return w.kind != "clear" && w.words[0] == "true" && !slices.ContainsFunc(e.writes[i:], revives)
		}
	}
	return false
}

func (e *modelEntity) mark(removed string) {
	e.writes = append(e.writes, modelWrite{aspect: status, kind: "mark", words: []string{removed}})
	if !e.deleted() {
		e.parkedBy = ""
	}
}

type model map[string]*modelEntity

// ingest applies one call's writes to one entity.
func (m model) ingest(urn string, writes []modelWrite) {
	for _, w := range writes {
		if m[urn] == nil && w.kind == "clear" {
			continue
		}
		if m[urn] == nil {
			m[urn] = &modelEntity{creator: w.run}
		}
		e := m[urn]
		if e.writes = append(e.writes, w); e.parkedBy != "" && w.defines() {
			e.creator, e.parkedBy = w.run, ""
		}
	}
	if e := m[urn]; e != nil && !e.deleted() {
		e.parkedBy = ""
	}
}

// unlink removes a reference from every write of every other entity, and counts the current ones.
func (m model) unlink(target string) (removed int64) {
	for urn, e := range m {
		if urn == target {
			continue
		}
		for _, words := range e.values() {
			if slices.Contains(words, target) {
				removed++
			}
		}
		for i, w := range e.writes {
			if w.kind == "put" {
				e.writes[i].words = without(w.words, target)
			} else if w.kind == "add" && w.words[0] == target {
				e.writes[i].kind = "add and unlink"
			}
		}
	}
	return removed
}

type rollbackOutcome struct {
	Deleted, Unsafe, Restored, Hidden        []string
	AspectsDeleted, AspectsReverted, Samples int64
}

func (m model) rollback(run string, nuke bool) (out rollbackOutcome) {
	for _, urn := range slices.Sorted(maps.Keys(m)) {
		e := m[urn]
		values, samples, wasDeleted, count := e.values(), e.samples(), e.deleted(), len(e.writes)
		e.writes = slices.DeleteFunc(e.writes, func(w modelWrite) bool { return w.run == run })
		definer := slices.IndexFunc(e.writes, modelWrite.defines)
		onlyStatus := !slices.ContainsFunc(e.writes, func(w modelWrite) bool { return w.aspect != status })
		nuked := nuke && e.parkedBy == run

		gone, unsafe := false, false
		switch {
		case e.creator == run && definer >= 0:
			e.creator = e.writes[definer].run
		case onlyStatus && (e.creator == run || nuked || e.parkedBy != "" && len(e.writes) < count):
			gone = true
		case e.creator == run || nuked:
			gone, unsafe = nuke, true
			e.creator, e.parkedBy = "", run
			e.mark("true")
			out.Unsafe = append(out.Unsafe, urn)
		}
		switch {
		case gone:
			e.writes = nil
			delete(m, urn)
			out.Deleted = append(out.Deleted, urn)
		case unsafe || e.deleted() == wasDeleted:
		case wasDeleted:
			out.Restored = append(out.Restored, urn)
		default:
			out.Hidden = append(out.Hidden, urn)
		}
		out.count(e, values, samples)
	}
	return out
}

func (out *rollbackOutcome) count(e *modelEntity, before map[string][]string, samples map[int]string) {
	after := e.values()
	for name, old := range before {
		if now, ok := after[name]; !ok {
			out.AspectsDeleted++
		} else if !slices.Equal(now, old) {
			out.AspectsReverted++
		}
	}
	for name := range after {
		if _, ok := before[name]; !ok {
			out.AspectsReverted++
		}
	}
	for at, old := range samples {
		if e.samples()[at] != old {
			out.Samples++
		}
	}
}
