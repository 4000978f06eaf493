package gql

import (
	"context"
	"strings"

	"github.com/99designs/gqlgen/graphql"

	"winnow/internal/role"
)

// Needs returns the role that a root field needs with the given arguments. The zero Role closes the field to everyone.
type Needs func(field string, args map[string]any) role.Role

// authorize refuses a call unless the caller may use all its root fields, so that no part of a refused request runs.
func (h *Handler) authorize(ctx context.Context, call *graphql.OperationContext) error {
	for _, field := range collectRoots(call) {
		needed := role.Reader
		if !strings.HasPrefix(field.Name, "__") {
			needed = h.needs(field.Name, field.ArgumentMap(call.Variables))
		}
		if err := role.Require(ctx, needed, "this call of "+field.Name); err != nil {
			return err
		}
	}
	return nil
}

// collectRoots finds the root fields as the executor will, through fragments, aliases and directives.
func collectRoots(call *graphql.OperationContext) []graphql.CollectedField {
	return graphql.CollectFields(call, call.Operation.SelectionSet, []string{"Query", "Mutation"})
}
