package behaviour

import (
	"context"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"winnow/internal/fault"
	"winnow/internal/objstore"
	"winnow/internal/sqldb"
	"winnow/internal/testkit/apitest"
	"winnow/internal/testkit/tests3"
)

// awayStore counts the objects that it is asked to move while it is away. As with a network, no two errors are alike.
type awayStore struct {
	objstore.Store
	away          atomic.Bool
	asked, errors atomic.Int64
}

func (s *awayStore) Ping(ctx context.Context) error {
	if s.away.Load() {
		return fault.Wrap(fmt.Errorf("connection %d was reset", s.errors.Add(1)), fault.Unavailable, "the store cannot be reached")
	}
	return s.Store.Ping(ctx)
}

func (s *awayStore) Move(ctx context.Context, moves []objstore.Move) []error {
	if err := s.Ping(ctx); err != nil {
		s.asked.Add(int64(len(moves)))
		return slices.Repeat([]error{err}, len(moves))
	}
	return s.Store.Move(ctx, moves)
}

// tendBesideAWriter makes a pass that is bound to fail, and in which no write could begin.
func (w *world) tendBesideAWriter() {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.t.Context(), 20*time.Second)
	defer cancel()
	runner := w.App().Runner
	w.must(runner.DB.Write(w.t.Context(), sqldb.Exclusive, func(*sqldb.Tx) error {
		if err := runner.Drain(ctx); err == nil || ctx.Err() != nil {
			w.t.Errorf("got %v, want the store's failure without a write", err)
		}
		return nil
	}))
}

func TestAStoreThatIsAwayIsTriedOnceInAPass(t *testing.T) {
	w := start(t, apitest.WithStore("lake"))
	stores := w.App().Runner.Stores
	store := &awayStore{Store: stores[objstore.DefaultName]}
	stores[objstore.DefaultName] = store
	const batch = 4000
	many := files{}
	for i := range batch {
		many[fmt.Sprint(i)] = ""
	}
	w.createWithData(a, "a")
	w.write("a", many)
	w.createWithData(b, "b")
	w.create(c)
	w.writeAt(w.StoreDir("lake")+"/c", twoFiles)
	w.Do(attachment(c, "lake", "c"))
	first := w.Do(deletion("urns: %s, deleteData: true", list(a, c)).with("wait: false"))
	second := w.Do(withData(b).with("wait: false"))

	store.away.Store(true)
	if w.App().Tend(t.Context()) == nil {
		t.Error("the janitor reports no failure")
	}
	w.equal("the objects that were tried", store.asked.Load(), int64(batch))
	w.equal("the files in the other store", w.filesAt(w.StoreDir("lake")+"/c"), files{})
	if message := w.operation(second, "lastError").String("operation.lastError"); !strings.Contains(message, "cannot be reached") {
		t.Errorf("the error names no cause: %s", message)
	}
	w.tendBesideAWriter()

	store.away.Store(false)
	w.Tend()
	w.wantPending(first, 0)
	w.wantPending(second, 0)
}

func TestARepeatedFailureIsNotWrittenAgain(t *testing.T) {
	w := start(t)
	w.createWithData(a, "a")
	w.wrapStore().stuck.Store(new("part-0"))
	w.wantPending(w.apply(withData(a)), 1)
	w.tendBesideAWriter()
}

// slowStore runs a function before it moves anything.
type slowStore struct {
	objstore.Store
	before func()
}

func (s slowStore) Move(ctx context.Context, moves []objstore.Move) []error {
	s.before()
	return s.Store.Move(ctx, moves)
}

func TestTheJanitorDoesNotWaitForACallersMove(t *testing.T) {
	w := start(t)
	w.createWithData(a, "a")
	stores := w.App().Runner.Stores
	stores[objstore.DefaultName] = slowStore{stores[objstore.DefaultName], func() {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
		defer cancel()
		if err := w.App().Tend(ctx); err != nil {
			t.Error(err)
		}
	}}
	w.wantPending(w.apply(withData(a)), 0)
}

// watchedBucket runs a function, once, at the next ping or listing.
type watchedBucket struct {
	objstore.Bucket
	onPing, onList atomic.Pointer[func()]
}

func (w cloud) watchBucket() *watchedBucket {
	stores := w.App().Runner.Stores
	bucket := &watchedBucket{Bucket: stores[objstore.DefaultName].(objstore.Bucket)}
	stores[objstore.DefaultName] = bucket
	return bucket
}

func (b *watchedBucket) Ping(ctx context.Context) error {
	if run := b.onPing.Swap(nil); run != nil {
		(*run)()
	}
	return b.Bucket.Ping(ctx)
}

func (b *watchedBucket) List(ctx context.Context, folder string) iter.Seq2[objstore.Object, error] {
	if run := b.onList.Swap(nil); run != nil {
		(*run)()
	}
	return b.Bucket.List(ctx, folder)
}

func TestAHoldThatTheJanitorSheltersFirstIsNoFailure(t *testing.T) {
	w := startOnS3(t)
	w.trash(a, "a/")
	w.watchBucket().onPing.Store(new(w.Tend))
	w.hold(a)
	w.wantObjects(trashFolder, nil)
	const moves = `winnow_operations_total{kind="moveHeldData",`
	if scraped := w.metrics(); strings.Count(scraped, moves) != 1 || !strings.Contains(scraped, moves+`outcome="APPLIED"} 1`) {
		t.Error("the metrics show something other than one applied move")
	}
}

func TestLookingForExpiredTrashDoesNotDelayErasure(t *testing.T) {
	w := startOnS3(t)
	w.setRules(rule{"theirs", tests3.Root + trashFolder, 2})
	w.trash(a, "a/")
	w.passDays(2)
	bucket := w.watchBucket()
	bucket.onList.Store(new(func() {
		w.create(b)
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		w.must(w.App().Runner.DB.Scrub(ctx))
	}))
	w.Tend()
	w.equal("the folder was listed", bucket.onList.Load() == nil, true)
}

func TestAPlanAsksOnceWhetherItsBucketHasVersions(t *testing.T) {
	w := startOnS3(t)
	var items []string
	for _, name := range []string{"x", "y"} {
		w.trash(table(name), name+"/")
		items = append(items, w.newest("id"))
	}
	w.createWithData(a, "a/")
	w.createWithData(b, "b/")
	w.apply(directly)
	var asked atomic.Int64
	w.bucket.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Query().Has("versioning") {
			asked.Add(1)
		}
		return false
	})
	for _, c := range []call{purge(items...), deletion("urns: %s, deleteData: true", list(a, b))} {
		w.Do(c.dry())
		w.equal("the requests of "+c.field, asked.Swap(0), int64(1))
	}
}
