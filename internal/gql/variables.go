package gql

import (
	"encoding/json"
	"fmt"

	"github.com/vektah/gqlparser/v2/ast"

	"winnow/internal/fault"
	"winnow/internal/gql/scalar"
	"winnow/internal/limit"
)

// jsonScalar names the scalar whose values are passed on as text.
const jsonScalar = "JSON"

// place is where a value is among the variables. It is spelled out only for an error.
type place struct {
	parent *place
	name   string
	index  int
}

func (p *place) String() string {
	switch {
	case p.parent == nil:
		return "$" + p.name
	case p.name == "":
		return fmt.Sprintf("%s[%d]", p.parent, p.index)
	default:
		return p.parent.String() + "." + fault.Clip(p.name)
	}
}

// variables reads an object of variables into values, by the types that the operation declares.
//
// It is stricter than gqlparser's coercion, which takes a number for a String and an enum value in any letter case.
func (d *decoder) variables(op *ast.OperationDefinition, values map[string]any) error {
	return d.members(func(name string) error {
		definition := op.VariableDefinitions.ForName(name)
		if definition == nil {
			return d.skip()
		}
		return d.member(values, definition.Type, &place{name: name})
	})
}

func (d *decoder) member(object map[string]any, t *ast.Type, at *place) (err error) {
	if _, ok := object[at.name]; ok {
		return fault.Invalid("%s is given twice", at)
	}
	object[at.name], err = d.value(t, at)
	return err
}

func (d *decoder) value(t *ast.Type, at *place) (any, error) {
	d.values++
	switch definition := d.schema.Types[t.NamedType]; {
	case d.values > limit.MaxValues:
		return nil, limit.TooManyValues()
	case d.PeekKind() == 'n' && t.NonNull:
		return nil, d.unexpected(fault.Invalid("%s cannot be null", at))
	case d.PeekKind() == 'n':
		return nil, d.skip()
	case t.Elem != nil:
		return d.list(t.Elem, at)
	case t.NamedType == jsonScalar:
		return d.raw()
	case definition.Kind == ast.InputObject:
		return d.object(definition, at)
	default:
		return d.leaf(definition, at)
	}
}

func (d *decoder) list(element *ast.Type, at *place) ([]any, error) {
	list := []any{}
	read := func() error {
		value, err := d.value(element, &place{parent: at, index: len(list)})
		list = append(list, value)
		return err
	}
	var err error
	if d.PeekKind() == '[' {
		err = d.elements(read)
	} else {
		err = read() // GraphQL takes a single value for a list of one.
	}
	return list, err
}

func (d *decoder) object(definition *ast.Definition, at *place) (map[string]any, error) {
	if d.PeekKind() != '{' {
		return nil, d.unexpected(fault.Invalid("%s must be an object of type %s", at, definition.Name))
	}
	object := map[string]any{}
	err := d.members(func(name string) error {
		field := definition.Fields.ForName(name)
		if field == nil {
			return fault.Invalid("%s: %s has no field %q", at, definition.Name, fault.Clip(name))
		}
		return d.member(object, field.Type, &place{parent: at, name: name})
	})
	if err != nil {
		return nil, err
	}
	for _, field := range definition.Fields {
		if _, ok := object[field.Name]; !ok && field.Type.NonNull && field.DefaultValue == nil {
			return nil, fault.Invalid("%s.%s is required", at, field.Name)
		}
	}
	return object, nil
}

// leaf reads a scalar or an enum value.
func (d *decoder) leaf(definition *ast.Definition, at *place) (value any, err error) {
	switch kind := d.PeekKind(); kind {
	case '"':
		value, err = d.text()
	case '0':
		var digits []byte
		digits, err = d.raw()
		value = json.Number(digits)
	case 't', 'f':
		value, err = kind == 't', d.skip()
	default:
		err = d.skip() // An array or an object leaves the value nil, which no scalar accepts.
	}
	if err != nil {
		return nil, err
	}
	if definition.Kind != ast.Enum {
		return value, fault.At(scalar.Check(definition.Name, value), "%s", at)
	}
	if name, _ := value.(string); definition.EnumValues.ForName(name) == nil {
		var names []string
		for _, known := range definition.EnumValues {
			names = append(names, known.Name)
		}
		return nil, fault.Invalid("%s must be one of %v", at, names)
	}
	return value, nil
}
