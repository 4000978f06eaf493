package gql

import (
	"slices"

	"github.com/vektah/gqlparser/v2/ast"

	"winnow/internal/fault"
)

// malformedError marks a body that is no GraphQL request at all, as opposed to a request that is refused.
type malformedError struct{ error }

func (e malformedError) Unwrap() error { return e.error }

func malformed(format string, args ...any) error {
	return malformedError{fault.Invalid(format, args...)}
}

// request is an operation with its variables, which have been checked against their types.
type request struct {
	document  *document
	operation *ast.OperationDefinition
	variables map[string]any

	operationName string
	// unread holds variables that came before their types were known.
	unread []byte
}

func readRequest(body []byte, documents *documents) (*request, error) {
	r, d := &request{variables: map[string]any{}}, newDecoder(body, documents.schema)
	if d.PeekKind() != '{' {
		return nil, malformed(`the body must be a JSON object, such as {"query": "{ stores { name } }"}`)
	}
	var seen []string
	err := d.members(func(name string) error {
		if !slices.Contains([]string{"query", "operationName", "variables", "extensions"}, name) || d.PeekKind() == 'n' {
			return d.skip()
		}
		if slices.Contains(seen, name) {
			return malformed("the body has %s twice", name)
		}
		seen = append(seen, name)
		return r.readMember(d, name, documents)
	})
	if err == nil {
		err = d.end()
	}
	if err != nil {
		return nil, err
	}
	if r.document == nil {
		return nil, malformed("the body has no query")
	}
	if r.operation, err = r.document.operation(r.operationName); err != nil {
		return nil, err
	}
	if r.unread != nil {
		if err := newDecoder(r.unread, documents.schema).variables(r.operation, r.variables); err != nil {
			return nil, err
		}
	}
	return r, r.document.complete(r.operation, r.variables)
}

func (r *request) readMember(d *decoder, name string, documents *documents) (err error) {
	if name == "query" || name == "operationName" {
		if d.PeekKind() != '"' {
			return d.unexpected(malformed("%s must be a string", name))
		}
	} else if d.PeekKind() != '{' {
		return d.unexpected(malformed("%s must be an object", name))
	}
	switch name {
	case "query":
		var query string
		if query, err = d.text(); err == nil {
			r.document, err = documents.get(query)
		}
	case "operationName":
		r.operationName, err = d.text()
	case "variables":
		// Nearly every client sends one operation, and sends it first. Its variables are then scanned only once.
		if r.document != nil && len(r.document.Operations) == 1 {
			return d.variables(r.document.Operations[0], r.variables)
		}
		r.unread, err = d.raw()
	default:
		err = d.skip()
	}
	return err
}
