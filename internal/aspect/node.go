package aspect

import (
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// node is a JSON value that can be edited. It stays canonical text until something looks inside it, so an edit
// parses only what lies on its path and leaves every other byte as it was.
//
// The methods that read accept a nil node, which stands for an absent value.
type node struct {
	raw    string
	fields map[string]*node // of an object that has been opened
	items  *list            // of an array that has been opened
}

func newNode(raw string) *node { return &node{raw: raw} }
func newObject() *node         { return newNode("{}") }
func newArray() *node          { return newNode("[]") }

func newString(text string) *node {
	return newNode(string(appendString(nil, text)))
}

func (n *node) startsWith(c byte) bool { return n != nil && n.raw != "" && n.raw[0] == c }
func (n *node) isObject() bool         { return n.startsWith('{') }
func (n *node) isArray() bool          { return n.startsWith('[') }
func (n *node) isString() bool         { return n.startsWith('"') }

// isText reports whether the value is still the text that it came as.
func (n *node) isText() bool { return n != nil && n.fields == nil && n.items == nil }

// text returns the content of a string.
func (n *node) text() string { return unquote(n.raw) }

// object opens an object and returns its fields. It returns nil for any other value.
func (n *node) object() map[string]*node {
	if !n.isObject() {
		return nil
	}
	if n.fields == nil {
		n.fields = make(map[string]*node)
		for name, raw := range gjson.Parse(n.raw).AllRaw() {
			n.fields[name] = newNode(raw)
		}
	}
	return n.fields
}

// array opens an array and returns its elements. It returns nil for any other value.
func (n *node) array() *list {
	if !n.isArray() {
		return nil
	}
	if n.items == nil {
		n.items = new(list)
		for raw := range gjson.Parse(n.raw).ValuesRaw() {
			n.items.push(newNode(raw))
		}
	}
	return n.items
}

// get follows a path of field names.
func (n *node) get(path ...string) *node {
	for _, name := range path {
		n = n.object()[name]
	}
	return n
}

// peek is get for a value that will not be changed. It opens nothing, so what is only looked at stays text.
func (n *node) peek(path ...string) *node {
	if len(path) == 0 {
		return n
	}
	if !n.isText() || !n.isObject() {
		return n.get(path[0]).peek(path[1:]...)
	}
	for name, raw := range gjson.Parse(n.raw).AllRaw() {
		if name == path[0] {
			return newNode(raw).peek(path[1:]...)
		}
	}
	return nil
}

// set does nothing to a value that is not an object.
func (n *node) set(name string, value *node) {
	if n.isObject() {
		n.object()[name] = value
	}
}

func (n *node) unset(name string) { delete(n.object(), name) }

// appendTo writes the value with its fields sorted and no white space.
func (n *node) appendTo(out []byte) []byte {
	switch {
	case n.fields != nil:
		out = append(out, '{')
		for _, name := range slices.Sorted(maps.Keys(n.fields)) {
			out = append(appendString(out, name), ':')
			out = append(n.fields[name].appendTo(out), ',')
		}
		return closeWith(out, '}')
	case n.items != nil:
		out = append(out, '[')
		for _, item := range n.items.all() {
			out = append(item.appendTo(out), ',')
		}
		return closeWith(out, ']')
	}
	return append(out, n.raw...)
}

func appendString(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // fails only on invalid UTF-8, which is refused on arrival
	return out
}

func unquote(raw string) string { return gjson.Parse(raw).Str }
