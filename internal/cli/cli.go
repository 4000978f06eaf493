// Package cli is the winnow command.
package cli

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/signal"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"winnow/internal/fault"
	"winnow/internal/secret"
)

// databaseURL finds a misplaced URL, which may hold a password, in an error that repeats the command line.
var databaseURL = regexp.MustCompile(`postgres(ql)?://[^\s"]*`)

// Main runs the command that the process was started with, and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal asks for a clean stop. A second one ends the process as it normally would.
	context.AfterFunc(ctx, stop)
	return Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}

// Run runs the command with the given arguments, and returns its exit status. A server stops when ctx ends.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRoot()
	root.SetArgs(append([]string{}, args...)) // For nil, cobra would read os.Args.
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	// Cobra's errors have no type. Whatever goes wrong before a command starts is a mistake in its command line.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := cmp.Or(readEnvironment(cmd.Flags()), cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	asJSON, _ := cmd.Flags().GetBool("json") // A command without the flag answers in text.
	if !started {
		message := databaseURL.ReplaceAllString(strings.TrimSpace(err.Error()), "postgres://…")
		err = fault.Invalid("%s\nSee \"%s --help\".", message, cmd.CommandPath())
		asJSON = asJSON || slices.Contains(args, "--json") // Parsing may have stopped short of it.
	}
	return fail(err, asJSON, stdout, stderr)
}

func newRoot() *cobra.Command {
	// Without a command, winnow serves.
	root := newServe()
	root.Use = "winnow"
	root.Short = "Delete from a data catalog safely"
	root.Long = "Winnow is a GraphQL server that makes deleting from a data catalog safe.\n" +
		"Without a command it does what \"winnow serve\" does. To look around first, run \"winnow demo\"."
	root.Version = version()
	root.Args = nil // Lets cobra suggest a command for a mistyped one.
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetGlobalNormalizationFunc(normalizeFlag)
	addGroup(root, "Server", newServe(), newDemo(), newBackup(), newMigrate(), newCheck(), newOperations(), newTokens())
	addGroup(root, "Entities", newList(), newGet(), newDelete(), newRestore(), newIngest(), newExport())
	addGroup(root, "Data and retention", newCatalogs(), newAttach(), newPolicy(), newBin(), newHolds())
	return root
}

// version is the tag or the commit that Go recorded in the build, or "(devel)" if it recorded neither.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// addGroup adds commands under a heading in the help.
func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

// normalizeFlag accepts the spellings of DataHub's command, such as --entity_type.
func normalizeFlag(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	if name = strings.ReplaceAll(name, "_", "-"); name == "report-dir" {
		name = "reports-dir"
	}
	return pflag.NormalizedName(name)
}

// newLogger writes JSON lines, or readable ones to a terminal.
func newLogger(w io.Writer) zerolog.Logger {
	if isTerminal(w) {
		w = zerolog.ConsoleWriter{Out: w, TimeFormat: time.TimeOnly, NoColor: os.Getenv("NO_COLOR") != ""}
	}
	return zerolog.New(zerolog.SyncWriter(secret.Filter(w))).Level(zerolog.InfoLevel).With().Timestamp().Logger()
}

// isTerminal takes a reader or a writer.
func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
