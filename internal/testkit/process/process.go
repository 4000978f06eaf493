// Package process runs winnow in real processes, so that a test can kill them.
//
//	func TestMain(m *testing.M) { process.Main(m) }
//
//	s := process.Start(t, "--data-dir", t.TempDir())
//	s.Kill()
//	s.Restart()
//	s.Check()
package process

import (
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"winnow/internal/cli"
)

// Token is the admin token of every server that this package starts.
const Token = "the-token-of-a-test"

// childVariable tells the test binary to be winnow, which spares building another.
const childVariable = "WINNOW_TEST_CHILD"

// Main must be the TestMain of a package that starts processes.
func Main(m *testing.M) {
	if os.Getenv(childVariable) == "" {
		os.Exit(m.Run())
	}
	// Standard input ends with the parent, so a test that crashes leaves no server behind.
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1)
	}()
	os.Exit(cli.Main())
}

// start starts winnow, without any of the user's own settings.
func start(t testing.TB, args []string, stdout, stderr io.Writer) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(self, args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "WINNOW_") })
	cmd.Env = append(cmd.Env, childVariable+"=1", "WINNOW_ADMIN_TOKEN="+Token, "WINNOW_TOKEN="+Token)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	if _, err = cmd.StdinPipe(); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	return cmd
}

// Result is how a command has ended.
type Result struct {
	Status         int
	Stdout, Stderr string
}

// Run runs a command to its end.
func Run(t testing.TB, args ...string) Result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := start(t, args, &stdout, &stderr)
	if err := cmd.Wait(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return Result{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}
