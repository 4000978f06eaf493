package gql

import (
	"github.com/vektah/gqlparser/v2/ast"

	"winnow/internal/fault"
	"winnow/internal/gql/scalar"
	"winnow/internal/page"
)

const (
	// maxDepth is how deeply fields may nest. The standard introspection query just fits.
	maxDepth = 15

	// A query's cost is an estimate of how many values it returns. A full page of entities with all their aspects and
	// default histories costs about half of maxCost; a full page of full pages costs more than all of it.
	maxCost = 1_000_000
	// unpagedLength is the length assumed of a list that takes no first, such as an entity's aspects.
	unpagedLength = 5
	// rootCost is what a root field adds: it takes a transaction, however little it returns.
	rootCost = 500
	// wholeListCost is what urnFile or tsvFile adds. It lets a request have each list of a report, but not one for each run.
	wholeListCost = maxCost / 8
)

// size measures a selection.
type size struct {
	depth int
	// cost is a float so that no nesting can overflow it.
	cost float64
	// once is the part of cost that the enclosing field's first does not multiply.
	once float64
	// resumes says that some list in the selection is given a cursor.
	resumes bool
}

// meter measures one operation. It measures each fragment once, however often that is spread.
type meter struct {
	variables map[string]any
	fragments map[string]size
}

// admit refuses an operation that is too large, or whose paging would fail after its change had been committed.
func admit(op *ast.OperationDefinition, variables map[string]any) error {
	total, err := (&meter{variables: variables, fragments: map[string]size{}}).selections(op.SelectionSet)
	switch {
	case err != nil:
		return err
	case total.depth > maxDepth:
		return fault.New(fault.LimitExceeded, "the query is %d fields deep; the limit is %d", total.depth, maxDepth)
	case total.cost > maxCost:
		return fault.New(fault.LimitExceeded,
			"the query's cost is %.0f; the limit is %d. Ask for fewer fields, or lower first on nested lists", total.cost, maxCost)
	}
	return nil
}

func (m *meter) selections(set ast.SelectionSet) (size, error) {
	var total size
	for _, selection := range set {
		part, err := m.selection(selection)
		if err != nil {
			return size{}, err
		}
		total = size{max(total.depth, part.depth), total.cost + part.cost, total.once + part.once, total.resumes || part.resumes}
	}
	return total, nil
}

func (m *meter) selection(selection ast.Selection) (size, error) {
	switch s := selection.(type) {
	case *ast.Field:
		if m.included(s.Directives) {
			return m.field(s)
		}
	case *ast.InlineFragment:
		if m.included(s.Directives) {
			return m.selections(s.SelectionSet)
		}
	case *ast.FragmentSpread:
		if m.included(s.Directives) {
			return m.fragment(s.Definition)
		}
	}
	return size{}, nil
}

func (m *meter) included(directives ast.DirectiveList) bool {
	for _, d := range directives {
		if (d.Name == "skip" || d.Name == "include") && d.ArgumentMap(m.variables)["if"] == (d.Name == "skip") {
			return false
		}
	}
	return true
}

func (m *meter) fragment(fragment *ast.FragmentDefinition) (size, error) {
	if known, ok := m.fragments[fragment.Name]; ok {
		return known, nil
	}
	measured, err := m.selections(fragment.SelectionSet)
	m.fragments[fragment.Name] = measured
	return measured, err
}

func (m *meter) field(field *ast.Field) (size, error) {
	inner, err := m.selections(field.SelectionSet)
	if err != nil {
		return size{}, err
	}
	args := field.ArgumentMap(m.variables)
	if args["dryRun"] == false && inner.resumes {
		return size{}, fault.Invalid(
			"%s: a real call has no earlier page, so its lists take no after; read on through operation(id).report", field.Name)
	}
	length, err := lengthOf(field, args)
	if err != nil {
		return size{}, fault.At(err, "%s", field.Name)
	}
	cost := 1 + float64(max(length, 1))*(inner.cost-inner.once) + inner.once
	var once float64
	if field.Name == "urnFile" || field.Name == "tsvFile" {
		cost, once = wholeListCost, wholeListCost
	}
	if field.ObjectDefinition.OneOf("Query", "Mutation") {
		cost += rootCost
	}
	return size{depth: inner.depth + 1, cost: cost, once: once, resumes: inner.resumes || args["after"] != nil}, nil
}

// lengthOf returns how many times a field's selection is repeated.
func lengthOf(field *ast.Field, args map[string]any) (int, error) {
	if arg, paged := args["first"]; paged {
		first, err := scalar.UnmarshalInt(arg)
		if err != nil {
			return 0, err
		}
		return first, page.CheckSize(first)
	}
	// A connection's nodes have been counted with its first.
	if field.Definition.Type.Elem != nil && field.Name != "nodes" {
		return unpagedLength, nil
	}
	return 1, nil
}
