package recordfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/dustin/go-humanize"
	"github.com/go-json-experiment/json/jsontext"

	"winnow/internal/fault"
	"winnow/internal/textfile"
)

var (
	recipe        = regexp.MustCompile(`(?m)^source:`)
	trailingComma = regexp.MustCompile(`^,\s*[]}]`)
	closing       = regexp.MustCompile(`^\s*[]}]`)
	comment       = regexp.MustCompile(`^(//|/\*|#)`)
)

// explain words the error that stopped the reader at an offset, for whoever has to mend the file.
func (r *reader) explain(err error, offset int64) error {
	if r.records == 0 {
		if what := r.file.mistaken(); what != "" {
			return fault.Invalid("%s is %s", r.file.name, what)
		}
	}
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, errTooLarge):
		return fault.New(fault.LimitExceeded, "%s: record %d is larger than %s; if it only wraps the records, take them out of it",
			r.file.name, r.records+1, humanize.IBytes(maxRecord))
	case errors.Is(err, errNotObject):
		return r.file.invalid(r.file.look(offset), "a record must be a JSON object")
	case errors.Is(err, textfile.ErrEncoding):
		return r.file.invalid(r.file.look(r.decoded), textfile.ErrEncoding.Error())
	case errors.Is(err, io.ErrUnexpectedEOF):
		return r.file.invalid(r.file.look(r.decoded), "the file ends inside a record or an array; it has been cut short")
	case isSyntax:
		at := r.file.look(syntax.ByteOffset)
		return r.file.invalid(at, "not valid JSON: "+r.syntaxCause(at, syntax))
	}
	return fmt.Errorf("reading %s: %w", r.file.name, err)
}

func (r *reader) syntaxCause(at spot, syntax *jsontext.SyntacticError) string {
	switch {
	case trailingComma.Match(at.after), at.before == ',' && closing.Match(at.after):
		return "remove the trailing comma"
	case at.before == '}' && bytes.HasPrefix(at.after, []byte(",")) && r.decoder.StackDepth() == 0:
		return "records with commas between them need [ and ] around them"
	case comment.Match(at.after):
		return "remove the comment"
	}
	return syntax.Err.Error()
}

func (f *File) invalid(at spot, cause string) error {
	return fault.Invalid("%s, line %d, column %d: %s", f.name, at.line, at.column, cause)
}

// mistaken says what a file is, if it is one of the things that people take for a metadata file.
func (f *File) mistaken() string {
	content, text := sample(f.content()), sample(textOf(f.content()))
	switch {
	case bytes.HasPrefix(content, []byte("\x1f\x8b")):
		return "compressed with gzip; unpack it, or pipe it in through gunzip -c"
	case bytes.HasPrefix(content, []byte("PK\x03\x04")):
		return "a zip archive; unpack it"
	case bytes.IndexByte(text, 0) >= 0:
		return "binary, or in an encoding that cannot be read; save it as UTF-8, or as UTF-16 with a byte order mark"
	case recipe.Match(text):
		return `a DataHub recipe, not a file of records; run it with "datahub ingest -c", with a datahub-rest sink that names this server`
	}
	return ""
}
