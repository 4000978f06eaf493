package rest

import (
	"bytes"
	"errors"
	"io"
	"net/http"

	"github.com/dustin/go-humanize"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"winnow/internal/fault"
	"winnow/internal/limit"
)

// ReadBody returns a request's whole body, once there is room for it in memory.
func ReadBody(r *http.Request) ([]byte, error) {
	tooLarge := fault.New(fault.LimitExceeded, "the body is larger than %s; send it in several calls", humanize.IBytes(limit.MaxBody))
	if r.ContentLength > limit.MaxBody {
		return nil, tooLarge
	}
	var body bytes.Buffer
	size := r.ContentLength
	if size < 0 {
		// A body of unknown length that does not end soon must be taken for the largest.
		if ended, err := readUpTo(&body, r.Body, limit.FreeBody); ended || err != nil {
			return body.Bytes(), err
		}
		size = limit.MaxBody
	}
	if err := limit.Reserve(r.Context(), size); err != nil {
		return nil, err
	}
	// With room for the last, empty read, a body of known length is never copied.
	body.Grow(int(max(r.ContentLength, 0)) + bytes.MinRead)
	switch ended, err := readUpTo(&body, r.Body, limit.MaxBody); {
	case err != nil:
		return nil, err
	case !ended:
		return nil, tooLarge
	}
	return body.Bytes(), nil
}

// readUpTo adds to body until it is longer than size, and reports whether the source ended before that.
func readUpTo(body *bytes.Buffer, source io.Reader, size int) (ended bool, err error) {
	if _, err := body.ReadFrom(io.LimitReader(source, int64(size+1-body.Len()))); err != nil {
		return false, fault.Invalid("the body was cut short, or came too slowly; send it again")
	}
	return body.Len() <= size, nil
}

// checkValues refuses a body that would be decoded into too many values: the items of lists, and the members of the
// outer objects, which may be maps. It leaves bad JSON to the decoder.
func checkValues(body []byte) error {
	if len(body) < 2*limit.MaxValues {
		return nil
	}
	d := jsontext.NewDecoder(bytes.NewBuffer(body), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for values := 0; values <= limit.MaxValues; {
		if _, err := d.ReadToken(); err != nil {
			return nil //nolint:nilerr // The body has ended, or the decoder will say what is wrong with it.
		}
		// The length counts names too, and is zero just after an opening bracket.
		if kind, length := d.StackIndex(d.StackDepth()); length > 0 && (kind == '[' || d.StackDepth() <= 2 && length%2 == 0) {
			values++
		}
	}
	return limit.TooManyValues()
}

// Strict makes Decode refuse members that T lacks. A caller who sends one, such as dryRun, expects it to be obeyed.
var Strict = json.RejectUnknownMembers(true)

// Decode reads a request's body as JSON. It does not look at the content type, which curl gets wrong unless told.
func Decode[T any](r *http.Request, options ...json.Options) (T, error) {
	var value T
	body, err := ReadBody(r)
	if err != nil {
		return value, err
	}
	if kind := jsontext.Value(body).Kind(); kind != '{' && kind != '[' {
		return value, fault.Invalid("the body must be a JSON object or array, uncompressed")
	}
	if err := checkValues(body); err != nil {
		return value, err
	}
	return value, Unmarshal(body, &value, options...)
}

// Unmarshal decodes a body, or a part of one. Its errors say where the fault is, and name no Go types.
func Unmarshal(text []byte, into any, options ...json.Options) error {
	err := json.Unmarshal(text, into, options...)
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fault.Invalid("not valid JSON at byte %d: %v", e.ByteOffset, e.Err)
	}
	switch e, ok := errors.AsType[*json.SemanticError](err); {
	case !ok:
		return fault.Wrap(err, fault.InvalidInput, "not valid JSON")
	case errors.Is(err, json.ErrUnknownName):
		return fault.Invalid("Winnow does not support the member %s", fault.Clip(string(e.JSONPointer)))
	default:
		return fault.Invalid("the JSON at %q has the wrong type", fault.Clip(string(e.JSONPointer)))
	}
}
