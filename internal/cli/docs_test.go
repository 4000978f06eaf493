package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestDocumentedCommands runs the guide's sh blocks, in order, in a shell and against the sample catalog.
func TestDocumentedCommands(t *testing.T) {
	guide, err := os.ReadFile(filepath.Join("..", "..", "docs", "command-line.md"))
	if err != nil {
		t.Fatal(err)
	}
	var commands strings.Builder
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllSubmatch(guide, -1) {
		commands.Write(block[1])
	}
	script := "[!exec:sh] skip\ndemo\nexec sh -ex guide.sh\nstdout 'Done: operation'\nexec winnow check\n-- guide.sh --\n" + commands.String()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "guide.txtar"), []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, scriptParams(dir))
}
