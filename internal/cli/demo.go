package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"winnow/internal/demo"
	"winnow/internal/server"
)

func newDemo() *cobra.Command {
	var config server.Config
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Serve a sample catalog from a temporary folder",
		Long:  "Serve a sample catalog from a temporary folder, which is removed on exit.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if config.DataDir, err = os.MkdirTemp("", "winnow-demo-"); err != nil {
				return err
			}
			defer func() { err = errors.Join(err, os.RemoveAll(config.DataDir)) }()
			return serve(cmd, config, func(s *server.Server) error {
				if err := demo.Load(cmd.Context(), s.App, filepath.Join(config.DataDir, server.StoreFolder)); err != nil {
					return fmt.Errorf("load the sample catalog: %w", err)
				}
				fmt.Fprintf(cmd.OutOrStdout(),
					"The sample catalog is ready. Open the playground, which links to the console:\n\n  %s\n\n"+
						"Ctrl-C stops the server and removes its data.\n",
					s.PlaygroundLink())
				return nil
			})
		},
	}
	addAccessFlags(cmd, &config)
	return cmd
}
