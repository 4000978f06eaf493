package cli_test

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"winnow/internal/demo"
	"winnow/internal/testkit/apitest"
)

type serverKey struct{}

func scriptParams(dir string) testscript.Params {
	return testscript.Params{
		Dir:   dir,
		Setup: startServer,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"demo":    scriptCommand(0, loadDemo),
			"graphql": scriptCommand(1, runQuery),
			"tend":    scriptCommand(0, func(ts *testscript.TestScript, _ []string) { ts.Check(serverOf(ts).App().Tend(context.Background())) }),
			"status":  scriptCommand(2, wantStatus),
			"json":    scriptCommand(2, wantJSON),
			"keep":    scriptCommand(2, func(ts *testscript.TestScript, args []string) { ts.Setenv(args[0], valueAt(ts, args[1])) }),
		},
	}
}

func startServer(env *testscript.Env) error {
	t, ok := env.T().(testing.TB)
	if !ok {
		return errors.New("the script does not run in a Go test")
	}
	s := apitest.Start(t)
	env.Values[serverKey{}] = s
	env.Setenv("WINNOW_SERVER", s.URL())
	env.Setenv("WINNOW_TOKEN", s.Token())
	env.Setenv("STORE", s.StoreDir("default"))
	return nil
}

func scriptCommand(minArgs int, run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < minArgs {
			ts.Fatalf("the command takes at least %d arguments, and no !", minArgs)
		}
		run(ts, args)
	}
}

func serverOf(ts *testscript.TestScript) *apitest.Server {
	return ts.Value(serverKey{}).(*apitest.Server)
}

func loadDemo(ts *testscript.TestScript, _ []string) {
	ts.Check(demo.Load(context.Background(), serverOf(ts).App(), ts.Getenv("STORE")))
}

func runQuery(ts *testscript.TestScript, args []string) {
	fmt.Fprintln(ts.Stdout(), serverOf(ts).Do(args[0]).Get("").Raw)
}

func wantStatus(ts *testscript.TestScript, args []string) {
	status, err := 0, ts.Exec("winnow", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func wantJSON(ts *testscript.TestScript, args []string) {
	if got := valueAt(ts, args[0]); got != args[1] {
		ts.Fatalf("%s is %s, want %s", args[0], got, args[1])
	}
}

func valueAt(ts *testscript.TestScript, path string) string {
	text := ts.ReadFile("stdout")
	value := gjson.Get(gjson.Get(text, "@ugly").Raw, path)
	if !gjson.Valid(text) || !value.Exists() {
		ts.Fatalf("stdout is not one JSON value with %s", path)
	}
	if value.Type == gjson.String {
		return value.Str
	}
	return value.Raw
}
