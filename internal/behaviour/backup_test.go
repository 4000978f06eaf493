package behaviour

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"winnow/internal/backup"
	"winnow/internal/client"
	"winnow/internal/fault"
	"winnow/internal/server"
	"winnow/internal/testkit/apitest"
	"winnow/internal/testkit/process"
)

func onSQLite(c *server.Config) { c.Database = "" }

func (w *world) backUp() (folder string, result *backup.Result) {
	w.t.Helper()
	folder = filepath.Join(w.t.TempDir(), "backup")
	result, err := server.Backup(w.t.Context(), w.Config, folder)
	w.must(err)
	return folder, result
}

// goBack restarts the server on a backup.
func (w *world) goBack(folder string) {
	w.t.Helper()
	w.Config.DataDir = folder
	w.Restart()
}

func TestABackupBringsBackWhatWasErasedSince(t *testing.T) {
	w := start(t, apitest.WithConfig(onSQLite), apitest.WithStore("lake"))
	w.createWithData(a, "a")
	w.createWithData(b, "b")
	w.create(c)
	w.Do(attachment(c, "lake", "c"))
	w.apply(withData(b))
	handle, content := w.Upload("default", []byte("tile")), w.content()

	folder, result := w.backUp()
	w.equal("the result", fmt.Sprint(result.Store.Objects, result.OtherStores, result.LostBlobs), "5 [lake] []")
	w.must(filepath.Walk(folder, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has the mode %s", path, info.Mode())
		}
		return err
	}))
	w.apply(purge(w.newest("id")))
	w.apply(deletion("urn: %q, mode: HARD, deleteData: true", a))

	w.goBack(folder)
	w.Check()
	w.equal("the entities", w.content(), content)
	w.equal("the blob", string(w.Download(handle).Body), "tile")
	w.apply(restore(b))
	for _, name := range []string{"a", "b"} {
		w.equal("the files", w.filesAt(filepath.Join(folder, server.StoreFolder, name)), twoFiles)
	}
}

func TestBackupsAreWholeWhileVersionsComeAndGo(t *testing.T) {
	w := start(t, apitest.WithConfig(onSQLite))
	w.createCatalog("")
	address, err := url.Parse(w.URL())
	w.must(err)
	api, stop := client.New(address, w.Token()), make(chan struct{})
	var publisher sync.WaitGroup
	publisher.Go(func() {
		for version := 0; ; version++ {
			publish := `mutation { publish(input: {catalog: "map", changes: [` + change("roads", "A", fmt.Sprint(version)) + `]}) { id } }`
			queries := []string{publish}
			if version > 50 {
				queries = append(queries, setMinimum(version-50).forced())
			}
			for _, query := range queries {
				if err := api.Do(t.Context(), query, nil, new(any)); err != nil {
					t.Error(err)
					return
				}
			}
			select {
			case <-stop:
				return
			default:
			}
		}
	})
	finish := sync.OnceFunc(func() { close(stop); publisher.Wait() })
	defer finish()
	process.Until(t, "versions are being deleted", func() bool { return w.Do(`{ operations { totalCount } }`).Int("operations.totalCount") > 0 })
	var folders []string
	for range 3 {
		folder, _ := w.backUp()
		folders = append(folders, folder)
	}
	finish()
	for _, folder := range folders {
		w.goBack(folder)
		w.Check()
	}
}

func TestNothingExpiresInABackupUntilItIsReviewed(t *testing.T) {
	w := start(t, apitest.WithConfig(onSQLite))
	w.create(a)
	w.apply(keep(1, 1))
	w.apply(soft(a))
	folder, _ := w.backUp()
	w.passDays(2)
	w.Config.JanitorInterval = time.Millisecond
	w.goBack(folder)
	process.Until(t, "the janitor says why it waits", func() bool { return strings.Contains(w.Log.String(), backup.PauseFile) })
	w.wantBin(a)
	w.must(os.Remove(filepath.Join(folder, backup.PauseFile)))
	process.Until(t, "the entity expires", func() bool { return w.Do(`{ recycleBin { totalCount } }`).Int("recycleBin.totalCount") == 0 })
}

func TestABackupNamesBlobsThatWereLostBefore(t *testing.T) {
	w := start(t, apitest.WithConfig(onSQLite))
	w.Upload("default", []byte("tile"))
	for key := range w.files("") {
		w.must(os.Remove(w.path(key)))
		_, result := w.backUp()
		w.equal("the lost blobs", result.LostBlobs, []string{key})
		w.write("", files{key: "tile"})
	}
}

func TestBackupRefusalsLeaveNothing(t *testing.T) {
	w := start(t, apitest.WithConfig(onSQLite))
	parent := t.TempDir()
	refused := func(code fault.Code, config server.Config, folder string) {
		t.Helper()
		if _, err := server.Backup(t.Context(), config, folder); !fault.Is(err, code) {
			t.Errorf("got %v, want %s", err, code)
		}
		left, err := os.ReadDir(parent)
		w.must(err)
		w.equal("what is left", len(left), 0)
	}
	fresh := filepath.Join(parent, "backup")
	refused(fault.AlreadyExists, w.Config, parent)
	refused(fault.InvalidInput, w.Config, w.path("backup"))
	refused(fault.NotFound, server.Config{DataDir: parent}, fresh)
	refused(fault.InvalidInput, server.Config{Database: "postgres:///winnow"}, fresh)

	w.createWithData(a, "a")
	w.wrapStore().stuck.Store(new("part-0"))
	w.Do(withData(a).forced())
	refused(fault.Conflict, w.Config, fresh)
}

func TestABackupMakesItsParentFolders(t *testing.T) {
	w := start(t, apitest.WithConfig(onSQLite))
	w.create(a)
	if _, err := server.Backup(t.Context(), w.Config, w.path("backups/monday")); !fault.Is(err, fault.InvalidInput) {
		t.Errorf("got %v for a new folder in the store", err)
	}
	if _, err := os.Stat(w.path("backups")); err == nil {
		t.Error("the refusal has left a folder in the store")
	}
	folder := filepath.Join(t.TempDir(), "backups", "weekly", "monday")
	_, err := server.Backup(t.Context(), w.Config, folder)
	w.must(err)
	w.goBack(folder)
	w.wantLive(a)
}
