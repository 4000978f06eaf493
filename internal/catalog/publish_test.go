package catalog_test

import (
	"context"
	"errors"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"winnow/internal/catalog"
	"winnow/internal/fault"
	"winnow/internal/objstore"
	"winnow/internal/testkit/testdb"
)

// hookedStore lets a test act between the steps of a call.
type hookedStore struct {
	objstore.Store
	afterPut func()
}

func (s *hookedStore) PutAll(ctx context.Context, items []objstore.Item) error {
	defer s.afterPut()
	return s.Store.PutAll(ctx, items)
}

// afterNextPut runs fn once, when a publication has written its blobs and not yet committed.
func (f *fixture) afterNextPut(fn func()) {
	store := f.runner.Stores["default"]
	f.runner.Stores["default"] = &hookedStore{store, func() {
		f.runner.Stores["default"] = store
		fn()
	}}
}

func TestVolatileLayerMakesNoVersionAndKeepsOnlyItsNewestValues(t *testing.T) {
	f := setup(t, "roads")
	f.publish("roads", put("live", "p", "first"), put("live", "q", ""))
	empty := f.handle("roads", "live", "q")
	// The empty blob loses its only use and gains another in the same call.
	c := f.publish("roads", put("live", "p", "second"), drop("live", "q"), use("live", "r", empty))
	p, err := c.Partition(f.ctx, "live", "p", nil)
	f.ok(err)
	f.equal([]*int64{c.LatestVersion(), p.Version}, []*int64{nil, nil})
	f.equal(f.read("roads", "live", 0), map[string]string{"p": "second", "r": ""})
	f.equal(len(f.runner.Woken()), 1)
	f.tend()
	f.wantFiles("second", "")
}

func TestRefusedPublicationChangesNothing(t *testing.T) {
	f := setup(t, "roads", "other")
	f.history("roads", "kept")
	f.history("other", "other")
	handle := f.handle("roads", "a", "p")
	elsewhere, err := f.Upload(f.ctx, "cold", strings.NewReader("cold"))
	f.ok(err)
	id, _, _ := strings.Cut(handle, "-")

	type change = catalog.PartitionChange
	good := put("a", "good", "good")
	with := func(c change) catalog.PublishInput { return input("roads", good, c) }
	on := func(c change, id string) catalog.PublishInput {
		return catalog.PublishInput{Catalog: "roads", Changes: []change{c}, Dependencies: []catalog.Dependency{{Catalog: id, Version: 1}}}
	}
	for _, test := range []struct {
		in      catalog.PublishInput
		code    fault.Code
		message string
	}{
		{input("roads"), fault.InvalidInput, "changes is empty"},
		{input("missing", good), fault.NotFound, "no catalog"},
		{with(drop("a", "good")), fault.InvalidInput, "named twice"},
		{with(put("c", "p", "x")), fault.NotFound, "changes[1]: the catalog has no layer"},
		{with(put("a", " ", "x")), fault.InvalidInput, "partition is blank"},
		{with(change{Layer: "a", Partition: "p"}), fault.InvalidInput, "exactly one"},
		{with(change{Layer: "a", Partition: "p", Data: new(""), Delete: true}), fault.InvalidInput, "exactly one"},
		{with(change{Layer: "a", Partition: "p", Data: new(""), DataHandle: &handle}), fault.InvalidInput, "exactly one"},
		{with(change{Layer: "a", Partition: "p", Data: new("!")}), fault.InvalidInput, "Base64"},
		{with(use("a", "p", "nonsense")), fault.NotFound, "no data"},
		{with(use("a", "p", id+"-guess")), fault.NotFound, "no data"},
		{with(use("a", "p", elsewhere)), fault.InvalidInput, `in the store "cold"`},
		{on(good, "roads"), fault.InvalidInput, "itself"},
		{on(good, "missing"), fault.NotFound, "dependencies[0]"},
		{on(put("live", "p", "x"), "other"), fault.InvalidInput, "volatile"},
		{catalog.PublishInput{Catalog: "roads", Changes: []change{good}, BaseVersion: new(int64(0))}, fault.Conflict, "latest version is 1"},
	} {
		_, err := f.Publish(f.ctx, test.in)
		if !fault.Is(err, test.code) || !strings.Contains(err.Error(), test.message) {
			t.Errorf("got %v, want %s with %q", err, test.code, test.message)
		}
	}
	f.equal(*f.get("roads").LatestVersion(), int64(1))
	f.wantFiles("kept", "other")
}

func TestPublicationThatLosesARaceLeavesNoFile(t *testing.T) {
	f := setup(t, "roads")
	in := input("roads", put("a", "p", "loser"))
	in.BaseVersion = new(int64(0))
	f.afterNextPut(func() { f.history("roads", "winner") })
	f.refused(failure(f.Publish(f.ctx, in)), fault.Conflict)
	f.wantFiles("winner")

	doomed := f.handle("roads", "a", "p")
	f.history("roads", "second")
	f.afterNextPut(func() { f.minimum("roads", 2, force) })
	f.refused(failure(f.Publish(f.ctx, input("roads", put("a", "q", "loser"), use("a", "r", doomed)))), fault.NotFound)
	f.wantFiles("second")
}

func TestCancelledPublicationLeavesNoFile(t *testing.T) {
	f := setup(t, "roads")
	ctx, cancel := context.WithCancel(f.ctx)
	f.afterNextPut(cancel)
	_, err := f.Publish(ctx, input("roads", put("a", "p", "x")))
	f.equal(errors.Is(err, context.Canceled), true)
	f.wantFiles()
}

func TestJanitorErasesWhatACrashLeft(t *testing.T) {
	f := setup(t, "roads")
	f.afterNextPut(runtime.Goexit)
	crashed := make(chan struct{})
	go func() {
		defer close(crashed)
		t.Error("Publish returned:", failure(f.Publish(f.ctx, input("roads", put("a", "p", "orphan")))))
	}()
	<-crashed
	f.wantFiles("orphan")
	f.check()
	f.clock.Advance(testdb.Day)
	f.tend()
	f.wantFiles()
}

func TestPublicationWhoseBlobsHaveExpiredIsRefused(t *testing.T) {
	f := setup(t, "roads")
	f.afterNextPut(func() {
		f.clock.Advance(testdb.Day)
		f.tend()
	})
	f.refused(failure(f.Publish(f.ctx, input("roads", put("a", "p", "slow")))), fault.Conflict)
	f.equal(f.read("roads", "a", 0), map[string]string{})
}

func TestBrokenUploadLeavesNoFile(t *testing.T) {
	f := setup(t)
	_, err := f.Upload(f.ctx, "default", io.MultiReader(strings.NewReader("half"), iotest.ErrReader(io.ErrUnexpectedEOF)))
	f.equal(errors.Is(err, io.ErrUnexpectedEOF), true)
	f.refused(failure(f.Upload(f.ctx, "hot", strings.NewReader("x"))), fault.NotFound)
	f.wantFiles()
}

func TestLostStoreIsUnavailable(t *testing.T) {
	f := setup(t, "roads")
	f.history("roads", "1", "2")
	handle := f.handle("roads", "a", "p")
	f.ok(os.Rename(f.dir, f.dir+".away"))
	f.refused(failure(f.Download(f.ctx, handle)), fault.Unavailable)
	f.refused(failure(f.Publish(f.ctx, input("roads", put("a", "p", "3")))), fault.Unavailable)
	f.minimum("roads", 2, force)
	f.equal(f.operations()[0].PendingObjects, int64(1))

	f.ok(os.Rename(f.dir+".away", f.dir))
	f.tend()
	f.wantFiles("2")
}
