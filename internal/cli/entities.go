package cli

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"winnow/internal/client"
	"winnow/internal/fault"
)

func newList() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List entities",
		Long:  `List entities. A filter selects here what it selects in "winnow delete".`,
		Example: `  winnow list --platform snowflake --env PROD
  winnow list --status deleted --limit 0 --json`,
	}
	filter := addFilterFlags(cmd)
	status := addChoice(cmd, "status", "which entities to list", "live", "deleted", "any")
	return listCommand(cmd, listing{
		query: `query($filter: EntityFilter, $status: StatusFilter!, $first: Int!, $after: String) {
			entities(filter: $filter, status: $status, first: $first, after: $after) { %s } }`,
		path:    "entities",
		columns: []figure{{"URN", "urn", asText}, {"Name", "name", asText}, {"Deleted", "deletedAt", asTime}},
		more:    "type platform env deleted",
		none:    "No entities match.",
		vars: func(context.Context, *session, []string) (client.Vars, error) {
			return client.Vars{"filter": filter.input(), "status": status.enum()}, nil
		},
	})
}

func newGet() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "get",
		Short: "Show an entity's aspects, even if it is soft-deleted",
		Long: `Print an entity's aspects as one JSON object, by name, even if it is soft-deleted.

--json prints the whole entity instead, with the run that wrote each aspect.`,
		Example: `  winnow get --urn urn:li:tag:pii
  winnow get --urn "urn:li:dashboard:(looker,conversion)" -a ownership`,
	}
	urn := addRequired(cmd, "urn", "the entity's `URN`, in quotes")
	names := cmd.Flags().StringArrayP("aspect", "a", nil, "show only this versioned `aspect`; may be repeated")
	return clientCommand(cmd, func(ctx context.Context, s *session, _ []string) error {
		entity, err := s.fetch(ctx, `query($urn: String!) { entity(urn: $urn, includeDeleted: true) {
			urn type name platform env deleted deletedAt data { store prefix } aspects { name value runId writtenAt } } }`,
			client.Vars{"urn": urn.value})
		if err != nil {
			return err
		}
		if !entity.IsObject() {
			return notFound("entity", urn.String(), "list --status any")
		}
		aspects, err := pickAspects(entity.Get("aspects").Array(), *names)
		if err != nil {
			return err
		}
		if s.json {
			return writeEntity(s, entity, aspects)
		}
		if entity.Get("deleted").Bool() {
			s.note("Soft-deleted since %s.", showTime(entity.Get("deletedAt"))[0])
		}
		values := map[string]json.RawMessage{}
		for _, aspect := range aspects {
			values[aspect.Get("name").Str] = raw(aspect.Get("value"))
		}
		return writeJSON(s.stdout, values)
	})
}

// pickAspects returns the named aspects, or all if none is named.
func pickAspects(aspects []gjson.Result, names []string) ([]gjson.Result, error) {
	if len(names) == 0 {
		return aspects, nil
	}
	var present []string
	var picked []gjson.Result
	for _, aspect := range aspects {
		name := aspect.Get("name").Str
		present = append(present, name)
		if slices.Contains(names, name) {
			picked = append(picked, aspect)
		}
	}
	for _, name := range names {
		if !slices.Contains(present, name) {
			return nil, fault.New(fault.NotFound, "the entity has no versioned aspect %q; it has [%s]", name, strings.Join(present, ", "))
		}
	}
	return picked, nil
}

// writeEntity writes an entity as JSON, with only the given aspects.
func writeEntity(s *session, entity gjson.Result, aspects []gjson.Result) error {
	fields := map[string]any{}
	for name, value := range entity.Map() {
		fields[name] = raw(value)
	}
	list := make([]json.RawMessage, len(aspects))
	for i, aspect := range aspects {
		list[i] = raw(aspect)
	}
	fields["aspects"] = list
	return writeJSON(s.stdout, fields)
}
