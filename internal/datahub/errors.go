package datahub

import (
	"errors"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"winnow/internal/fault"
)

// decoderDepth is the nesting at which the decoder gives up, with an error that it does not export.
const decoderDepth = 10000

// describe words a decoding error in terms of the caller's JSON, not of this package's Go types.
func describe(err error) error {
	if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if strings.Count(string(e.JSONPointer), "/") >= decoderDepth {
			return fault.New(fault.LimitExceeded, "the record is nested too deeply")
		}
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
