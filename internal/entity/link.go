package entity

import (
	"winnow/internal/aspect"
)

// The roles of a link, and the same as conditions on the row l.
const (
	roleParent, isParent = 1, "l.role = 1"
	roleOwner, isOwner   = 2, "l.role = 2"
)

// link is a row of the table link, without its source and aspect. The zero link, with only a target, stands for a URN
// that some write names but the current value does not: removing a reference must find those writes too.
type link struct {
	relationship string
	role         int64
}

// links maps targets to their rows.
type links map[string]link

// addCurrent adds links of an aspect's current value.
func (l links) addCurrent(current []aspect.Link) {
	for _, found := range current {
		l[found.Target] = linkOf(found)
	}
}

func linkOf(found aspect.Link) link {
	return link{found.Relationship, int64(flag(found.Parent, roleParent) | flag(found.Owner, roleOwner))}
}

// addPast adds the targets that a write names, unless they are there.
func (l links) addPast(w *write, body []byte) {
	var targets []string
	if w.action == actionPatch {
		targets = aspect.PatchTargets(w.aspect, body)
	} else {
		for _, found := range aspect.Links(w.aspect, body) {
			targets = append(targets, found.Target)
		}
	}
	for _, target := range targets {
		if _, ok := l[target]; !ok {
			l[target] = link{}
		}
	}
}

// links works out all the links of one aspect from the log and the head.
func (r *record) links(name string) links {
	all := links{}
	current := r.slot(name).value
	all.addCurrent(aspect.Links(name, r.body(current)))
	r.addPastLinks(all, name, current.hash)
	return all
}

// addPastLinks adds what an aspect's writes name, apart from those of one value.
func (r *record) addPastLinks(all links, name string, except hash) {
	seen := map[hash]bool{{}: true, except: true}
	for _, w := range writesOf(r.log, name) {
		if !seen[w.value.hash] {
			seen[w.value.hash] = true
			all.addPast(w, r.body(w.value))
		}
	}
}

// descendants returns a query for the ids of the entities at any depth below the URNs that another query gives as urn.
// UNION drops what it has seen, so a cycle ends.
func descendants(parents string) string {
	return `WITH RECURSIVE below (id) AS (
			SELECT l.source FROM (` + parents + `) p CROSS JOIN link l WHERE l.target = p.urn AND ` + isParent + `
			UNION
			SELECT l.source FROM below b CROSS JOIN entity p CROSS JOIN link l
			WHERE p.id = b.id AND l.target = p.urn AND ` + isParent + `)
		SELECT id FROM below`
}

// ownLinks returns the links that come from the entity's URN.
func (r *record) ownLinks() links {
	if parent := aspect.URNParent(r.urn); parent != "" {
		return links{parent: {role: roleParent}}
	}
	return nil
}
