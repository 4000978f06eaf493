package gms

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"winnow/internal/entity"
	"winnow/internal/fault"
	"winnow/internal/gms/internal/schema"
)

const (
	equal   = "EQUAL"
	contain = "CONTAIN"

	// maxTests keeps a search well within the size of expression that a database takes.
	maxTests = 200
)

// filter is passed by whatever passes one of its groups. Without groups, everything does.
type filter struct {
	Or []schema.Group `json:"or"`
}

// field is something that a rule can test.
type field struct {
	condition string
	match     func(q query, value string) (entity.Match, error)
}

// fields has all that a search can test. What a search finds is about to be deleted, so any other is refused.
var fields = map[string]field{
	"platform":         {equal, byPlatform},
	"tool":             {equal, byPlatform},
	"origin":           {equal, byEnv},
	"env":              {equal, byEnv},
	"customProperties": {equal, query.byProperty},
	"browsePathV2":     {contain, byParent},
	"platformInstance": {equal, byParent},
	"removed":          {equal, byRemoved},
}

// query is a search of either protocol.
type query struct {
	filter
	types          []string
	text           string
	includeDeleted bool
}

// match translates the query into the tests that Winnow's own filters make.
func (q query) match() (entity.Match, error) {
	if q.size() > maxTests {
		return nil, fault.New(fault.LimitExceeded, "the search has %d types, groups and values; the limit is %d", q.size(), maxTests)
	}
	var types, groups entity.Any
	for _, name := range q.types {
		types = append(types, &entity.Filter{EntityType: &name})
	}
	if len(q.Or) == 0 {
		q.Or = []schema.Group{{}}
	}
	for _, group := range q.Or {
		match, err := q.matchGroup(group)
		if err != nil {
			return nil, err
		}
		groups = append(groups, match)
	}
	all := entity.All{groups}
	if q.types != nil {
		all = append(all, types)
	}
	if q.text != "*" {
		all = append(all, &entity.Filter{Query: &q.text})
	}
	return all, nil
}

func (q query) size() int {
	n := len(q.types) + len(q.Or)
	for _, group := range q.Or {
		for _, rule := range group.And {
			n += len(rule.AllValues())
		}
	}
	return n
}

// matchGroup leaves out soft-deleted entities, unless the query includes them or the group has a rule about them.
func (q query) matchGroup(group schema.Group) (entity.Match, error) {
	var all entity.All
	for _, rule := range group.And {
		match, err := q.matchRule(rule)
		if err != nil {
			return nil, err
		}
		all = append(all, match)
	}
	if !q.includeDeleted && !slices.ContainsFunc(group.And, func(rule schema.Rule) bool { return fieldName(rule) == "removed" }) {
		all = append(all, entity.HasStatus(entity.StatusLive))
	}
	return all, nil
}

func (q query) matchRule(rule schema.Rule) (entity.Match, error) {
	f, ok := fields[fieldName(rule)]
	if !ok {
		return nil, unknownField(rule.Field, slices.Sorted(maps.Keys(fields)))
	}
	if err := checkRule(rule, f.condition); err != nil {
		return nil, err
	}
	var values entity.Any
	for _, value := range rule.AllValues() {
		match, err := f.match(q, value)
		if err != nil {
			return nil, err
		}
		values = append(values, match)
	}
	if rule.Negated {
		return entity.Not{Match: values}, nil
	}
	return values, nil
}

// fieldName drops the suffix that asks DataHub's index for an exact match.
func fieldName(rule schema.Rule) string { return strings.TrimSuffix(rule.Field, ".keyword") }

func unknownField(name string, known []string) error {
	return fault.Invalid("Winnow cannot filter on the field %q; it knows %s", fault.Clip(name), strings.Join(known, ", "))
}

func checkRule(rule schema.Rule, condition string) error {
	if given := cmp.Or(rule.Condition, equal); given != condition {
		return fault.Invalid("the field %s takes only the condition %s, not %q", rule.Field, condition, fault.Clip(given))
	}
	if len(rule.AllValues()) == 0 {
		return fault.Invalid("the rule on the field %s has no values", rule.Field)
	}
	return nil
}

func byPlatform(_ query, value string) (entity.Match, error) {
	return &entity.Filter{Platform: &value}, nil
}
func byEnv(_ query, value string) (entity.Match, error) { return &entity.Filter{Env: &value}, nil }
func byParent(_ query, value string) (entity.Match, error) {
	return &entity.Filter{Container: &value}, nil
}

func byRemoved(_ query, value string) (entity.Match, error) {
	switch value {
	case "true":
		return entity.HasStatus(entity.StatusDeleted), nil
	case "false":
		return entity.HasStatus(entity.StatusLive), nil
	case "": // This is how old clients ask for both.
		return entity.All{}, nil
	}
	return nil, fault.Invalid("the field removed is true or false, not %q", fault.Clip(value))
}

// byProperty serves --env, which looks for the environment in origin, in env and in two custom properties. Winnow
// keeps the four as one fact. A test of a property alone is refused, since it would match more than it asks for.
func (q query) byProperty(value string) (entity.Match, error) {
	name, env, _ := strings.Cut(value, "=")
	testsOrigin := func(group schema.Group) bool {
		return slices.ContainsFunc(group.And, func(rule schema.Rule) bool {
			return fieldName(rule) == "origin" && slices.Contains(rule.AllValues(), env)
		})
	}
	if name != "env" && name != "instance" || !slices.ContainsFunc(q.Or, testsOrigin) {
		return nil, fault.Invalid("Winnow cannot filter on the custom property %q, except as part of --env", fault.Clip(value))
	}
	return byEnv(q, env)
}
