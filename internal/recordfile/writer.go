package recordfile

import (
	"bufio"
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
)

// Writer writes a JSON array of change proposals, one to a line.
type Writer struct {
	out     *bufio.Writer
	records int64
}

// NewWriter returns a writer to w. Until Finish, what it has written is not valid JSON, so a part of a file cannot be
// taken for the whole.
func NewWriter(w io.Writer) *Writer { return &Writer{out: bufio.NewWriterSize(w, 64<<10)} }

// proposal holds its value as text, as DataHub's requests do, whose spelling of class names is also ours. DataHub
// would not recognise the other form, {"json": …}, around an empty value.
type proposal struct {
	EntityType string `json:"entityType"`
	EntityURN  string `json:"entityUrn"`
	ChangeType string `json:"changeType"`
	AspectName string `json:"aspectName"`
	Aspect     struct {
		Value       string `json:"value"`
		ContentType string `json:"contentType"`
	} `json:"aspect"`
}

// Upsert writes a record that sets an aspect to a JSON value, or adds the value to a time series.
func (w *Writer) Upsert(entityType, urn, aspect, value string) error {
	p := proposal{EntityType: entityType, EntityURN: urn, ChangeType: "UPSERT", AspectName: aspect}
	p.Aspect.Value, p.Aspect.ContentType = ascii(value), "application/json"
	separator := ",\n"
	if w.records == 0 {
		separator = "[\n"
	}
	if _, err := w.out.WriteString(separator); err != nil {
		return err
	}
	w.records++
	return json.MarshalWrite(w.out, &p)
}

// Records returns how many records have been written.
func (w *Writer) Records() int64 { return w.records }

// Finish ends the array, and flushes it.
func (w *Writer) Finish() error {
	end := "\n]\n"
	if w.records == 0 {
		end = "[]\n"
	}
	if _, err := w.out.WriteString(end); err != nil {
		return err
	}
	return w.out.Flush()
}

// ascii escapes what is not ASCII in a JSON text, as DataHub's own clients do. DataHub's model declares the text as
// bytes, and only ASCII means the same however those are decoded.
func ascii(value string) string {
	if utf8.RuneCountInString(value) == len(value) {
		return value
	}
	escaped := make([]byte, 0, len(value))
	for _, r := range value {
		if r < utf8.RuneSelf {
			escaped = append(escaped, byte(r))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return string(escaped)
}
