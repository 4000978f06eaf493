package behaviour

import (
	"os"
	"strings"
	"testing"

	"winnow/internal/testkit/apitest"
)

// wantLoss checks that an operation has ended, and says what it has lost.
func (w *world) wantLoss(applied *apitest.Response, parts ...string) {
	w.t.Helper()
	message := w.operation(applied, "status lastError").Want("operation.status", `"DONE"`).String("operation.lastError")
	for _, part := range parts {
		if !strings.Contains(message, part) {
			w.t.Errorf("the error lacks %q: %s", part, message)
		}
	}
}

func TestARestoreShowsWhatLeftTheTrashAfterItsCommit(t *testing.T) {
	w := start(t)
	store := w.wrapStore()
	w.createWithData(a, "a")
	w.write("a", files{"late": "x"})
	w.apply(withData(a))
	path := w.newest("trashPath")
	r := w.Do(restore(a).with("wait: false"))
	w.must(os.Remove(w.path(path + "part-0")))
	store.stuck.Store(new("late"))
	if w.App().Tend(t.Context()) == nil {
		t.Error("the janitor reports no failure")
	}

	w.must(os.Remove(w.path(path + "late")))
	store.stuck.Store(nil)
	w.Tend()
	w.wantLoss(r, "2 objects", path+"part-0")
	w.wantFiles("a", files{"day=1/part-1": "defgh"})
}

func TestARestoreShowsWhatTheBucketExpiredAfterItsCommit(t *testing.T) {
	w := startOnS3(t)
	path := w.trash(a, "a/")
	r := w.Do(restore(a).with("wait: false"))
	w.bucket.Delete(path + "part-0")
	w.Tend()
	w.wantLoss(r, "1 object", path+"part-0")
}

func TestAMoveThatACrashCutShortIsNoLoss(t *testing.T) {
	w := start(t)
	w.createWithData(a, "a")
	w.apply(withData(a))
	path := w.newest("trashPath")
	r := w.Do(restore(a).with("wait: false"))
	w.must(os.Rename(w.path(path), w.path("a")))
	w.Tend()
	w.operation(r, "status lastError").Want("operation", `{"status": "DONE", "lastError": null}`)
}
