package aspect

import (
	"maps"
	"slices"
)

// blanker takes out of a patch's step what it says in array elements that an unlink is certain to remove. It leaves
// their keys and links, which decide what other steps address and what the unlink finds.
type blanker struct {
	edit
	targets map[string]bool
	// rewritten holds the last segment of each later step's path. A step that ends at a link may save its element.
	rewritten map[string]bool
}

// blank prepares the steps for an unlink of the targets that will follow them.
func (d patchDoc) blank(name string, targets map[string]bool) {
	rewritten := map[string]bool{}
	for i, s := range slices.Backward(d.Steps) {
		path := s.segments()
		if s.Op == opAdd || s.Op == opReplace {
			value := newNode(string(s.Value))
			blanker{newEdit(name, d, s), targets, rewritten}.along(places[name], "", path, value)
			d.Steps[i].Value = value.appendTo(nil)
		}
		if len(path) > 0 {
			rewritten[path[len(path)-1]] = true
		}
	}
}

// along follows a step's path from p, which is the place of the named field, and blanks the step's value.
func (b blanker) along(p *place, field string, path []string, value *node) {
	switch key := b.keyOf(field); {
	case p == nil || slices.Equal(key, lineageKey):
	case len(path) == 0:
		b.within(p, field, value)
	case p.elements == nil:
		b.along(p.fields[path[0]], path[0], path[1:], value)
	case key == nil && len(path) == 1:
		b.element(p.elements, nil, value, value)
	case key == nil:
		b.along(p.elements, "", path[1:], value)
	default:
		used, values, rest := key.cut(path)
		switch {
		case len(rest) == 0:
			b.element(p.elements, key, value, used.fill(newNode(b.value), values))
		case b.doomed(p.elements, used.fill(newObject(), values)) && !needed(p.elements, key, rest[0]):
			*value = *newObject()
		default:
			b.along(p.elements, "", rest, value)
		}
	}
}

// within blanks the elements inside a value.
func (b blanker) within(p *place, field string, value *node) {
	for name, next := range p.fields {
		b.within(next, name, value.get(name))
	}
	if key := b.keyOf(field); p.elements != nil && value.isArray() && !slices.Equal(key, lineageKey) {
		for _, item := range value.array().all() {
			b.element(p.elements, key, item, item)
		}
	}
}

// element blanks an array's element. filled is the same with the key fields that the path gives it.
func (b blanker) element(p *place, key arrayKey, item, filled *node) {
	if b.doomed(p, filled) {
		maps.DeleteFunc(item.object(), func(name string, _ *node) bool { return !needed(p, key, name) })
	}
	b.within(p, "", item)
}

func (b blanker) doomed(p *place, item *node) bool {
	for name, next := range p.fields {
		if link := item.get(name); link.isString() && !b.rewritten[name] && next.unlink(link, b.targets) == holderGoes {
			return true
		}
	}
	return false
}

// needed reports whether an element's field holds a link or a part of its key.
func needed(p *place, key arrayKey, name string) bool {
	return p.fields[name] != nil || slices.ContainsFunc(key, func(f keyField) bool { return f.name == "" || f.path()[0] == name })
}
