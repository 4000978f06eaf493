package entity

import (
	"cmp"
	"strings"

	"winnow/internal/fault"
	"winnow/internal/sqldb"
	"winnow/internal/urn"
)

// Filter matches the entities that meet all of its given fields.
type Filter struct {
	EntityType *string `json:"entityType,omitempty"`
	Platform   *string `json:"platform,omitempty"`
	Env        *string `json:"env,omitempty"`
	Query      *string `json:"query,omitempty"`
	Container  *string `json:"container,omitempty"`
}

var escapeLike = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`).Replace

// condition is on the row e of the table entity. Listing and deleting both use it, so they select the same set.
func (f *Filter) condition(args *sqldb.Args) (string, error) {
	if f == nil {
		return "TRUE", nil
	}
	if rest := (Filter{f.EntityType, f.Platform, f.Env, f.Query, nil}); f.Container != nil && rest != (Filter{}) {
		return All{&rest, &Filter{Container: f.Container}}.condition(args)
	}
	contains := func(column, text string) string {
		return column + " LIKE " + args.Add("%"+escapeLike(fold(text))+"%") + ` ESCAPE '\'`
	}
	// Each test is as plain as can be, so that the database can answer several of one column from its index, in order.
	var conditions []string
	for _, field := range []struct {
		name  string
		text  *string
		match func(text string) string
	}{
		{"entityType", f.EntityType, func(text string) string { return "e.type = " + args.Add(fold(text)) }},
		{"platform", f.Platform, func(text string) string {
			if name := strings.TrimPrefix(fold(text), "urn:li:dataplatform:"); name != "" {
				return "e.platform = " + args.Add(name)
			}
			return "FALSE" // The column is empty for the entities that have no platform.
		}},
		{"env", f.Env, func(text string) string { return contains("e.envs", separator+text+separator) }},
		{"query", f.Query, func(text string) string { return contains("e.names", text) }},
		{"container", f.Container, func(text string) string {
			parent := "CAST(" + args.Add(text) + " AS TEXT)"
			return "e.urn <> " + parent + " AND e.id IN (" + descendants("SELECT "+parent+" AS urn") + ")"
		}},
	} {
		if field.text == nil {
			continue
		}
		if err := fault.CheckText("filter."+field.name, *field.text, urn.MaxLength); err != nil {
			return "", err
		}
		if strings.Contains(*field.text, separator) {
			return "", fault.Invalid("filter.%s holds the control character U+001F", field.name)
		}
		conditions = append(conditions, field.match(*field.text))
	}
	if f.Container != nil {
		if _, err := urn.Parse(*f.Container); err != nil {
			return "", fault.At(err, "filter.container")
		}
	}
	return cmp.Or(strings.Join(conditions, " AND "), "TRUE"), nil
}
