package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"winnow/internal/fault"
)

func newCheck() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "check",
		Short:   "Check the database against its invariants and the stores",
		Example: `  winnow check`,
	}
	return clientCommand(cmd, func(ctx context.Context, s *session, _ []string) error {
		result, err := s.fetch(ctx, "{ check { ok problems } }", nil)
		if err != nil {
			return err
		}
		if result.Get("ok").Bool() {
			return s.print(raw(result), "Nothing is wrong.")
		}
		if !s.json {
			for _, problem := range result.Get("problems").Array() {
				fmt.Fprintln(s.stdout, printable(problem.Str))
			}
		}
		return reportError{fault.New(codeCheckFailed, "the check found problems"), raw(result)}
	})
}
