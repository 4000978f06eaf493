// Package samples finds real DataHub files for tests. They are not part of this repository.
package samples

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

const variable = "WINNOW_DATAHUB_SAMPLES"

// Path returns a path inside the folder that WINNOW_DATAHUB_SAMPLES names, and skips the test if it is unset.
// The folder holds metadata files in files/, recorded requests in wire/, and a list of the model in model.json.
func Path(t testing.TB, parts ...string) string {
	t.Helper()
	root := os.Getenv(variable)
	if root == "" {
		t.Skipf("%s is not set", variable)
	}
	return filepath.Join(root, filepath.Join(parts...))
}

// Decode reads the JSON file at Path into the value that into points to.
func Decode(t testing.TB, into any, parts ...string) {
	t.Helper()
	data, err := os.ReadFile(Path(t, parts...))
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, into); err != nil {
		t.Fatalf("%s: %v", filepath.Join(parts...), err)
	}
}
