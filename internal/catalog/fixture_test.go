package catalog_test

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"winnow/internal/catalog"
	"winnow/internal/fault"
	"winnow/internal/objstore"
	"winnow/internal/operation"
	"winnow/internal/page"
	"winnow/internal/sqldb"
	"winnow/internal/testkit/testdb"
)

var (
	force  = operation.Options{Force: true}
	dryRun = operation.Options{DryRun: true}
)

// reporter is what testing.T and rapid.T share.
type reporter interface {
	Helper()
	Fatalf(format string, args ...any)
}

// fixture is a service on a real database, with the stores default and cold in real folders.
type fixture struct {
	*catalog.Service
	t      reporter
	ctx    context.Context
	clock  *testdb.Clock
	runner *operation.Runner
	dir    string // of the default store
}

// setup returns a fixture with the given catalogs, and runs the integrity check when the test ends.
func setup(t testing.TB, catalogs ...string) *fixture {
	t.Helper()
	f := open(t, catalogs...)
	t.Cleanup(func() {
		f.t, f.ctx = t, context.Background()
		f.check()
	})
	return f
}

// open is setup without the check.
func open(t testing.TB, catalogs ...string) *fixture {
	t.Helper()
	f := &fixture{t: t, ctx: t.Context(), clock: new(testdb.Clock), dir: t.TempDir()}
	f.runner = operation.NewRunner(testdb.Open(t, f.clock), objstore.Set{
		"default": openDir(t, f.dir), "cold": openDir(t, t.TempDir()),
	})
	f.Service = catalog.New(f.runner)
	for _, id := range catalogs {
		f.create(id)
	}
	return f
}

func openDir(t testing.TB, path string) objstore.Store {
	t.Helper()
	store, err := objstore.OpenDir(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := store.Close(); err != nil {
			t.Error(err)
		}
	})
	return store
}

func (f *fixture) ok(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatalf("unexpected error: %v", err)
	}
}

func (f *fixture) refused(err error, code fault.Code) {
	f.t.Helper()
	if !fault.Is(err, code) {
		f.t.Fatalf("got the error %v, want %s", err, code)
	}
}

func (f *fixture) equal(got, want any) {
	f.t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		f.t.Fatalf("-want +got:\n%s", diff)
	}
}

// failure drops a call's result.
func failure[T any](_ T, err error) error { return err }

// create adds a catalog with the versioned layers a and b, and the volatile layer live.
func (f *fixture) create(id string) {
	f.t.Helper()
	layers := []catalog.LayerInput{{ID: "a"}, {ID: "b"}, {ID: "live", Type: catalog.Volatile}}
	f.ok(failure(f.Create(f.ctx, catalog.CreateInput{ID: id, Store: "default", Layers: layers})))
}

func (f *fixture) get(id string) *catalog.Catalog {
	f.t.Helper()
	c, err := f.Catalog(f.ctx, id)
	f.ok(err)
	return c
}

func put(layer, name, content string) catalog.PartitionChange {
	return catalog.PartitionChange{Layer: layer, Partition: name, Data: new(base64.StdEncoding.EncodeToString([]byte(content)))}
}

func use(layer, name, handle string) catalog.PartitionChange {
	return catalog.PartitionChange{Layer: layer, Partition: name, DataHandle: &handle}
}

func drop(layer, name string) catalog.PartitionChange {
	return catalog.PartitionChange{Layer: layer, Partition: name, Delete: true}
}

func input(id string, changes ...catalog.PartitionChange) catalog.PublishInput {
	return catalog.PublishInput{Catalog: id, Changes: changes}
}

func (f *fixture) publish(id string, changes ...catalog.PartitionChange) *catalog.Catalog {
	f.t.Helper()
	c, err := f.Publish(f.ctx, input(id, changes...))
	f.ok(err)
	return c
}

// history publishes each content in turn as partition p of layer a.
func (f *fixture) history(id string, contents ...string) {
	f.t.Helper()
	for _, content := range contents {
		f.publish(id, put("a", "p", content))
	}
}

// depend publishes a version of routes that depends on a version of roads.
func (f *fixture) depend(version int64) error {
	in := input("routes", drop("a", "p"))
	in.Dependencies = []catalog.Dependency{{Catalog: "roads", Version: version}}
	return failure(f.Publish(f.ctx, in))
}

func (f *fixture) upload(content string) string {
	f.t.Helper()
	handle, err := f.Upload(f.ctx, "default", strings.NewReader(content))
	f.ok(err)
	return handle
}

func (f *fixture) tryMinimum(id string, version int64, options operation.Options) (*catalog.VersionDeletionReport, error) {
	ctx, cancel := context.WithCancel(f.ctx) // A dry run keeps its snapshot until its context ends.
	defer cancel()
	return f.SetMinimumVersion(ctx, catalog.SetMinimumVersionInput{Catalog: id, Version: version}, options)
}

func (f *fixture) minimum(id string, version int64, options operation.Options) *catalog.VersionDeletionReport {
	f.t.Helper()
	report, err := f.tryMinimum(id, version, options)
	f.ok(err)
	return report
}

// figures returns what a dry run and its real call must agree on.
func figures(r *catalog.VersionDeletionReport) []any {
	return []any{r.Plan, r.Irreversible, r.Summary, r.PreviousMinimumVersion, r.MinimumVersion,
		r.VersionsDeleted, r.PartitionsDeleted, r.PartitionsDeletedByLayer, r.DataErased}
}

// tend makes a janitor's pass.
func (f *fixture) tend() {
	f.t.Helper()
	f.ok(f.Tend(f.ctx))
	f.ok(f.runner.Drain(f.ctx))
}

func (f *fixture) handle(id, layer, name string) string {
	f.t.Helper()
	p, err := f.get(id).Partition(f.ctx, layer, name, nil)
	f.ok(err)
	return p.DataHandle
}

func (f *fixture) download(handle string) string {
	f.t.Helper()
	data, err := f.Download(f.ctx, handle)
	f.ok(err)
	content, err := io.ReadAll(data)
	f.ok(err)
	f.ok(data.Close())
	f.equal([]any{data.Size, data.Checksum}, describe(string(content)))
	return string(content)
}

func describe(content string) []any {
	sum := sha256.Sum256([]byte(content))
	return []any{int64(len(content)), hex.EncodeToString(sum[:])}
}

// read returns a layer's contents by name, read in small pages. Version 0 is the latest.
func (f *fixture) read(id, layer string, version int64) map[string]string {
	f.t.Helper()
	contents := map[string]string{}
	for c, request := f.get(id), (page.Request{First: 2}); ; {
		found, err := c.Partitions(f.ctx, layer, sqldb.Optional(version), request)
		f.ok(err)
		for _, p := range found.Nodes {
			contents[p.Name] = f.download(p.DataHandle)
			f.equal([]any{p.Size, p.Checksum()}, describe(contents[p.Name]))
		}
		if !found.PageInfo.HasNextPage {
			total, err := found.TotalCount(f.ctx)
			f.ok(err)
			f.equal(int(total), len(contents))
			return contents
		}
		request.After = *found.PageInfo.EndCursor
	}
}

// paths returns the files of the default store, by content.
func (f *fixture) paths() (byContent map[string]string, contents []string) {
	f.t.Helper()
	byContent = map[string]string{}
	f.ok(filepath.WalkDir(f.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		byContent[string(content)], contents = path, append(contents, string(content))
		return err
	}))
	return byContent, contents
}

// wantFiles fails unless the default store's files have exactly these contents.
func (f *fixture) wantFiles(want ...string) {
	f.t.Helper()
	_, got := f.paths()
	f.equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
}

func (f *fixture) problems() []string {
	f.t.Helper()
	var findings operation.Findings
	f.ok(f.runner.DB.Read(f.ctx, func(tx *sqldb.Tx) error { f.Check(tx, &findings); return nil }))
	return findings.Problems()
}

func (f *fixture) check() {
	f.t.Helper()
	f.equal(f.problems(), []string{})
}
