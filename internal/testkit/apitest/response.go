package apitest

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"winnow/internal/fault"
)

// Response is a server's answer.
//
// Its paths start inside "data" and have gjson's syntax: "run.status", "entities.nodes.0.urn", or
// "entities.nodes.#.urn" for all of them. A path that leads nowhere, or to a value of another type, ends the test, so
// that a slip cannot pass for a zero.
type Response struct {
	Status int
	Header http.Header
	Body   []byte

	t testing.TB
}

// Code returns the code of the first error, or nothing if there is none.
func (r *Response) Code() fault.Code {
	r.t.Helper()
	first := gjson.GetBytes(r.Body, "errors.0")
	code := first.Get("extensions.code").String()
	if first.Exists() && code == "" {
		r.t.Fatalf("an error has no code: %s", first.Raw)
	}
	return fault.Code(code)
}

// Message returns the message of the first error.
func (r *Response) Message() string { return gjson.GetBytes(r.Body, "errors.0.message").String() }

// Get returns the value at a path. The empty path gives all the data.
func (r *Response) Get(path string) gjson.Result {
	r.t.Helper()
	value := gjson.GetBytes(r.Body, strings.TrimSuffix("data."+path, "."))
	if !value.Exists() {
		r.t.Fatalf("there is no %s in %s", path, fault.Clip(string(r.Body)))
	}
	return value
}

// IsNull reports whether the value at a path is null.
func (r *Response) IsNull(path string) bool {
	r.t.Helper()
	return r.Get(path).Type == gjson.Null
}

// String returns the string at a path.
func (r *Response) String(path string) string {
	r.t.Helper()
	return As[string](r, path)
}

// Strings returns the list of strings at a path.
func (r *Response) Strings(path string) []string {
	r.t.Helper()
	return As[[]string](r, path)
}

// Int returns the integer at a path.
func (r *Response) Int(path string) int64 {
	r.t.Helper()
	return As[int64](r, path)
}

// Bool returns the boolean at a path.
func (r *Response) Bool(path string) bool {
	r.t.Helper()
	return As[bool](r, path)
}

// As decodes the value at a path, which must not be null.
func As[T any](r *Response, path string) T {
	r.t.Helper()
	if r.IsNull(path) {
		r.t.Fatalf("%s is null", path)
	}
	return decode[T](r.t, r.Get(path).Raw)
}

// Want fails the test unless the value at a path equals the given JSON, spacing and the order of names aside.
// It returns r, so that calls can be chained.
func (r *Response) Want(path, wantJSON string) *Response {
	r.t.Helper()
	if diff := cmp.Diff(decode[any](r.t, wantJSON), decode[any](r.t, r.Get(path).Raw)); diff != "" {
		r.t.Errorf("%s (-want +got):\n%s", path, diff)
	}
	return r
}

func decode[T any](t testing.TB, text string) T {
	t.Helper()
	var value T
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatalf("%s: %v", fault.Clip(text), err)
	}
	return value
}
