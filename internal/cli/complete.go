package cli

import (
	"context"
	"encoding/json"
	"regexp"
	"time"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"
)

// completionTimeout keeps a slow server from freezing the shell.
const completionTimeout = 2 * time.Second

var (
	catalogIDs   = fromServer("{ catalogs { nodes { id } } }", "catalogs.nodes.#.id")
	binItems     = fromServer("{ recycleBin { nodes { id } } }", "recycleBin.nodes.#.id")
	operationIDs = fromServer("{ operations { nodes { id } } }", "operations.nodes.#.id")
	holdIDs      = fromServer("{ holds { nodes { id } } }", "holds.nodes.#.id")
)

func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	must(cmd.RegisterFlagCompletionFunc(name, complete))
}

func oneOf(values ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
}

// fromServer offers the values at a path in a query's data.
func fromServer(query, path string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
		// Cobra runs no hook of the command that it completes.
		if readEnvironment(cmd.Flags()) != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		ctx, cancel := context.WithTimeout(cmd.Context(), completionTimeout)
		defer cancel()
		var data json.RawMessage
		if api, err := connect(cmd.Flags()); err != nil || api.Do(ctx, query, nil, &data) != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		var values []string
		for _, value := range gjson.GetBytes(data, path).Array() {
			// Whoever ingests chooses a run's id, and a shell's completion script may expand it.
			if plainWord.MatchString(value.Str) {
				values = append(values, value.Str)
			}
		}
		return values, cobra.ShellCompDirectiveNoFileComp
	}
}

var plainWord = regexp.MustCompile(`^[\pL\pN_.:/@+-]+$`)

func firstArgument(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return complete(cmd, args, prefix)
	}
}
