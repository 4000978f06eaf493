package cli

import (
	"context"

	"github.com/spf13/cobra"

	"winnow/internal/client"
)

var tokenFigures = []figure{
	{"Token", "name", asText},
	{"Role", "role", asText},
	{"Created", "createdAt", asTime},
	{"By", "createdBy", asText},
	{"Revoked", "revokedAt", asTime},
}

var tokenNames = fromServer("{ tokens { nodes { name } } }", "tokens.nodes.#.name")

func newTokens() *cobra.Command {
	list := listCommand(
		&cobra.Command{Use: "list", Short: "List the named tokens, revoked ones too", Example: `  winnow tokens list`},
		listing{query: rootList("tokens"), path: "tokens", columns: tokenFigures, none: "There are no named tokens."})
	return group("tokens", "Give people and connectors tokens of their own", list, newCreateToken(), newRevokeToken(), newWhoAmI())
}

func newCreateToken() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "create NAME",
		Short:             "Make a token, and print its secret",
		Long:              "Make a token. Its secret is all that goes to standard output, and cannot be shown again.",
		Example:           `  winnow tokens create snowflake-connector --role writer > connector-token`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	role := addChoice(cmd, "role", "what the token may do", "reader", "writer", "operator", "admin")
	return clientCommand(cmd, func(ctx context.Context, s *session, args []string) error {
		created, err := s.fetch(ctx,
			"mutation($name: String!, $role: Role!) { createToken(name: $name, role: $role) { secret token { "+selection(tokenFigures)+"} } }",
			client.Vars{"name": args[0], "role": role.enum()})
		if err != nil {
			return err
		}
		s.note("Created the token %s with the role %s. Its secret cannot be shown again.", args[0], role.enum())
		return s.print(raw(created), "%s", created.Get("secret").Str)
	})
}

func newRevokeToken() *cobra.Command {
	return clientCommand(&cobra.Command{
		Use:               "revoke NAME",
		Short:             "End a token, at once and on every server",
		Example:           `  winnow tokens revoke snowflake-connector`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: firstArgument(tokenNames),
	}, func(ctx context.Context, s *session, args []string) error {
		revoked, err := s.fetch(ctx, "mutation($name: String!) { revokeToken(name: $name) { "+selection(tokenFigures)+"} }",
			client.Vars{"name": args[0]})
		if err != nil {
			return err
		}
		return s.print(raw(revoked), "Revoked the token %s", args[0])
	})
}

func newWhoAmI() *cobra.Command {
	return clientCommand(&cobra.Command{
		Use:     "whoami",
		Short:   "Show the name and role of the token in use",
		Example: `  winnow tokens whoami`,
	}, func(ctx context.Context, s *session, _ []string) error {
		viewer, err := s.fetch(ctx, "{ viewer { name role } }", nil)
		if err != nil {
			return err
		}
		return s.print(raw(viewer), "%s (%s)", viewer.Get("name").Str, viewer.Get("role").Str)
	})
}
