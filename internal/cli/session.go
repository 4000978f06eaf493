package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"winnow/internal/auth"
	"winnow/internal/client"
	"winnow/internal/fault"
	"winnow/internal/server"
	"winnow/internal/urn"
)

// session is what a client command works with.
type session struct {
	api            *client.Client
	stdin          io.Reader
	stdout, stderr io.Writer
	// json asks for nothing but JSON on stdout.
	json bool
}

// clientCommand makes cmd a client of a server: it adds --server, --data-dir and --json, and calls run once connected.
// Unless cmd.Args says otherwise, the command takes no arguments.
func clientCommand(cmd *cobra.Command, run func(ctx context.Context, s *session, args []string) error) *cobra.Command {
	flags := cmd.Flags()
	flags.String("server", "http://"+server.DefaultListen, "the server's `URL`; its token is $WINNOW_TOKEN")
	flags.String("data-dir", server.DefaultDataDir, "a local server's data `folder`, to find its token in")
	flags.String("tls-ca", "", "trust the authorities in this PEM `file`, and not the system's")
	flags.Bool("json", false, "print JSON, and nothing else, on standard output")
	withVariable(flags, "server", "data-dir", "tls-ca")
	if cmd.Args == nil {
		cmd.Args, cmd.ValidArgsFunction = noArguments, cobra.NoFileCompletions
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		api, err := connect(flags)
		if err != nil {
			return err
		}
		s := &session{api: api, stdin: cmd.InOrStdin(), stdout: cmd.OutOrStdout(), stderr: cmd.ErrOrStderr()}
		if s.json, err = flags.GetBool("json"); err != nil {
			return err
		}
		return withConnectionHint(run(cmd.Context(), s, args))
	}
	return cmd
}

// noArguments is cobra.NoArgs, with a hint for the likeliest slip.
func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) > 0 && urn.HasPrefix(args[0]) && cmd.Flags().Lookup("urn") != nil {
		return fmt.Errorf("put --urn before %q", fault.Clip(args[0]))
	}
	return cobra.NoArgs(cmd, args)
}

// connect returns a client of the server that a client command's flags name.
func connect(flags *pflag.FlagSet) (*client.Client, error) {
	address := strings.TrimSpace(flags.Lookup("server").Value.String())
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, fault.Invalid("--server takes a URL, such as https://winnow.example.com")
	}
	api := client.New(base, findToken(base, flags.Lookup("data-dir").Value.String()))
	if path := flags.Lookup("tls-ca").Value.String(); path != "" {
		return api, fault.At(api.Trust(path), "--tls-ca")
	}
	return api, nil
}

// findToken prefers the token that the user gave. One that merely lies in a data folder never leaves this machine.
func findToken(base *url.URL, dataDir string) string {
	token := os.Getenv("WINNOW_TOKEN")
	if token == "" && auth.IsLoopback(base.Host) {
		// Without the file there is no token to send, and the server says whether it wants one.
		text, _ := os.ReadFile(filepath.Join(dataDir, auth.TokenFile))
		token = string(text)
	}
	return strings.TrimSpace(token)
}

// withConnectionHint adds what only the command line knows: which of its settings to look at.
func withConnectionHint(err error) error {
	var hint string
	switch {
	case fault.Is(err, fault.Unauthenticated):
		hint = "Set WINNOW_TOKEN to a valid token or, for a server on this machine, name its folder with --data-dir"
	case errors.As(err, new(*tls.CertificateVerificationError)):
		hint = "If the server has a private certificate, name its authority with --tls-ca or WINNOW_TLS_CA"
	case errors.As(err, new(client.NoAnswerError)):
		hint = "Check that the server is running, and that --server or WINNOW_SERVER names it"
	default:
		return err
	}
	return fmt.Errorf("%w\n%s", err, hint)
}

// open opens a file, or standard input for "-".
func (s *session) open(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(s.stdin), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.Invalid("%v", err)
	}
	return file, nil
}

// print writes a command's result: value with --json, and otherwise a line of text.
func (s *session) print(value any, format string, args ...any) error {
	if s.json {
		return writeJSON(s.stdout, value)
	}
	_, err := fmt.Fprintln(s.stdout, printable(fmt.Sprintf(format, args...)))
	return err
}

// note writes a line that is not part of the result.
func (s *session) note(format string, args ...any) {
	fmt.Fprintln(s.stderr, printable(fmt.Sprintf(format, args...)))
}
