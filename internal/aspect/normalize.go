package aspect

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"winnow/internal/fault"
)

const (
	maxSize  = 16 << 20
	maxDepth = 100
	// MaxMembers bounds the members that wait to be sorted, which take far more memory than their text.
	MaxMembers = 1_000_000
	// maxPooled keeps one huge value from pinning its buffers.
	maxPooled = 1 << 20
)

// Normalize returns the canonical form of an aspect's value, so that equal values have equal bytes.
//
// Members are sorted by name and those that are null are dropped. There is no white space, a string has only the
// escapes that it needs, and a number keeps its digits as written. Unions are spelled as DataHub's clients send
// them, not as its files hold them.
func Normalize(raw []byte) ([]byte, error) {
	value, err := canonical(raw, false)
	if err != nil {
		return nil, err
	}
	if value[0] != '{' {
		return nil, fault.Invalid("the value is not a JSON object")
	}
	return value, nil
}

// canonical is Normalize for a JSON value of any kind. If userMap is set, the value's own keys are left alone.
func canonical(raw []byte, userMap bool) ([]byte, error) {
	n := normalizers.Get().(*normalizer)
	defer n.release()
	n.reset(raw)

	if err := n.value(1, userMap); err != nil {
		return nil, badJSON(err)
	}
	if _, err := n.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, fault.Invalid("the value is not valid JSON: text follows its end")
	}
	if err := checkSize(n.out); err != nil {
		return nil, err
	}
	return bytes.Clone(n.out), nil
}

func checkSize(value []byte) error {
	if len(value) > maxSize {
		return fault.New(fault.LimitExceeded, "the value is %d bytes long; the limit is %d", len(value), maxSize)
	}
	return nil
}

// badJSON turns a decoder's error into a refusal.
func badJSON(err error) error {
	if _, ok := errors.AsType[*fault.Error](err); ok {
		return err
	}
	if errors.Is(err, io.EOF) {
		return fault.Invalid("the value is missing")
	}
	return fault.Invalid("the value is not valid JSON: %s", fault.Clip(err.Error()))
}

// normalizer copies a value to out in one pass, and goes back only over objects that are not yet canonical.
type normalizer struct {
	in      []byte
	reader  bytes.Buffer // the one reader that the decoder neither copies nor writes to
	decoder jsontext.Decoder
	out     []byte
	scratch []byte
	members []member // of all the objects that are open, outermost first
}

// member is one member of an object. out[start:end] is its `"name":value,`, or empty if it is null.
type member struct {
	name              []byte
	start, value, end int
}

var normalizers = sync.Pool{New: func() any { return new(normalizer) }}

// Sorting brings duplicate names together, which is cheaper than the decoder's own search for them.
var allowDuplicates = jsontext.AllowDuplicateNames(true)

func (n *normalizer) reset(in []byte) {
	n.in, n.out, n.members = in, n.out[:0], n.members[:0]
	n.reader = *bytes.NewBuffer(in)
	n.decoder.Reset(&n.reader, allowDuplicates)
}

func (n *normalizer) release() {
	if len(n.in) <= maxPooled {
		normalizers.Put(n)
	}
}

func (n *normalizer) value(depth int, userMap bool) error {
	kind := n.decoder.PeekKind()
	if kind != '{' && kind != '[' {
		_, err := n.scalar()
		return err
	}
	if depth > maxDepth {
		return fault.New(fault.LimitExceeded, "the value is nested more than %d deep", maxDepth)
	}
	if _, err := n.decoder.ReadToken(); err != nil {
		return err
	}
	n.out = append(n.out, byte(kind))
	if kind == '{' {
		return n.object(depth, userMap)
	}
	return n.array(depth)
}

// scalar copies a literal, number or string. For a string it returns the text, without quotes or escapes.
func (n *normalizer) scalar() ([]byte, error) {
	raw, err := n.decoder.ReadValue()
	if err != nil {
		return nil, err
	}
	if raw[0] != '"' {
		n.out = append(n.out, raw...)
		return nil, nil
	}
	if bytes.IndexByte(raw, '\\') < 0 {
		n.out = append(n.out, raw...)
		end := int(n.decoder.InputOffset())
		return n.in[end-len(raw)+1 : end-1], nil // raw itself is valid only until the next read
	}
	text, err := jsontext.AppendUnquote(make([]byte, 0, len(raw)), raw)
	if err != nil {
		return nil, err
	}
	n.out, err = jsontext.AppendQuote(n.out, text)
	return text, err
}

func (n *normalizer) array(depth int) error {
	for n.decoder.PeekKind() != ']' {
		if err := n.value(depth+1, false); err != nil {
			return err
		}
		n.out = append(n.out, ',')
	}
	n.out = closeWith(n.out, ']')
	_, err := n.decoder.ReadToken()
	return err
}

func (n *normalizer) object(depth int, userMap bool) error {
	start, first := len(n.out), len(n.members)
	for n.decoder.PeekKind() != '}' {
		if err := n.member(depth); err != nil {
			return err
		}
	}
	members, moved, err := arrange(n.members[first:])
	if err != nil {
		return err
	}
	n.members = n.members[:first]

	if choice, ok := n.unionChoice(members); ok && !userMap {
		n.writeUnion(start, choice)
	} else if moved {
		n.rewrite(start, members)
	}
	n.out = closeWith(n.out, '}')
	_, err = n.decoder.ReadToken()
	return err
}

func (n *normalizer) member(depth int) error {
	if len(n.members) >= MaxMembers {
		return fault.New(fault.LimitExceeded, "the value has an object with more than %d members", MaxMembers)
	}
	start := len(n.out)
	name, err := n.scalar()
	if err != nil {
		return err
	}
	n.out = append(n.out, ':')
	value := len(n.out)
	if err := n.value(depth+1, isUserMap(string(name))); err != nil {
		return err
	}
	if n.out[value] == 'n' {
		n.out = n.out[:start]
	} else {
		n.out = append(n.out, ',')
	}
	n.members = append(n.members, member{name: name, start: start, value: value, end: len(n.out)})
	return nil
}

// arrange sorts members by name and drops the null ones. It reports whether their order changed.
func arrange(members []member) (kept []member, moved bool, err error) {
	byName := func(a, b member) int { return bytes.Compare(a.name, b.name) }
	if moved = !slices.IsSortedFunc(members, byName); moved {
		slices.SortFunc(members, byName)
	}
	for i := 1; i < len(members); i++ {
		if bytes.Equal(members[i-1].name, members[i].name) {
			return nil, false, fault.Invalid("the value has the key %q twice", fault.Clip(string(members[i].name)))
		}
	}
	return slices.DeleteFunc(members, func(m member) bool { return m.start == m.end }), moved, nil
}

// rewrite replaces the output from start on with the given members.
func (n *normalizer) rewrite(start int, members []member) {
	n.scratch = n.scratch[:0]
	for _, m := range members {
		n.scratch = append(n.scratch, n.out[m.start:m.end]...)
	}
	n.out = append(n.out[:start], n.scratch...)
}

// closeWith ends an object or array in which a comma follows every entry.
func closeWith(out []byte, bracket byte) []byte {
	if last := len(out) - 1; out[last] == ',' {
		out = out[:last]
	}
	return append(out, bracket)
}
