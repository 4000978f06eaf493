package gql

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/vektah/gqlparser/v2/ast"

	"winnow/internal/fault"
)

// decoder reads JSON that is all in memory. Its errors say where the fault is, and never quote the text.
type decoder struct {
	*jsontext.Decoder
	input  []byte
	schema *ast.Schema
	// values counts those that have been decoded.
	values int
}

func newDecoder(input []byte, schema *ast.Schema) *decoder {
	// What is inside a value of the JSON scalar is for the domain to judge, which can name the record at fault.
	// Outside one, repeated names and invalid UTF-8 are refused here. jsontext reads a bytes.Buffer in place.
	d := jsontext.NewDecoder(bytes.NewBuffer(input), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return &decoder{Decoder: d, input: input, schema: schema}
}

// raw returns the next value as a slice of the input.
func (d *decoder) raw() (json.RawMessage, error) {
	value, err := d.ReadValue()
	if err != nil {
		return nil, d.explain(err)
	}
	end := int(d.InputOffset())
	return d.input[end-len(value) : end : end], nil
}

func (d *decoder) skip() error {
	_, err := d.raw()
	return err
}

// unexpected returns err for a value of the wrong kind, unless what is there is not JSON at all.
func (d *decoder) unexpected(err error) error {
	if syntax := d.skip(); syntax != nil {
		return syntax
	}
	return err
}

// text reads a string.
func (d *decoder) text() (string, error) {
	quoted, err := d.raw()
	if err != nil {
		return "", err
	}
	text, err := jsontext.AppendUnquote(nil, quoted)
	if err != nil {
		return "", malformed("the string that ends at byte %d is not valid UTF-8", d.InputOffset())
	}
	return string(text), nil
}

// elements reads an array or an object, and calls read for as long as there is more in it.
func (d *decoder) elements(read func() error) error {
	if _, err := d.ReadToken(); err != nil {
		return d.explain(err)
	}
	for kind := d.PeekKind(); kind != ']' && kind != '}'; kind = d.PeekKind() {
		if err := read(); err != nil {
			return err
		}
	}
	_, err := d.ReadToken()
	return d.explain(err)
}

// members reads an object. read must consume the value of the member that it is given.
func (d *decoder) members(read func(name string) error) error {
	return d.elements(func() error {
		name, err := d.text()
		if err != nil {
			return err
		}
		return read(name)
	})
}

// end refuses anything after the last value.
func (d *decoder) end() error {
	offset := d.InputOffset()
	if _, err := d.ReadToken(); !errors.Is(err, io.EOF) {
		return malformed("the body goes on after its JSON object, at byte %d", offset)
	}
	return nil
}

func (d *decoder) explain(err error) error {
	if err == nil {
		return nil
	}
	offset := d.InputOffset()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset = syntax.ByteOffset
		if strings.Contains(syntax.Err.Error(), "max depth") { // jsontext does not export this error.
			return fault.New(fault.LimitExceeded, "the body nests too deeply, at byte %d", offset)
		}
	}
	return malformed("the body is not valid JSON, at byte %d", offset)
}
