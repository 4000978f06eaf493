package datahub

import (
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"winnow/internal/fault"
)

// describe words a decoding error in terms of the caller's JSON, not of this package's Go types.
func describe(err error) error {
	if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fault.Invalid("not valid JSON at %s: %v", location(e.JSONPointer), e.Err)
	}
	if e, ok := errors.AsType[*json.SemanticError](err); ok {
		return fault.Invalid("the JSON at %s has the wrong type", location(e.JSONPointer))
	}
	return fault.Wrap(err, fault.InvalidInput, "not valid JSON")
}

func location(pointer jsontext.Pointer) string {
	if pointer == "" {
		return "the top level"
	}
	return fault.Clip(string(pointer))
}
