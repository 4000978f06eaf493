package aspect

import (
	"slices"
	"strconv"

	"winnow/internal/fault"
)

// Apply returns what the patches, in order, make of base. A nil base is an absent aspect and counts as empty.
//
// A step that does not apply is skipped. Elements keep their order, and whatever no step addresses stays exactly
// as it was. The result is nil if base is nil and no step applied, or if an unlinked reference took the whole aspect
// with it. Given patches from NewWrite or UnlinkPatch, Apply fails only if the result is too large or too deep.
func Apply(name string, base []byte, patches ...[]byte) ([]byte, error) {
	var root *node
	if base != nil {
		root = newNode(string(base))
	}
	for _, patch := range patches {
		doc, err := decodePatch(patch)
		if err != nil {
			return nil, fault.At(err, "aspect %s", name)
		}
		for _, s := range doc.Steps {
			if s.Op == opUnlink {
				root, _ = unlink(name, root, setOf(s.Targets))
			} else {
				root = newEdit(name, doc, s).applyTo(root, s.segments())
			}
		}
	}
	if root == nil {
		return nil, nil
	}
	value, err := Normalize(root.appendTo(nil))
	return value, fault.At(err, "aspect %s, once patched", name)
}

// edit is an add, remove or replace on its way down its path. Its methods report whether it applied, and change
// nothing if it did not.
type edit struct {
	op, value  string
	statedKeys map[string][]string
	knownKeys  map[string]arrayKey
	// anyIndex makes every array index mean a new element, to show what the edit could write.
	anyIndex bool
}

func newEdit(name string, doc patchDoc, s step) edit {
	return edit{op: s.Op, value: string(s.Value), statedKeys: doc.Keys, knownKeys: arrayKeys[name]}
}

// applyTo returns the aspect's value after the edit.
func (e edit) applyTo(root *node, path []string) *node {
	switch {
	case len(path) == 0:
		return newNode(e.value)
	case root != nil:
		e.inObject(root, path)
	default:
		if created := newObject(); e.inObject(created, path) {
			return created
		}
	}
	return root
}

// in follows a path that is not empty into n, which is the value of the named field or an element (no name).
func (e edit) in(n *node, field string, path []string) bool {
	if n.isObject() {
		return e.inObject(n, path)
	}
	if !n.isArray() {
		return false
	}
	switch key := e.keyOf(field); {
	case key == nil:
		return e.atIndex(n.array(), path)
	case slices.Equal(key, lineageKey):
		return e.inLineages(n.array(), path)
	default:
		return e.atKey(n.array(), key, path)
	}
}

func (e edit) keyOf(field string) arrayKey {
	if names, ok := e.statedKeys[field]; ok {
		return keyOn(names...)
	}
	return e.knownKeys[field]
}

// create returns what an add makes of an absent value, or nil if the edit does not apply to one.
func (e edit) create(field string, path []string) *node {
	if e.op != opAdd {
		return nil
	}
	if len(path) == 0 {
		return newNode(e.value)
	}
	n := newObject()
	if _, isIndex := parseIndex(path[0], 0); e.keyOf(field) != nil || isIndex && !isUserMap(field) {
		n = newArray()
	}
	if !e.in(n, field, path) {
		return nil
	}
	return n
}

func (e edit) inObject(object *node, path []string) bool {
	field, rest := path[0], path[1:]
	switch child := object.get(field); {
	case child == nil:
		if child = e.create(field, rest); child == nil {
			return false
		}
		object.set(field, child)
	case len(rest) > 0:
		return e.in(child, field, rest)
	case e.op == opRemove:
		object.unset(field)
	default:
		object.set(field, newNode(e.value))
	}
	return true
}

// inSlot applies the edit to an existing element, or inside it if there is a path left.
func (e edit) inSlot(items *list, slot int, path []string) bool {
	item, applied := items.take(slot), true
	switch {
	case len(path) > 0:
		applied = e.in(item, "", path)
	case e.op == opRemove:
		return true
	default:
		item = newNode(e.value)
	}
	items.put(slot, item)
	return applied
}

// atIndex edits an array that has no key, as RFC 6902 does.
func (e edit) atIndex(items *list, path []string) bool {
	position, ok := parseIndex(path[0], items.size)
	rest := path[1:]
	if e.anyIndex {
		position = items.size
	}
	if !ok || position > items.size {
		return false
	}
	items.compact()
	if position < items.size && (e.op != opAdd || len(rest) > 0) {
		return e.inSlot(items, position, rest)
	}
	if len(rest) > 0 && !e.anyIndex {
		return false
	}
	item := e.create("", rest)
	if item != nil {
		items.insert(position, item)
	}
	return item != nil
}

// parseIndex reads an array index, in which "-" means end.
func parseIndex(segment string, end int) (int, bool) {
	if segment == "-" {
		return end, true
	}
	position, err := strconv.Atoi(segment)
	return position, err == nil && position >= 0 && strconv.Itoa(position) == segment
}

// atKey edits an array whose elements are addressed by key. A remove may give only the first part of the key,
// and takes every element that matches.
func (e edit) atKey(items *list, key arrayKey, path []string) bool {
	key, values, rest := key.cut(path)
	if len(rest) == 0 && e.op != opRemove {
		return e.setElement(items, key, values)
	}
	slots := items.find(key, values)
	if len(slots) == 0 && e.op == opAdd {
		item := key.fill(newObject(), values)
		if !e.in(item, "", rest) {
			return false
		}
		items.push(item)
		return true
	}
	applied := false
	for _, slot := range slots {
		applied = e.inSlot(items, slot, rest) || applied
	}
	return applied
}

// setElement puts the edit's value in the place of the first element with its key. An add appends it if none has.
func (e edit) setElement(items *list, key arrayKey, values []string) bool {
	item := key.fill(newNode(e.value), values)
	if key[0].name != "" && !item.isObject() {
		return false
	}
	var slots []int
	if len(values) == len(key) {
		slots = items.find(key, values)
	}
	if len(slots) == 0 {
		// The path may give part of the key, or another key than the value's. Neither may add a duplicate.
		slots = items.find(key, key.valuesOf(item))
	}
	switch {
	case len(slots) > 0:
		items.take(slots[0])
		items.put(slots[0], item)
	case e.op == opAdd:
		items.push(item)
	default:
		return false
	}
	return true
}
