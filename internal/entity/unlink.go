package entity

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"winnow/internal/aspect"
	"winnow/internal/operation"
	"winnow/internal/page"
	"winnow/internal/urn"
)

// DeleteReferencesReport is the impact of deleteReferences.
type DeleteReferencesReport struct {
	operation.Impact
}

// References lists the references that are removed, from live and soft-deleted entities.
func (r *DeleteReferencesReport) References(ctx context.Context, request page.Request) (*page.Page[*operation.Reference], error) {
	return r.ReferenceList(ctx, request)
}

// DeleteReferences removes the references to a URN from every other entity.
func (s *Service) DeleteReferences(ctx context.Context, target string, options operation.Options) (*DeleteReferencesReport, error) {
	if _, err := urn.Parse(target); err != nil {
		return nil, err
	}
	call := operation.Call{Kind: KindDeleteReferences, Input: map[string]string{"urn": target}, Options: options}
	return operation.Run(ctx, s.runner, call, func(p *operation.Plan, _ *DeleteReferencesReport) error {
		NewTargets(p.Tx)
		AddTargets(p.Tx, "e.urn = $1", target)
		planUnlink(p, "SELECT CAST($1 AS TEXT) AS urn", target)
		p.ListReferences(operation.ListReferences, `SELECT e.urn, c.aspect, c.target, c.relationship
			FROM cut c CROSS JOIN entity e WHERE e.id = c.source AND c.relationship <> ''`)
		return nil
	})
}

// planUnlink removes the references to the URNs that a query gives as urn, from every write of every entity that is
// not among the Targets. It leaves the links concerned in the scratch table cut, and returns how many were current.
func planUnlink(p *operation.Plan, urns string, args ...any) int64 {
	p.Scratch("cut", "(source BIGINT, aspect TEXT, target TEXT, relationship TEXT, PRIMARY KEY (source, aspect, target)) WITHOUT ROWID")
	p.Exec(`INSERT INTO cut SELECT l.source, l.aspect, l.target, l.relationship FROM (`+urns+`) u CROSS JOIN link l
		WHERE l.target = u.urn AND l.aspect <> '' AND NOT EXISTS (SELECT 1 FROM `+Targets+" t WHERE t.id = l.source)", args...)
	p.Analyze("cut")
	p.Scratch("referrer", "(id INTEGER PRIMARY KEY)")
	p.Exec("INSERT INTO referrer SELECT DISTINCT source FROM cut")
	p.Analyze("referrer")

	changes, cuts := newChanges(p.Stage), cuts{}
	untouched, entities := p.Batch("DELETE FROM referrer WHERE id IN (@rows)"), int64(0)
	for r := range records(p.Tx, withWholeLogs("referrer")) {
		packer := changes.packer(r)
		gone := r.unlink(packer, cuts.of(p, r.id))
		if len(gone) == 0 {
			untouched.Add(r.id) // Its link was not a reference, such as that to a platform instance.
			continue
		}
		entities++
		p.Cover(r.urn.Text)
		for _, revision := range changes.rewrite(packer, gone) {
			p.Cover(revision.aspect, string(revision.before[:]), string(revision.after[:]))
		}
	}
	untouched.Flush()
	blockHeld(p, "referrer")
	p.Destroys(entities > 0)

	current := p.Int("SELECT COUNT(*) FROM cut WHERE relationship <> ''")
	p.Say("Removes %s, rewriting the current or earlier values of %s.", operation.Plural(current, "reference"), operation.Plural(entities, "entity"))
	return current
}

// cuts holds the URNs to remove, by source and aspect, for some sources.
type cuts map[int64]map[string]map[string]bool

// of returns one source's. It is asked in order of their ids, and reads ahead.
func (c cuts) of(p *operation.Plan, source int64) map[string]map[string]bool {
	if c[source] != nil {
		return c[source]
	}
	clear(c)
	for row := range p.Query("SELECT source, aspect, target FROM cut WHERE source >= $1 AND source < $2", source, source+256) {
		var id int64
		var name, target string
		row.Scan(&id, &name, &target)
		if c[id] == nil {
			c[id] = map[string]map[string]bool{}
		}
		if c[id][name] == nil {
			c[id][name] = map[string]bool{}
		}
		c[id][name][target] = true
	}
	return c[source]
}

// unlink replaces each write that names one of the targets, saves its commit, and returns the writes as they were.
func (r *record) unlink(p *packer, targets map[string]map[string]bool) (gone []write) {
	changed := map[*commit]bool{}
	for _, name := range slices.Sorted(maps.Keys(targets)) {
		replacements := map[hash]value{{}: {}}
		for c, w := range writesOf(r.log, name) {
			replacement, ok := replacements[w.value.hash]
			if !ok {
				replacement = r.without(w, targets[name])
				p.store(&replacement)
				replacements[w.value.hash] = replacement
			}
			if replacement.hash == w.value.hash {
				continue
			}
			gone, changed[c] = append(gone, *w), true
			if w.value, w.original = replacement, false; replacement.absent() {
				w.action = actionClear
			}
		}
	}
	for i := range r.log {
		if changed[&r.log[i]] {
			p.changes.putCommit(r, &r.log[i])
		}
	}
	return gone
}

// without returns a write's value without the references to the targets.
func (r *record) without(w *write, targets map[string]bool) value {
	before := r.body(w.value)
	if w.action == actionPatch {
		if after := aspect.UnlinkPatch(w.aspect, before, targets); !bytes.Equal(after, before) {
			return newPatch(after)
		}
	} else if after := aspect.Unlink(w.aspect, before, targets); !bytes.Equal(after, before) {
		return r.newValue(w.aspect, after)
	}
	return w.value
}
