package stress

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"winnow/internal/objstore"
	"winnow/internal/server"
	"winnow/internal/testkit/apitest"
	"winnow/internal/testkit/process"
)

func TestMain(m *testing.M) { process.Main(m) }

const day = 24 * time.Hour

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal(t testing.TB, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

// onSQLite puts a server in this process on the given data folder, whichever engine the other packages are testing.
func onSQLite(folder string) apitest.Option {
	return apitest.WithConfig(func(c *server.Config) { c.DataDir, c.Database = folder, "" })
}

// shifted sets a server's clock by the real one, which is all that a real process has.
func shifted(by time.Duration) apitest.Option {
	return apitest.WithConfig(func(c *server.Config) { c.Clock = func() time.Time { return time.Now().Add(by) } })
}

func storeIn(folder string) string { return filepath.Join(folder, server.StoreFolder) }

// writeFiles fills a table's folder with n files, no two of which have the same content.
func writeFiles(t testing.TB, store, name string, n int) {
	t.Helper()
	for i := range n {
		path := filepath.Join(store, name, fmt.Sprint("part", i%3), fmt.Sprint(i))
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, fmt.Append(nil, name, " ", i), 0o600))
	}
}

// readFiles returns the content of each file below a folder, by relative path.
func readFiles(t testing.TB, folder string) map[string]string {
	t.Helper()
	files, root := map[string]string{}, os.DirFS(folder)
	must(t, fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		// Closing the shared-memory file would drop the locks that a server in this process has on it.
		if err == nil && !entry.IsDir() && !strings.HasSuffix(path, "-shm") {
			var content []byte
			content, err = fs.ReadFile(root, path)
			files[path] = string(content)
		}
		return err
	}))
	return files
}

var trashID = regexp.MustCompile("^" + objstore.TrashFolder + "[^/]+")

// contents lists a store's attached and trashed files, and its blobs, without the random parts of their names.
func contents(t testing.TB, store string) (data, blobs []string) {
	t.Helper()
	for path, content := range readFiles(t, store) {
		if strings.HasPrefix(path, objstore.BlobFolder) {
			blobs = append(blobs, content)
		} else {
			data = append(data, trashID.ReplaceAllString(path, "trash")+": "+content)
		}
	}
	slices.Sort(data)
	slices.Sort(blobs)
	return data, blobs
}

// state is what a small server shows, less the times and ids in which two that had the same calls would differ.
// Blobs are left to check, since those of a publication that failed may stay for a day.
type state struct {
	Shown any
	Files []string
}

func stateOf(t testing.TB, s *process.Server, store string) state {
	t.Helper()
	entities := s.Do(`{ entities(status: ANY, first: 100) { totalCount nodes { urn deleted data { prefix }
		aspects { name value runId } timeseries(aspect: "datasetProfile", first: 3) { nodes { value runId } } } } }`)
	rest := s.Do(`{ runs { nodes { id status } } holds { totalCount } operations { nodes { kind reason } }
		stores { policy { dataDeletionMethod deleteDataAfterDays } } recycleBin { nodes { urn hasMetadata data { objects bytes } } }
		catalogs(first: 5) { nodes { latestVersion minimumVersion numberOfVersionsToKeep storage { objects bytes }
			partitions(layer: "roads") { nodes { name version checksum } } } } }`)
	files, _ := contents(t, store)
	return state{[]any{entities.Value(), rest.Value()}, files}
}

// settle waits until the janitor has nothing left to do: no queued object, nothing expired, no version too many.
func settle(t testing.TB, s *process.Server) {
	t.Helper()
	process.Until(t, "the queue has drained", func() bool {
		if s.Do(`mutation { r: sweep(dryRun: true) { irreversible } }`).Get("r.irreversible").Bool() {
			return false
		}
		for _, c := range s.Do(`{ r: catalogs { nodes { latestVersion minimumVersion numberOfVersionsToKeep } } }`).Get("r.nodes").Array() {
			if keep := c.Get("numberOfVersionsToKeep").Int(); keep > 0 && c.Get("latestVersion").Int()-c.Get("minimumVersion").Int() >= keep {
				return false
			}
		}
		return !s.Do(`{ r: operations { nodes { status } } }`).Get(`r.nodes.#(status!="DONE")`).Exists()
	})
}
