package entity

import (
	"encoding/binary"
	"errors"
	"iter"

	"github.com/klauspost/compress/s2"

	"winnow/internal/aspect"
)

// This file is the stored format of log.writes, head.slots and bundle.data. Numbers are varints, and a text is its
// length and its bytes.
//
//	writes  (aspect, action, verdict, flags, value)...
//	slots   last bundle, (aspect, run, signed time since the slot before, value, count, patch value...)...
//	aspect  1 + its position in commonNames; or 0, and its name
//	value   bundle or 0; then hash, flags, and with flagFacts: name, platform, count, env...
//	bundle  (hash, body)..., compressed as one S2 block

// The flags of a write, and those of a value.
const (
	flagQuiet, flagOriginal = 1, 2
	flagDerived, flagFacts  = 1, 2
)

var errDamaged = errors.New("stored metadata is damaged")

func appendNumber(b []byte, n int64) []byte { return binary.AppendUvarint(b, uint64(n)) }

func appendText[T string | []byte](b []byte, text T) []byte {
	return append(appendNumber(b, int64(len(text))), text...)
}

func flag(set bool, bit byte) byte {
	if set {
		return bit
	}
	return 0
}

func appendValue(b []byte, v *value) []byte {
	if b = appendNumber(b, v.bundle); v.bundle == 0 {
		return b
	}
	b = append(append(b, v.hash[:]...), flag(v.derived, flagDerived)|flag(v.facts != nil, flagFacts))
	if f := v.facts; f != nil {
		b = appendNumber(appendText(appendText(b, f.Name), f.Platform), int64(len(f.Envs)))
		for _, env := range f.Envs {
			b = appendText(b, env)
		}
	}
	return b
}

func encodeWrites(writes []write) []byte {
	b := make([]byte, 0, 24*len(writes))
	for i := range writes {
		w := &writes[i]
		flags := flag(w.quiet, flagQuiet) | flag(w.original, flagOriginal)
		b = appendValue(append(appendName(b, w.aspect), byte(w.action), byte(w.verdict), flags), &w.value)
	}
	return b
}

func encodeHead(h *head) []byte {
	b := appendNumber(make([]byte, 0, 24*len(h.slots)+16), h.lastBundle)
	var at int64
	for i := range h.slots {
		s := &h.slots[i]
		b = appendValue(binary.AppendVarint(appendNumber(appendName(b, s.aspect), s.run), s.at-at), &s.value)
		at = s.at
		b = appendNumber(b, int64(len(s.patches)))
		for j := range s.patches {
			b = appendValue(b, &s.patches[j])
		}
	}
	return b
}

func appendBody(bundle []byte, h hash, body []byte) []byte {
	return appendText(append(bundle, h[:]...), body)
}

// decoder reads a blob. Past a fault it gives zeros and is at its end. Over a string, texts cost no allocation.
type decoder[T string | []byte] struct {
	rest T
	err  error
}

func (d *decoder[T]) more() bool { return len(d.rest) > 0 }

func (d *decoder[T]) take(n int64) (part T) {
	if n < 0 || n > int64(len(d.rest)) {
		d.rest, d.err = part, errDamaged
		return part
	}
	part, d.rest = d.rest[:n], d.rest[n:]
	return part
}

func (d *decoder[T]) number() int64 {
	if d.more() && d.rest[0] < 0x80 { // Nearly all are one byte long.
		n := d.rest[0]
		d.rest = d.rest[1:]
		return int64(n)
	}
	var start [binary.MaxVarintLen64]byte
	n, size := binary.Uvarint(start[:copy(start[:], d.rest)])
	if size <= 0 {
		size = -1
	}
	d.take(int64(size))
	return int64(n)
}

// signed reads what binary.AppendVarint wrote.
func (d *decoder[T]) signed() int64 {
	n := d.number()
	return int64(uint64(n)>>1) ^ -(n & 1)
}

func (d *decoder[T]) text() T { return d.take(d.number()) }

func (d *decoder[T]) hash() (h hash) {
	copy(h[:], d.take(int64(len(h))))
	return h
}

func (d *decoder[T]) value() (v value) {
	if v.bundle = d.number(); v.bundle == 0 {
		return v
	}
	v.hash = d.hash()
	flags := d.number()
	v.derived = flags&flagDerived != 0
	if flags&flagFacts != 0 {
		v.facts = &aspect.Facts{Name: string(d.text()), Platform: string(d.text())}
		for n := d.number(); n > 0 && d.err == nil; n-- {
			v.facts.Envs = append(v.facts.Envs, string(d.text()))
		}
	}
	return v
}

// typicalAspects sizes slices so that most entities need one allocation.
const typicalAspects = 12

func decodeWrites(data string) ([]write, error) {
	d := decoder[string]{rest: data}
	writes := make([]write, 0, min(typicalAspects, len(data)/5))
	for d.more() {
		w := write{aspect: d.name(), action: action(d.number()), verdict: verdict(d.number())}
		flags := d.number()
		w.quiet, w.original, w.value = flags&flagQuiet != 0, flags&flagOriginal != 0, d.value()
		writes = append(writes, w)
	}
	return writes, d.err
}

func decodeHead(data string) (head, error) {
	d := decoder[string]{rest: data}
	h := head{lastBundle: d.number(), slots: make([]slot, 0, typicalAspects)}
	for at := int64(0); d.more(); {
		s := slot{aspect: d.name(), run: d.number(), at: at + d.signed(), value: d.value()}
		at = s.at
		for n := d.number(); n > 0 && d.err == nil; n-- {
			s.patches = append(s.patches, d.value())
		}
		h.slots = append(h.slots, s)
	}
	return h, d.err
}

// compress makes real metadata about a third of its size, for less time than writing and later overwriting the rest.
func compress(bundle []byte) []byte { return s2.Encode(nil, bundle) }

// expand undoes compress. A damaged bundle comes back empty, and its values are then found missing.
func expand(stored []byte) []byte {
	const largest = 32 << 20
	if size, err := s2.DecodedLen(stored); err != nil || size > largest {
		return nil
	}
	bundle, _ := s2.Decode(nil, stored)
	return bundle
}

// bodies yields what a bundle holds, up to any fault in it.
func bodies(bundle []byte) iter.Seq2[hash, []byte] {
	return func(yield func(hash, []byte) bool) {
		for d := (decoder[[]byte]{rest: bundle}); d.more(); {
			if h, body := d.hash(), d.text(); d.err != nil || !yield(h, body) {
				return
			}
		}
	}
}

// findBody returns a body from a bundle, or nil.
func findBody(bundle []byte, wanted hash) []byte {
	for h, body := range bodies(bundle) {
		if h == wanted {
			return body
		}
	}
	return nil
}
