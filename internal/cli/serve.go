package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"winnow/internal/fault"
	"winnow/internal/limit"
	"winnow/internal/server"
)

func newServe() *cobra.Command {
	var config server.Config
	var stores []string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Start the server",
		Long: "Start the server.\n\n" +
			"Callers need a token. The admin token is WINNOW_ADMIN_TOKEN, or is made at the\n" +
			"first start and kept in the file admin-token in the data folder.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if config.Stores, err = parseStores(stores); err != nil {
				return err
			}
			return serve(cmd, config, func(s *server.Server) error {
				// Anywhere but on a terminal, the token would end up in someone's logs.
				if out := cmd.OutOrStdout(); isTerminal(out) {
					fmt.Fprintf(out, "Open the playground, which links to the console: %s\n", s.PlaygroundLink())
				}
				return nil
			})
		},
	}
	addAccessFlags(cmd, &config)
	addStorageFlags(cmd, &config, &stores, "a postgres:// `URL` (default: SQLite in the data folder)")
	return cmd
}

// addStorageFlags adds the flags that say where a server keeps things. stores is for parseStores.
func addStorageFlags(cmd *cobra.Command, config *server.Config, stores *[]string, databaseUsage string) {
	flags := cmd.Flags()
	flags.StringVar(&config.DataDir, "data-dir", server.DefaultDataDir, "the `folder` for the database, the token and the default store")
	flags.StringArrayVar(stores, "store", nil, "a store, as `NAME=URL` with a file:/// or s3:// URL; repeat it, or use commas in the variable")
	flags.StringVar(&config.Database, "database", "", databaseUsage)
	withVariable(flags, "data-dir", "store", "database")
}

// addAccessFlags adds the flags that every command which starts a server has.
func addAccessFlags(cmd *cobra.Command, config *server.Config) {
	flags := cmd.Flags()
	flags.StringVar(&config.Listen, "listen", server.DefaultListen, "the `host:port` to listen on")
	flags.BoolVar(&config.NoAuth, "no-auth", false, "ask callers for no token; on loopback only")
	flags.StringVar(&config.TLSCert, "tls-cert", "", "serve HTTPS with the certificate chain in this PEM `file`")
	flags.StringVar(&config.TLSKey, "tls-key", "", "the PEM `file` with the certificate's private key")
	flags.StringArrayVar((*[]string)(&config.AllowOrigins), "allow-origin", nil,
		"an `origin` whose pages may call the server; repeat it, or use commas in the variable")
	withVariable(flags, "listen", "no-auth", "tls-cert", "tls-key", "allow-origin")
}

// serve runs a server until the command's context ends. prepare runs before the first request is answered.
func serve(cmd *cobra.Command, config server.Config, prepare func(*server.Server) error) (err error) {
	// The token has no flag, which other users could read in the list of processes.
	config.AdminToken = os.Getenv("WINNOW_ADMIN_TOKEN")
	config.Logger = newLogger(cmd.ErrOrStderr())
	limit.SetSoftHeap()
	s, err := server.Open(cmd.Context(), config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	if err := prepare(s); err != nil {
		return err
	}
	return s.Serve(cmd.Context())
}

// parseStores never repeats a value in an error, as a URL may hold credentials.
func parseStores(values []string) (map[string]string, error) {
	stores := map[string]string{}
	for _, value := range values {
		name, url, ok := strings.Cut(strings.TrimSpace(value), "=")
		if !ok || strings.Contains(name, "/") {
			return nil, fault.Invalid("--store takes NAME=URL, such as lake=file:///srv/lake")
		}
		if _, taken := stores[name]; taken {
			return nil, fault.Invalid("--store names %q twice", name)
		}
		stores[name] = url
	}
	return stores, nil
}
