// Package scalar reads and writes the schema's scalars. gqlgen finds each pair of functions by its name.
package scalar

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"winnow/internal/fault"
)

// Check refuses input that is no value of the named scalar. A number must be a json.Number.
func Check(name string, v any) error {
	var err error
	switch name {
	case "Int":
		_, err = UnmarshalInt(v)
	case "Int64":
		_, err = UnmarshalInt64(v)
	case "Time":
		_, err = UnmarshalTime(v)
	case "ID":
		n, number := v.(json.Number)
		if _, text := v.(string); !text && (!number || strings.ContainsAny(string(n), ".eE")) {
			err = fault.Invalid("an ID must be a string or a whole number")
		}
	case "String":
		if _, ok := v.(string); !ok {
			err = fault.Invalid("a String must be in quotes")
		}
	case "Boolean":
		if _, ok := v.(bool); !ok {
			err = fault.Invalid("a Boolean must be true or false")
		}
	}
	return err
}

// MarshalInt writes an Int.
func MarshalInt(n int) graphql.Marshaler { return graphql.MarshalInt(n) }

// UnmarshalInt reads a whole number of 32 bits.
func UnmarshalInt(v any) (int, error) {
	n, err := strconv.ParseInt(fmt.Sprint(v), 10, 32)
	if _, text := v.(string); text || err != nil {
		return 0, fault.Invalid("an Int must be a whole number that fits in 32 bits")
	}
	return int(n), nil
}

// MarshalInt64 writes an Int64 as a number.
func MarshalInt64(n int64) graphql.Marshaler { return graphql.MarshalInt64(n) }

// UnmarshalInt64 reads a whole number of 64 bits, or a string of its digits.
func UnmarshalInt64(v any) (int64, error) {
	text := fmt.Sprint(v)
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || text[0] == '+' {
		return 0, fault.Invalid("an Int64 must be a whole number that fits in 64 bits, or a string of its digits")
	}
	return n, nil
}

// MarshalSerial writes a row's number as an ID.
func MarshalSerial(id int64) graphql.Marshaler { return graphql.MarshalID(strconv.FormatInt(id, 10)) }

// UnmarshalSerial reads what MarshalSerial wrote.
func UnmarshalSerial(v any) (int64, error) { return UnmarshalInt64(v) }

// MarshalTime writes a Time in UTC.
func MarshalTime(t time.Time) graphql.Marshaler {
	return graphql.MarshalString(t.UTC().Format(time.RFC3339Nano))
}

// UnmarshalTime reads RFC 3339. Without an offset, the server would have to guess which values a range deletes.
func UnmarshalTime(v any) (time.Time, error) {
	text, _ := v.(string)
	t, err := time.Parse(time.RFC3339, strings.ToUpper(text))
	if err != nil {
		return time.Time{}, fault.Invalid("a Time must be in RFC 3339 form with an offset, such as 2027-03-01T12:00:00Z")
	}
	return t, nil
}

// MarshalRaw writes a JSON value as it is.
func MarshalRaw(value json.RawMessage) graphql.Marshaler {
	return graphql.WriterFunc(func(w io.Writer) { _, _ = w.Write(value) }) // gqlgen writes to a buffer.
}

// UnmarshalRaw reads a JSON value, which the handler supplies as something that knows its own text.
func UnmarshalRaw(v any) (json.RawMessage, error) {
	value, ok := v.(json.Marshaler)
	if !ok {
		return nil, fmt.Errorf("a JSON value arrived as %T", v)
	}
	return value.MarshalJSON()
}
