package behaviour

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"winnow/internal/objstore"
	"winnow/internal/testkit/apitest"
)

const trashFolder = "lake-formation-trash-dir/"

// files maps paths to contents.
type files map[string]string

// twoFiles is the data of a table, and twoFilesSize its size in a report.
var twoFiles = files{"part-0": "abc", "day=1/part-1": "defgh"}

const twoFilesSize, noData = `{"objects": 2, "bytes": 8}`, `{"objects": 0, "bytes": 0}`

// path returns where a key of the default store is on disk.
func (w *world) path(key string) string {
	return filepath.Join(w.StoreDir(objstore.DefaultName), filepath.FromSlash(key))
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// write puts files in a folder of the default store.
func (w *world) write(folder string, content files) {
	w.t.Helper()
	w.writeAt(w.path(folder), content)
}

func (w *world) writeAt(dir string, content files) {
	w.t.Helper()
	for name, text := range content {
		path := filepath.Join(dir, filepath.FromSlash(name))
		w.must(os.MkdirAll(filepath.Dir(path), 0o750))
		w.must(os.WriteFile(path, []byte(text), 0o600))
	}
}

// files reads a folder of the default store, at any depth.
func (w *world) files(folder string) files {
	w.t.Helper()
	return w.filesAt(w.path(folder))
}

func (w *world) filesAt(dir string) files {
	w.t.Helper()
	found, root := files{}, os.DirFS(dir)
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(root, name)
		found[name] = string(data)
		return err
	})
	if !errors.Is(err, fs.ErrNotExist) {
		w.must(err)
	}
	return found
}

func (w *world) wantFiles(folder string, want files) {
	w.t.Helper()
	w.equal("the files in "+folder, w.files(folder), want)
}

func attachment(urn, store, prefix string) string {
	return fmt.Sprintf(`mutation { attachData(urn: %q, store: %q, prefix: %q) { data { store prefix } } }`, urn, store, prefix)
}

// createWithData creates a table whose data is twoFiles, in a folder of the default store.
func (w *world) createWithData(urn, folder string) {
	w.t.Helper()
	w.create(urn)
	w.write(folder, twoFiles)
	w.Do(attachment(urn, objstore.DefaultName, folder))
}

const itemFields = "id urn deletedAt hasMetadata metadataExpiresAt trashPath data { objects bytes } dataExpiresAt keptBecause"

// bin reads the recycle bin, whose items are at bin.nodes.
func (w *world) bin() *apitest.Response {
	w.t.Helper()
	return w.Do("{ bin: recycleBin { totalCount nodes { " + itemFields + " } } }")
}

// newest returns a field of the newest item in the bin.
func (w *world) newest(field string) string {
	w.t.Helper()
	return w.bin().String("bin.nodes.0." + field)
}

// wantBin checks the URNs in the bin, newest first.
func (w *world) wantBin(urns ...string) {
	w.t.Helper()
	w.bin().Want("bin.nodes.#.urn", list(urns...)).Want("bin.totalCount", fmt.Sprint(len(urns)))
}

// faultyStore is a real store that fails on some objects, and counts its listings.
type faultyStore struct {
	objstore.Store
	// stuck is a part of the keys that can be neither moved nor erased.
	stuck    atomic.Pointer[string]
	listings atomic.Int64
}

// wrapStore puts a faultyStore in the place of the default store, until the next restart.
func (w *world) wrapStore() *faultyStore {
	stores := w.App().Runner.Stores
	store := &faultyStore{Store: stores[objstore.DefaultName]}
	stores[objstore.DefaultName] = store
	return store
}

func (s *faultyStore) List(ctx context.Context, folder string) iter.Seq2[objstore.Object, error] {
	s.listings.Add(1)
	return s.Store.List(ctx, folder)
}

func (s *faultyStore) Erase(ctx context.Context, objects []objstore.Object) []error {
	return unlessStuck(ctx, s, objects, func(o objstore.Object) string { return o.Key }, s.Store.Erase)
}

func (s *faultyStore) Move(ctx context.Context, moves []objstore.Move) []error {
	return unlessStuck(ctx, s, moves, func(m objstore.Move) string { return m.Key }, s.Store.Move)
}

func unlessStuck[T any](ctx context.Context, s *faultyStore, items []T, key func(T) string, do func(context.Context, []T) []error) []error {
	part := s.stuck.Load()
	stuck := func(item T) bool { return part != nil && strings.Contains(key(item), *part) }
	outcomes := do(ctx, slices.DeleteFunc(slices.Clone(items), stuck))
	for i, item := range items {
		if stuck(item) {
			outcomes = slices.Insert(outcomes, i, errors.New("the disk is read-only"))
		}
	}
	return outcomes
}
