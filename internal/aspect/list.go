package aspect

import (
	"iter"
	"slices"
)

// maxIndexes bounds the cost of one change to a list that patches have addressed by many different keys.
const maxIndexes = 8

// list holds the elements of an array and finds them by key in constant time. A removed element leaves a hole,
// so that the slots in the indexes stay valid.
type list struct {
	slots   []*node
	size    int // the slots that are not holes
	indexes []index
}

// index maps each value of a key to the slots that have it, in ascending order.
type index struct {
	key   arrayKey
	slots map[string][]int
}

// all yields the elements with their slots.
func (l *list) all() iter.Seq2[int, *node] {
	return func(yield func(int, *node) bool) {
		for slot, item := range l.slots {
			if item != nil && !yield(slot, item) {
				return
			}
		}
	}
}

// find returns the slots of the elements whose leading key fields have the given values.
func (l *list) find(key arrayKey, values []string) []int {
	return slices.Clone(l.indexOn(key[:len(values)]).slots[joinKey(values)])
}

func (l *list) indexOn(key arrayKey) index {
	for _, x := range l.indexes {
		if slices.Equal(x.key, key) {
			return x
		}
	}
	if len(l.indexes) == maxIndexes {
		l.indexes = nil
	}
	x := index{key: key, slots: make(map[string][]int, l.size)}
	for slot, item := range l.all() {
		x.add(slot, item)
	}
	l.indexes = append(l.indexes, x)
	return x
}

func (l *list) push(item *node) {
	l.slots = append(l.slots, nil)
	l.put(len(l.slots)-1, item)
}

// take leaves a hole in a slot and returns what was there. An element must be taken out while it is changed,
// because its key may change too.
func (l *list) take(slot int) *node {
	item := l.slots[slot]
	for _, x := range l.indexes {
		x.remove(slot, item)
	}
	l.slots[slot] = nil
	l.size--
	return item
}

// put fills a hole.
func (l *list) put(slot int, item *node) {
	l.slots[slot] = item
	l.size++
	for _, x := range l.indexes {
		x.add(slot, item)
	}
}

// insert adds an element before the given position of a compact list.
func (l *list) insert(position int, item *node) {
	l.slots = slices.Insert(l.slots, position, item)
	l.size++
	l.indexes = nil
}

// compact closes the holes, which makes slots equal to positions.
func (l *list) compact() {
	if l.size < len(l.slots) {
		l.slots = slices.DeleteFunc(l.slots, func(item *node) bool { return item == nil })
		l.indexes = nil
	}
}

func (x index) add(slot int, item *node) {
	key := joinKey(x.key.valuesOf(item))
	at, _ := slices.BinarySearch(x.slots[key], slot)
	x.slots[key] = slices.Insert(x.slots[key], at, slot)
}

func (x index) remove(slot int, item *node) {
	key := joinKey(x.key.valuesOf(item))
	if at, ok := slices.BinarySearch(x.slots[key], slot); ok {
		x.slots[key] = slices.Delete(x.slots[key], at, at+1)
	}
}
