package console_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"winnow/internal/testkit/apitest"
	"winnow/internal/testkit/testdb"
)

// The suite is an npm package, so its test is here, beside package.json.
func TestGraphQLOverHTTPAudit(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil {
		testdb.Lack(t, "the audit suite needs Node.js")
	}
	if _, err := os.Stat(filepath.Join("node_modules", "graphql-http")); err != nil {
		testdb.Lack(t, "the audit suite is not installed; run npm ci in internal/console")
	}
	s := apitest.Start(t)
	audit := exec.CommandContext(t.Context(), "node", filepath.Join("audit", "graphql.js"))
	audit.Env = append(os.Environ(), "WINNOW_SERVER="+s.URL(), "WINNOW_TOKEN="+s.Token())
	output, err := audit.CombinedOutput()
	if t.Logf("%s", output); err != nil {
		t.Error(err)
	}
}
