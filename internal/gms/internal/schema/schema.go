// Package schema holds the GraphQL schema that DataHub's clients see, and its generated executor.
package schema

//go:generate go tool gqlgen generate

// Group is a part of a filter, which an entity passes if it passes every rule. Rest.li spells it as GraphQL does.
type Group struct {
	And []Rule `json:"and"`
}

// Rule tests whether a field has one of some values.
type Rule struct {
	Field     string   `json:"field"`
	Value     *string  `json:"value"`
	Values    []string `json:"values"`
	Condition string   `json:"condition"`
	Negated   bool     `json:"negated"`
}

// AllValues returns the values, whichever member holds them.
func (r Rule) AllValues() []string {
	// Clients between the two spellings send an empty value beside values.
	if r.Value == nil || *r.Value == "" && len(r.Values) > 0 {
		return r.Values
	}
	return append([]string{*r.Value}, r.Values...)
}
