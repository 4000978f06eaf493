package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"winnow/internal/client"
	"winnow/internal/fault"
)

func newCatalogs() *cobra.Command {
	return group("catalogs", "List catalogs, and delete their old versions",
		newListCatalogs(), newListVersions(), newSetMinimum(), newKeep())
}

func newListCatalogs() *cobra.Command {
	return listCommand(&cobra.Command{Use: "list", Short: "List catalogs", Example: `  winnow catalogs list`}, listing{
		query: rootList("catalogs"),
		path:  "catalogs",
		columns: []figure{
			{"Catalog", "id", asText},
			{"Name", "name", asText},
			{"Minimum", "minimumVersion", asText},
			{"Latest", "latestVersion", asText},
			{"Keeps", "numberOfVersionsToKeep", asNumber},
			{"Data", "storage", asSize},
		},
		more: "store layers { id type }",
		none: "There are no catalogs.",
	})
}

func newListVersions() *cobra.Command {
	asDependencies := format{"{ catalog version }", func(v gjson.Result) (lines []string) {
		for _, dependency := range v.Array() {
			lines = append(lines, dependency.Get("catalog").Str+" version "+dependency.Get("version").String())
		}
		return lines
	}}
	return listCommand(&cobra.Command{
		Use:               "versions CATALOG",
		Short:             "List a catalog's versions, newest first",
		Example:           `  winnow catalogs versions delivery-zones`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: firstArgument(catalogIDs),
	}, listing{
		query:   `query($id: ID!, $first: Int!, $after: String) { catalog(id: $id) { versions(first: $first, after: $after) { %s } } }`,
		path:    "catalog.versions",
		columns: []figure{{"Version", "version", asText}, {"Published", "createdAt", asTime}, {"Built from", "dependencies", asDependencies}},
		none:    "The catalog has no versions.",
		vars: func(ctx context.Context, s *session, args []string) (client.Vars, error) {
			vars := client.Vars{"id": args[0]}
			catalog, err := s.fetch(ctx, `query($id: ID!) { catalog(id: $id) { id } }`, vars)
			if err == nil && !catalog.IsObject() {
				err = notFound("catalog", args[0], "catalogs list")
			}
			return vars, err
		},
	})
}

func newSetMinimum() *cobra.Command {
	return operationCommand(&cobra.Command{
		Use:               "set-minimum CATALOG VERSION",
		Short:             "Delete the versions below one",
		Long:              "Delete a catalog's versions below VERSION, and the data that no remaining version uses.",
		Example:           `  winnow catalogs set-minimum delivery-zones 8 -n`,
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: firstArgument(catalogIDs),
	}, func(_ *session, args []string) (*call, error) {
		version, err := strconv.ParseInt(args[1], 10, 64)
		if err != nil {
			return nil, fault.Invalid("the version must be a whole number, not %q", args[1])
		}
		input := client.Vars{"catalog": args[0], "version": version}
		return &call{mutation: "setMinimumVersion", args: []argument{{"input", "SetMinimumVersionInput!", input}}, figures: versionFigures}, nil
	})
}

func newKeep() *cobra.Command {
	return operationCommand(&cobra.Command{
		Use:   "keep CATALOG COUNT|all",
		Short: "Keep only the newest versions from now on, or all again",
		Long:  `Delete all but the newest COUNT versions, now and after each publication. "all" turns that off.`,
		Example: `  winnow catalogs keep delivery-zones 5
  winnow catalogs keep delivery-zones all`,
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: firstArgument(catalogIDs),
	}, func(_ *session, args []string) (*call, error) {
		input := client.Vars{"catalog": args[0]}
		if args[1] != "all" {
			count, err := strconv.Atoi(args[1])
			if err != nil {
				return nil, fault.Invalid("the count must be a whole number or \"all\", not %q", args[1])
			}
			input["numberOfVersionsToKeep"] = count
		}
		return &call{
			mutation: "setAutomaticVersionDeletion",
			args:     []argument{{"input", "SetAutomaticVersionDeletionInput!", input}},
			figures:  versionFigures,
		}, nil
	})
}
