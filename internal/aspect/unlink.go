package aspect

import (
	"maps"
	"slices"
	"strings"
)

// Unlink removes every reference to the targets, each with the nearest array element or optional field that holds
// it. It returns nil if there is none and the whole aspect goes, and value itself if nothing matches.
func Unlink(name string, value []byte, targets map[string]bool) []byte {
	root, changed := unlink(name, newNode(string(value)), targets)
	switch {
	case !changed:
		return value
	case root == nil:
		return nil
	}
	return root.appendTo(nil)
}

// PatchTargets returns the sorted URNs that the patch could leave in a relationship field, whatever it is applied to.
func PatchTargets(name string, patch []byte) []string {
	if !HasLinks(name) {
		return nil
	}
	doc, err := decodePatch(patch)
	if err != nil {
		return nil
	}
	return doc.targets(name)
}

// UnlinkPatch returns a patch whose result never refers to those of its PatchTargets that are in targets.
// It returns patch itself if there are none.
//
// The steps stay and an unlink follows them, because what goes with a reference depends on the value that the patch
// is applied to, and a rollback can change that value. They lose what is certain to go in any case.
func UnlinkPatch(name string, patch []byte, targets map[string]bool) []byte {
	doc, err := decodePatch(patch)
	if err != nil {
		return patch
	}
	gone := slices.DeleteFunc(doc.targets(name), func(target string) bool { return !targets[target] })
	if len(gone) == 0 {
		return patch
	}
	doc.blank(name, setOf(gone))
	doc.Steps = append(doc.Steps, step{Op: opUnlink, Targets: gone})
	unlinked, err := doc.encode()
	if err != nil {
		panic("aspect: a decoded patch does not encode: " + err.Error())
	}
	return unlinked
}

// targets runs each step as an add on an empty value. Going through the code that applies patches keeps the two
// from ever disagreeing about where a path leads.
func (d patchDoc) targets(name string) []string {
	found := make(map[string]bool)
	for _, s := range d.Steps {
		switch s.Op {
		case opUnlink:
			for _, target := range s.Targets {
				delete(found, target)
			}
		case opAdd, opReplace:
			probe := newEdit(name, d, s)
			probe.op, probe.anyIndex = opAdd, true
			for _, link := range Links(name, probe.applyTo(newObject(), s.segments()).appendTo(nil)) {
				if link.Relationship != "" {
					found[link.Target] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// outcome is what unlinking did to a value. Each one implies those before it.
type outcome uint8

const (
	untouched  outcome = iota
	trimmed            // something inside the value went
	dropped            // the value must go
	holderGoes         // the value is a required field, so the record that holds it must go
)

// unlink edits root in place, and returns nil for it if the whole aspect goes.
func unlink(name string, root *node, targets map[string]bool) (_ *node, changed bool) {
	if !HasLinks(name) {
		return root, false
	}
	result := places[name].unlink(root, targets)
	if result >= dropped {
		return nil, true
	}
	return root, result == trimmed
}

func (p *place) unlink(n *node, targets map[string]bool) outcome {
	switch {
	case n.isText() && !namesAny(n.raw, targets):
		return untouched
	case p.elements != nil && n.isArray():
		return p.elements.unlinkElements(n.array(), targets)
	case p.fields != nil && n.isObject():
		return p.unlinkFields(n, targets)
	case p.link == nil || p.link.relationship == "" || !n.isString() || !targets[n.text()]:
		return untouched
	case p.link.optional:
		return dropped
	}
	return holderGoes
}

// namesAny reports whether canonical text may hold one of the targets as a string.
func namesAny(raw string, targets map[string]bool) bool {
	for i := strings.Index(raw, urnStart); i >= 0; i = strings.Index(raw, urnStart) {
		if quoted := i > 0 && raw[i-1] == '\\'; !quoted && targets[unquote(raw[i:])] {
			return true
		}
		raw = raw[i+len(urnStart):]
	}
	return false
}

func (p *place) unlinkElements(items *list, targets map[string]bool) outcome {
	result := untouched
	for slot, item := range items.all() {
		did := p.unlink(item, targets)
		if did == untouched {
			continue
		}
		result = trimmed
		items.indexes = nil // a key field may be what went
		if did >= dropped {
			items.take(slot)
		}
	}
	items.compact()
	return result
}

// unlinkFields relies on a rule of the model: a record with a required link is never itself a required field.
func (p *place) unlinkFields(record *node, targets map[string]bool) outcome {
	result := untouched
	for name, next := range p.fields {
		switch next.unlink(record.get(name), targets) {
		case holderGoes:
			return dropped
		case dropped:
			record.unset(name)
			result = trimmed
		case trimmed:
			result = trimmed
		case untouched:
		}
	}
	return result
}

func setOf(texts []string) map[string]bool {
	set := make(map[string]bool, len(texts))
	for _, text := range texts {
		set[text] = true
	}
	return set
}
