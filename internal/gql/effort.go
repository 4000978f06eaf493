package gql

import (
	"maps"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"

	"winnow/internal/fault"
)

const (
	// maxDefinitions bounds a query's operations, fragments and variables, which gqlparser looks up by scanning.
	maxDefinitions = 5000
	// maxEffort bounds a query's selections, plus the pairs of them that validation compares. Without it, a few
	// thousand fields of one name would take seconds and gigabytes to refuse.
	maxEffort = 100_000
)

// effort estimates the work of validating a query, which may still have any defect, and stops once it is too much.
type effort struct {
	fragments map[string]ast.SelectionSet
	// pending holds the selection sets that are still to be counted.
	pending []ast.SelectionSet
	spent   int
}

// checkEffort refuses a query that would be too much work to validate.
func checkEffort(query *ast.QueryDocument) error {
	e := effort{fragments: map[string]ast.SelectionSet{}}
	definitions := len(query.Operations) + len(query.Fragments)
	for _, op := range query.Operations {
		definitions += len(op.VariableDefinitions)
		e.pending = append(e.pending, op.SelectionSet)
	}
	for _, fragment := range slices.Backward(query.Fragments) { // Of two with one name, gqlparser takes the first.
		e.fragments[fragment.Name] = fragment.SelectionSet
		e.pending = append(e.pending, fragment.SelectionSet)
	}
	for i := 0; i < len(e.pending) && e.spent <= maxEffort; i++ {
		e.count(e.pending[i])
	}
	if definitions > maxDefinitions || e.spent > maxEffort {
		return fault.New(fault.LimitExceeded, "the query has too many fields, fragments or variables, or repeats them too often; split it")
	}
	return nil
}

// count goes through one level of the answer. Fields of one name are merged there, and so are their selections.
func (e *effort) count(set ast.SelectionSet) {
	repeats, merged, spread := map[string]int{}, map[string]ast.SelectionSet{}, map[string]bool{}
	set = slices.Clip(set) // Appending must not write into the query.
	for i := 0; i < len(set) && e.spent <= maxEffort; i++ {
		e.spent++
		switch s := set[i].(type) {
		case *ast.Field:
			e.spent += repeats[s.Alias]
			repeats[s.Alias]++
			if len(s.SelectionSet) > 0 {
				e.spent += len(s.SelectionSet)
				merged[s.Alias] = append(merged[s.Alias], s.SelectionSet...)
			}
		case *ast.InlineFragment:
			set = append(set, s.SelectionSet...)
		case *ast.FragmentSpread:
			e.spent += repeats["..."]
			repeats["..."]++
			if !spread[s.Name] {
				spread[s.Name] = true
				set = append(set, e.fragments[s.Name]...)
			}
		}
	}
	e.pending = slices.AppendSeq(e.pending, maps.Values(merged))
}
