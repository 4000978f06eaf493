package gql

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"
	"github.com/vektah/gqlparser/v2/validator/core"

	"winnow/internal/fault"
	"winnow/internal/gql/scalar"
)

// isLiteralOf reports whether a value is written out, and stands for one value of a scalar type.
func isLiteralOf(value *ast.Value, scalars ...string) bool {
	if value.Definition == nil || value.Kind == ast.Variable || value.Kind == ast.NullValue {
		return false
	}
	isList := value.Kind == ast.ListValue && value.ExpectedType.Elem != nil
	return !isList && value.Definition.OneOf(scalars...)
}

// checkScalars is a validation rule for the inline values that gqlparser leaves to be found wrong during execution.
func checkScalars(events *validator.Events, addError validator.AddErrFunc) {
	events.OnValue(func(_ *validator.Walker, value *ast.Value) {
		if d := value.Definition; d != nil && value.Kind == ast.ObjectValue && d.Kind != ast.InputObject && d.Name != jsonScalar {
			addError(core.Message("an object is no value of type %s", d.Name), core.At(value.Position))
			return
		}
		if !isLiteralOf(value, "Int64", "Time") && (!isLiteralOf(value, "Int") || value.Kind != ast.IntValue) {
			return
		}
		var input any
		switch value.Kind {
		case ast.IntValue:
			input = json.Number(value.Raw)
		case ast.StringValue, ast.BlockValue:
			input = value.Raw
		default: // No other kind of literal is a value of these scalars.
		}
		if err := scalar.Check(value.Definition.Name, input); err != nil {
			addError(core.Message("%s", err), core.At(value.Position))
		}
	})
}

// inlineJSON is the set of a query's literals of the JSON scalar. gqlparser would evaluate them to maps, float64s and
// int64s, and so lose their order and their digits.
type inlineJSON map[*ast.Value]bool

// collect adds a value to the set, if it belongs there.
func (set inlineJSON) collect(value *ast.Value) {
	if isLiteralOf(value, jsonScalar) {
		set[value] = true
		keepDigits(value)
	}
}

// keepDigits relabels numbers as enum values, which validation does not try to convert. They can still be told apart,
// because no name begins with a digit or a minus sign.
func keepDigits(value *ast.Value) {
	if value.Kind == ast.IntValue || value.Kind == ast.FloatValue {
		value.Kind = ast.EnumValue
	}
	for _, child := range value.Children {
		keepDigits(child.Value)
	}
}

// hoist puts a variable in the place of each literal, under a name that no query can use, and returns the literals.
func (set inlineJSON) hoist() map[string]*ast.Value {
	literals := make(map[string]*ast.Value, len(set))
	for value := range set {
		name := strconv.Itoa(len(literals))
		literals[name] = new(*value)
		*value = ast.Value{Kind: ast.Variable, Raw: name, Position: value.Position}
	}
	return literals
}

// literal is an inline JSON value, with the variables that it may mention.
type literal struct {
	value     *ast.Value
	variables map[string]any
}

// MarshalJSON returns the value as it was written.
func (l literal) MarshalJSON() ([]byte, error) {
	return l.append(nil, l.value)
}

func (l literal) append(text []byte, value *ast.Value) ([]byte, error) {
	switch value.Kind {
	case ast.ListValue:
		return l.appendChildren(text, '[', value.Children, ']')
	case ast.ObjectValue:
		return l.appendChildren(text, '{', value.Children, '}')
	case ast.Variable:
		given, err := json.Marshal(l.variables[value.Raw])
		return append(text, given...), err
	case ast.BooleanValue, ast.NullValue:
		return append(text, value.Raw...), nil
	default:
		if value.Kind == ast.EnumValue && strings.ContainsAny(value.Raw[:1], "-0123456789") {
			return append(text, value.Raw...), nil
		}
		text, err := jsontext.AppendQuote(text, value.Raw)
		if err != nil {
			return nil, fault.Invalid("the string at line %d is not valid UTF-8", value.Position.Line)
		}
		return text, nil
	}
}

func (l literal) appendChildren(text []byte, opening byte, children ast.ChildValueList, closing byte) (_ []byte, err error) {
	text = append(text, opening)
	for i, child := range children {
		if i > 0 {
			text = append(text, ',')
		}
		if child.Name != "" {
			text = append(strconv.AppendQuote(text, child.Name), ':')
		}
		if text, err = l.append(text, child.Value); err != nil {
			return nil, err
		}
	}
	return append(text, closing), nil
}
