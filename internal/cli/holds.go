package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"winnow/internal/client"
)

var holdFigures = []figure{
	{"Hold", "id", asText},
	{"URN", "urn", asText},
	{"Catalog", "catalog", asText},
	{"Version", "version", asText},
	{"Placed", "createdAt", asTime},
	{"By", "actor", asText},
	{"Reason", "reason", asText},
}

func newHolds() *cobra.Command {
	list := listCommand(
		&cobra.Command{Use: "list", Short: "List the holds in force, newest first", Example: `  winnow holds list`},
		listing{query: rootList("holds"), path: "holds", columns: holdFigures, none: "There are no holds."})
	return group("holds", "Protect entities and versions from everything irreversible", list, newPlaceHold(), newReleaseHold())
}

func newPlaceHold() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "place",
		Short: "Hold an entity with its data, or a catalog version",
		Example: `  winnow holds place --urn urn:li:tag:pii --reason "Privacy audit"
  winnow holds place --catalog delivery-zones --version 9 --reason "Fee dispute"`,
	}
	var urn, catalog optional
	flags := cmd.Flags()
	flags.Var(&urn, "urn", "the `URN` of the entity to hold")
	flags.Var(&catalog, "catalog", "the `catalog` of the version to hold")
	version := flags.Int64("version", 0, "the `version` to hold")
	reason := addRequired(cmd, "reason", "`text` that is shown to whoever the hold blocks")
	cmd.MarkFlagsOneRequired("urn", "catalog")
	cmd.MarkFlagsMutuallyExclusive("urn", "catalog")
	cmd.MarkFlagsRequiredTogether("catalog", "version")
	completeFlag(cmd, "catalog", catalogIDs)
	return clientCommand(cmd, func(ctx context.Context, s *session, _ []string) error {
		input := client.Vars{"urn": urn.value, "catalog": catalog.value, "reason": reason.value}
		if catalog.value != nil {
			input["version"] = *version
		}
		hold, err := s.fetch(ctx, "mutation($input: PlaceHoldInput!) { placeHold(input: $input) { "+selection(holdFigures)+"} }",
			client.Vars{"input": input})
		if err != nil {
			return err
		}
		return s.print(raw(hold), "Placed %s", describeHold(hold))
	})
}

func newReleaseHold() *cobra.Command {
	return clientCommand(&cobra.Command{
		Use:               "release ID",
		Short:             "End a hold",
		Long:              "End a hold. If what it held has expired meanwhile, the server erases it within seconds.",
		Example:           `  winnow holds release 1`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: firstArgument(holdIDs),
	}, func(ctx context.Context, s *session, args []string) error {
		hold, err := s.fetch(ctx, "mutation($id: ID!) { releaseHold(id: $id) { "+selection(holdFigures)+"} }", client.Vars{"id": args[0]})
		if err != nil {
			return err
		}
		return s.print(raw(hold), "Released %s", describeHold(hold))
	})
}

func describeHold(hold gjson.Result) string {
	subject := hold.Get("urn").Str
	if subject == "" {
		subject = fmt.Sprintf("version %s of %s", hold.Get("version"), hold.Get("catalog"))
	}
	return fmt.Sprintf("hold %s on %s", hold.Get("id"), subject)
}
