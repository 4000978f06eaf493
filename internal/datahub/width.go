package datahub

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"winnow/internal/aspect"
	"winnow/internal/fault"
)

// checkWidth refuses a record that would take too much memory to decode, which makes a map of each of a snapshot's
// aspects and a set of each object's names. It leaves bad JSON to the decoder.
// Counting punctuation first spares nearly every record the parsing.
func checkWidth(raw []byte) error {
	if bytes.Count(raw, []byte(",")) >= maxWrites && gjson.GetBytes(raw, "proposedSnapshot.*.aspects.#").Int() > maxWrites {
		return tooManyWrites()
	}
	if bytes.Count(raw, []byte(":")) <= aspect.MaxMembers {
		return nil
	}
	d := jsontext.NewDecoder(bytes.NewBuffer(raw), jsontext.AllowDuplicateNames(true))
	for _, err := d.ReadToken(); err == nil; _, err = d.ReadToken() {
		// The length counts names and values.
		if kind, length := d.StackIndex(d.StackDepth()); kind == '{' && length > 2*aspect.MaxMembers {
			return fault.New(fault.LimitExceeded, "the record has an object with more than %d members", aspect.MaxMembers)
		}
	}
	return nil
}
