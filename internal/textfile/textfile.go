// Package textfile reads text files as editors and shells save them.
package textfile

import (
	"errors"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrEncoding is what a reader returns when it comes to bytes that are not valid UTF-8.
var ErrEncoding = errors.New("the text is not valid UTF-8; save the file as UTF-8, or as UTF-16 with a byte order mark")

// NewReader returns the text of r in UTF-8, without a byte order mark. r holds UTF-8, or UTF-16 that begins with one.
func NewReader(r io.Reader) io.Reader {
	// The UTF-8 decoder would replace bad bytes without a word, and so turn one URN into another.
	return reader{transform.NewReader(r, transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator))}
}

type reader struct{ text io.Reader }

func (r reader) Read(p []byte) (int, error) {
	n, err := r.text.Read(p)
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		err = ErrEncoding
	}
	return n, err
}
