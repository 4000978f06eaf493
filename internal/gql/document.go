package gql

import (
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"
	"github.com/vektah/gqlparser/v2/validator/rules"

	"winnow/internal/fault"
)

const (
	// maxTokens leaves room for long lists and records that are written inline. A token takes some 250 bytes to hold.
	maxTokens = 500_000

	// The cache holds at most 1 MiB of queries. Longer ones carry their data inline, and seldom come twice.
	cachedQueries  = 128
	maxCachedQuery = 8 << 10
)

// document is a valid query. Requests share it, so it never changes once it is made.
type document struct {
	*ast.QueryDocument
	// literals holds the inline JSON values, by the names of the variables that have taken their places.
	literals map[string]*ast.Value
	// required holds the variables that are used where null is not allowed.
	required map[*ast.VariableDefinition]bool
}

// documents parses and validates queries, and remembers the recent ones.
type documents struct {
	schema *ast.Schema
	recent *lru.Cache[string, *document]
}

func newDocuments(schema *ast.Schema) *documents {
	recent, err := lru.New[string, *document](cachedQueries)
	if err != nil {
		panic(err) // The size is positive.
	}
	return &documents{schema: schema, recent: recent}
}

func (ds *documents) get(query string) (*document, error) {
	if doc, ok := ds.recent.Get(query); ok {
		return doc, nil
	}
	parsed, err := parse(query)
	if err != nil {
		return nil, err
	}
	doc, err := validate(ds.schema, parsed)
	if err == nil && len(query) <= maxCachedQuery {
		ds.recent.Add(query, doc)
	}
	return doc, err
}

func parse(query string) (*ast.QueryDocument, error) {
	parsed, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: query}, maxTokens)
	if err != nil {
		cause, code := gqlerror.WrapIfUnwrapped(err), fault.InvalidInput
		// The parser's limits on tokens and on nesting, which guards its stack, show only in its message.
		if strings.HasPrefix(cause.Message, "exceeded ") {
			cause.Message, code = "the query "+cause.Message+"; pass large values as variables", fault.LimitExceeded
		}
		return nil, refuse(code, gqlerror.List{cause})
	}
	return parsed, checkEffort(parsed)
}

func validate(schema *ast.Schema, parsed *ast.QueryDocument) (*document, error) {
	doc := &document{QueryDocument: parsed, required: map[*ast.VariableDefinition]bool{}}
	inline := inlineJSON{}
	checks := rules.NewDefaultRules()
	checks.AddRule("Scalars", checkScalars)
	checks.AddRule("Collect", func(events *validator.Events, _ validator.AddErrFunc) {
		events.OnValue(func(_ *validator.Walker, value *ast.Value) {
			inline.collect(value)
			if value.VariableDefinition != nil && value.ExpectedType != nil && value.ExpectedType.NonNull {
				doc.required[value.VariableDefinition] = true
			}
		})
	})
	if errs := validator.ValidateWithRules(schema, parsed, checks); len(errs) > 0 {
		return nil, refuse(fault.InvalidInput, errs)
	}
	doc.literals = inline.hoist()
	return doc, nil
}

// operation returns the operation that a request names. A document's only one needs no name.
func (doc *document) operation(name string) (*ast.OperationDefinition, error) {
	switch op := doc.Operations.ForName(name); {
	case op != nil:
		return op, nil
	case name != "":
		return nil, fault.Invalid("the query has no operation named %q", fault.Clip(name))
	default:
		return nil, fault.Invalid("the query has %d operations; send one, or choose one with operationName", len(doc.Operations))
	}
}

// complete adds the inline JSON values and the defaults to a request's variables, and refuses any that is lacking.
func (doc *document) complete(op *ast.OperationDefinition, variables map[string]any) (err error) {
	for name, value := range doc.literals {
		variables[name] = literal{value: value, variables: variables}
	}
	for _, definition := range op.VariableDefinitions {
		name := definition.Variable
		value, given := variables[name]
		if !given && definition.DefaultValue != nil {
			if value, err = definition.DefaultValue.Value(variables); err != nil {
				return err
			}
			variables[name], given = value, true
		}
		if !given && definition.Type.NonNull {
			return fault.Invalid("$%s is required", name)
		}
		// A nullable variable may feed a non-null argument that has a default. gqlgen would read its null as the zero
		// value, and so take "dryRun: null" for a real call.
		if given && value == nil && doc.required[definition] {
			return fault.Invalid("$%s cannot be null where it is used; give it a value or leave it out", name)
		}
	}
	return nil
}
