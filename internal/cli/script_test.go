package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"winnow/internal/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"winnow": func() { os.Exit(cli.Main()) }})
}

// TestScripts runs each script against an empty server of its own, which WINNOW_SERVER and WINNOW_TOKEN name and whose
// default store is the folder $STORE. Beside testscript's commands, a script has:
//
//	demo              load the sample catalog
//	graphql QUERY     run a query, which must succeed, and put its data on stdout
//	status N ARGS...  run winnow, which must exit with the status N
//	json PATH VALUE   stdout is one JSON value, with VALUE at the gjson PATH
//	keep NAME PATH    set the variable NAME to the value at PATH in stdout
func TestScripts(t *testing.T) {
	testscript.Run(t, scriptParams(filepath.Join("testdata", "script")))
}
