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
)

// MaxBody is the size of the largest body that is read into memory, in bytes.
const MaxBody = 64 << 20

// ReadBody returns a request's whole body.
func ReadBody(r *http.Request) ([]byte, error) {
	tooLarge := fault.New(fault.LimitExceeded, "the body is larger than %s; send it in several calls", humanize.IBytes(MaxBody))
	if r.ContentLength > MaxBody {
		return nil, tooLarge
	}
	// With room for the last, empty read, a body of known length is never copied.
	body := bytes.NewBuffer(make([]byte, 0, max(r.ContentLength, 0)+bytes.MinRead))
	switch size, err := body.ReadFrom(io.LimitReader(r.Body, MaxBody+1)); {
	case err != nil:
		return nil, fault.Invalid("the body was cut short; send it again")
	case size > MaxBody:
		return nil, tooLarge
	}
	return body.Bytes(), nil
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
