package entity

import (
	"cmp"
	"crypto/sha256"
	"iter"

	"winnow/internal/aspect"
)

// hash identifies a body.
type hash [16]byte

func hashOf(body []byte) hash {
	sum := sha256.Sum256(body)
	return hash(sum[:len(hash{})])
}

// value stands for an aspect's JSON, or a patch, without holding it. The zero value is "no value".
type value struct {
	hash hash
	// bundle is the number of the entity's bundle that has the body. It is zero until the value is stored.
	bundle int64
	// derived marks the result of patches. Only the head points to it, and it has a bundle to itself.
	derived bool
	// facts is what filters need from the body, kept here so that a rollback need not open it.
	facts *aspect.Facts
	// body is set until the value is stored.
	body []byte
}

func (v value) absent() bool { return v.hash == hash{} }

// action is what a write does to its aspect's value. The numbers are stored.
type action uint8

const (
	actionPut action = iota
	actionPatch
	actionClear
	// actionMark leaves the value of status alone and only gives a verdict. Soft deletes and restores are marks, so
	// they add no aspect, and a statement can write them for any number of entities.
	actionMark
)

// verdict is what a write of status says about its entity. The numbers are stored.
type verdict uint8

const (
	verdictNone verdict = iota
	verdictLive
	verdictRemoved
)

// write is one write of a versioned aspect.
type write struct {
	aspect  string
	action  action
	verdict verdict
	// quiet marks a step on the way to the value that the call found there, which history leaves out.
	quiet bool
	// original marks a write that came with its bundle, in a call that made no other commit to the entity. No earlier
	// commit points into that bundle.
	original bool
	value    value
}

// replaces reports whether the aspect's earlier writes no longer count after this one.
func (w *write) replaces() bool { return w.action == actionPut || w.action == actionClear }

func mark(v verdict) write {
	return write{aspect: aspect.Status, action: actionMark, verdict: v}
}

// commit is what one run, or none, wrote to one entity in one call.
type commit struct {
	seq, run, at, operation int64
	writes                  []write
}

// The weights of a commit, by which SQL decides what the rollback of a creator leaves.
const (
	weightNothing = iota // only there so that the creating run can find an entity that it gave nothing but time series
	weightStatus
	weightAddition
	weightDefinition
)

func (c *commit) weight() int64 {
	weight := int64(weightNothing)
	for i := range c.writes {
		switch w := &c.writes[i]; {
		case c.defines(w):
			return weightDefinition
		case w.aspect == aspect.Status:
			weight = max(weight, weightStatus)
		default:
			weight = weightAddition
		}
	}
	return weight
}

// defines reports whether one of the commit's writes is a run's write of a defining aspect.
func (c *commit) defines(w *write) bool {
	return c.run != 0 && aspect.ClassOf(w.aspect) == aspect.ClassDefining
}

// standing is what the log says about an entity as a whole.
type standing struct {
	deleted bool
	// deletedBy is the last operation to hide the entity since it was live, if any.
	deletedBy int64
	// hider is the run of the newest status write, whose own defining writes do not revive the entity.
	hider  int64
	edited bool
}

// advance takes the next commit into account.
func (s *standing) advance(c *commit) {
	for i := range c.writes {
		switch w := &c.writes[i]; {
		case w.verdict == verdictRemoved:
			s.deleted, s.deletedBy, s.hider = true, cmp.Or(c.operation, s.deletedBy), c.run
		case w.verdict == verdictLive, s.deleted && c.run != s.hider && c.defines(w):
			*s = standing{edited: s.edited}
		case c.run == 0 && w.aspect != aspect.Status:
			s.edited = true
		}
	}
}

func standingOf(log []commit) standing {
	var s standing
	for i := range log {
		s.advance(&log[i])
	}
	return s
}

// firstDefiner returns the earliest run that wrote a defining aspect, or zero.
func firstDefiner(log []commit) int64 {
	for i := range log {
		if log[i].weight() == weightDefinition {
			return log[i].run
		}
	}
	return 0
}

// writesOf yields the writes of one aspect, oldest first, each with its commit.
func writesOf(log []commit, name string) iter.Seq2[*commit, *write] {
	return func(yield func(*commit, *write) bool) {
		for i := range log {
			for j := range log[i].writes {
				if w := &log[i].writes[j]; w.aspect == name && !yield(&log[i], w) {
					return
				}
			}
		}
	}
}
