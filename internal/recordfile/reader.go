package recordfile

import (
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"winnow/internal/fault"
)

// maxRecord leaves room for the rest of a call in the 64 MiB that a server accepts.
const maxRecord = 63 << 20

var (
	errTooLarge  = errors.New("the record is too large")
	errNotObject = errors.New("the record is not an object")
)

// reader splits one file into records. It checks their syntax, and nothing else.
type reader struct {
	file    *File
	content *io.SectionReader
	text    io.Reader
	decoder *jsontext.Decoder
	// decoded counts the bytes of text that the decoder has been given, and records what it has made of them.
	decoded, records int64
}

func newReader(f *File) *reader {
	r := &reader{file: f, content: f.content()}
	r.text = textOf(r.content)
	// Whoever parses a record refuses duplicate names, and can then say which URN has them.
	r.decoder = jsontext.NewDecoder(r, jsontext.AllowDuplicateNames(true))
	return r
}

// Read feeds the decoder, which would otherwise hold a value of any size in memory.
func (r *reader) Read(p []byte) (int, error) {
	if r.decoded-r.decoder.InputOffset() > maxRecord {
		return 0, errTooLarge
	}
	n, err := r.text.Read(p)
	r.decoded += int64(n)
	return n, err
}

// next returns the next record, which is valid until the next call, or io.EOF.
func (r *reader) next() ([]byte, Position, error) {
	record, err := r.nextValue()
	switch {
	case errors.Is(err, io.EOF) && r.decoder.InputOffset() == 0:
		// An empty array says that there are no records. Nothing at all suggests that its writer failed.
		return nil, Position{}, fault.Invalid("%s is empty", r.file.name)
	case errors.Is(err, io.EOF):
		return nil, Position{}, io.EOF
	case err != nil:
		return nil, Position{}, r.explain(err, r.decoder.InputOffset())
	}
	start := r.decoder.InputOffset() - int64(len(record))
	if record.Kind() != '{' {
		return nil, Position{}, r.explain(errNotObject, start)
	}
	r.records++
	return record, Position{file: r.file, record: r.records, offset: start}, nil
}

// nextValue steps into and out of the arrays at the top level, and returns any other value.
func (r *reader) nextValue() (jsontext.Value, error) {
	for {
		kind := r.decoder.PeekKind()
		if kind != ']' && (kind != '[' || r.decoder.StackDepth() > 0) {
			return r.decoder.ReadValue()
		}
		if _, err := r.decoder.ReadToken(); err != nil {
			return nil, err
		}
	}
}

// progress returns how many of the file's bytes have been read.
func (r *reader) progress() int64 {
	offset, _ := r.content.Seek(0, io.SeekCurrent) // Only a move can fail.
	return offset
}
