package cli

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"winnow/internal/client"
	"winnow/internal/fault"
	"winnow/internal/page"
)

// fetch runs a query that has one root field, and returns that field's value.
func (s *session) fetch(ctx context.Context, query string, vars client.Vars) (gjson.Result, error) {
	var data json.RawMessage
	err := s.api.Do(ctx, query, vars, &data)
	return gjson.GetBytes(data, "*"), err
}

// raw returns a value as the server wrote it, so that --json keeps every digit.
func raw(value gjson.Result) json.RawMessage { return json.RawMessage(value.Raw) }

// listing describes a command that lists a connection.
type listing struct {
	// query takes $first and $after, and has a %s for the connection's selection.
	query string
	// path leads to the connection.
	path    string
	columns []figure
	// more selects the fields that only --json shows.
	more string
	// none is said of an empty list.
	none string
	// vars gives the query's other variables. It may be nil.
	vars func(ctx context.Context, s *session, args []string) (client.Vars, error)
}

// listCommand makes cmd print a listing.
func listCommand(cmd *cobra.Command, l listing) *cobra.Command {
	limit := cmd.Flags().Uint32("limit", 100, "list at most this `many`; 0 lists all")
	return clientCommand(cmd, func(ctx context.Context, s *session, args []string) (err error) {
		vars := client.Vars{}
		if l.vars != nil {
			if vars, err = l.vars(ctx, s, args); err != nil {
				return err
			}
		}
		nodes, cut, err := l.read(ctx, s, vars, int(*limit))
		if err != nil {
			return err
		}
		if cut {
			defer s.note("There are more than these %d. To list all, add --limit 0.", len(nodes))
		}
		return l.print(s, nodes)
	})
}

// read returns the first nodes, and whether the limit has cut any off.
func (l listing) read(ctx context.Context, s *session, vars client.Vars, limit int) ([]json.RawMessage, bool, error) {
	first := page.MaxSize
	if limit > 0 {
		first = min(limit+1, first)
	}
	fields := selection(l.columns)
	if s.json {
		fields += l.more
	}
	query := fmt.Sprintf(l.query, "nodes { "+fields+" } pageInfo { hasNextPage endCursor }")
	all := []json.RawMessage{}
	for nodes, err := range client.Pages[json.RawMessage](ctx, s.api, query, vars, l.path, first) {
		if err != nil {
			return nil, false, err
		}
		if all = append(all, nodes...); limit > 0 && len(all) > limit {
			return all[:limit], true, nil
		}
	}
	return all, false, nil
}

func (l listing) print(s *session, nodes []json.RawMessage) error {
	if s.json {
		return writeJSON(s.stdout, nodes)
	}
	if len(nodes) == 0 {
		s.note("%s", l.none)
		return nil
	}
	values := make([]gjson.Result, len(nodes))
	for i, node := range nodes {
		values[i] = gjson.ParseBytes(node)
	}
	return writeColumns(s.stdout, l.columns, values)
}

// rootList returns the query of a listing for a root field that takes nothing but a page.
func rootList(field string) string {
	return "query($first: Int!, $after: String) { " + field + "(first: $first, after: $after) { %s } }"
}

// notFound is the error for a null, and names the command that lists what there is.
func notFound(kind, name, list string) error {
	return fault.New(fault.NotFound, "there is no %s %q; see \"winnow %s\"", kind, fault.Clip(name), list)
}

// group returns a command that only holds others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: short,
		// Without these two, cobra would answer a mistyped subcommand with help and success.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(commands...)
	return cmd
}
