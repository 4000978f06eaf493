package entity

import (
	"slices"

	"winnow/internal/aspect"
)

// A log grows by a commit every night, and the commits next to a run's nearly always settle what its rollback does. So a
// rollback first reads only those. This file decides whether the unread ones could change the outcome; when in doubt
// it says that they could, and a longer stretch is read.

// stretch says which parts of a record's log have been left unread.
type stretch struct {
	older, newer bool
}

func (s stretch) whole() bool { return s == stretch{} }

// withdraw takes a run's commits out of the log. It returns their writes, and the commits that followed the last one.
func (r *record) withdraw(run int64) (gone []write, later []commit) {
	kept, next := r.log[:0], 0
	for _, c := range r.log {
		switch {
		case c.run != run:
			kept = append(kept, c)
			continue
		case gone == nil:
			gone = c.writes
		default:
			gone = append(gone, c.writes...)
		}
		next = len(kept)
	}
	r.log = kept
	return gone, kept[next:]
}

// suffices reports whether what has been read of the log settles the rollback of a run that has been withdrawn from it.
func (r *record) suffices(run int64, gone []write, later []commit) bool {
	if r.whole() {
		return true
	}
	// With the end of the log unread, the run must have been overtaken, so that the head and the standing stay as they are.
	deciding := r.log
	if r.newer {
		deciding = later
	}
	if !settlesStanding(deciding) || r.creator == run && (r.older || firstDefiner(r.log) == 0) {
		return false
	}
	for i := range gone {
		w := &gone[i]
		switch {
		case w.action == actionMark:
		case w.action == actionPatch, !hasWrite(deciding, w.aspect, (*write).replaces):
			return false
		case w.value.absent(), hasWrite(r.log, w.aspect, func(o *write) bool { return o.value.address() == w.value.address() }):
		// The value is about to be erased, so no unread write may use it. A write shares only the body that is current when
		// its call arrives, and this one never was again after the next original.
		case !w.original, r.newer && !hasWrite(later, w.aspect, func(o *write) bool { return o.original && o.replaces() }):
			return false
		case aspect.HasLinks(w.aspect) && !r.stillNamed(w):
			return false
		}
	}
	return true
}

func hasWrite(log []commit, name string, test func(*write) bool) bool {
	for _, w := range writesOf(log, name) {
		if test(w) {
			return true
		}
	}
	return false
}

// stillNamed reports whether the log names every URN that a write which has gone did, so that no link goes with it.
func (r *record) stillNamed(gone *write) bool {
	named, remaining := links{}, links{}
	named.addPast(gone, r.body(gone.value))
	if len(named) > 0 {
		r.addPastLinks(remaining, gone.aspect, hash{})
	}
	for target := range named {
		if _, ok := remaining[target]; !ok {
			return false
		}
	}
	return true
}

// settlesStanding reports whether an entity is certain to be live at some point of these commits, so that earlier ones do
// not count: after a status that says so, or once two runs have defined it, since at most one of them hid it.
func settlesStanding(log []commit) bool {
	var definer int64
	return slices.ContainsFunc(log, func(c commit) bool {
		for i := range c.writes {
			switch w := &c.writes[i]; {
			case w.verdict == verdictLive, c.defines(w) && definer != 0 && definer != c.run:
				return true
			case w.verdict == verdictRemoved:
				definer = 0
			case c.defines(w):
				definer = c.run
			}
		}
		return false
	})
}
