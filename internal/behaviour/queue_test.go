package behaviour

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"winnow/internal/fault"
	"winnow/internal/testkit/apitest"
)

func (w *world) wantPending(applied *apitest.Response, objects int) {
	w.t.Helper()
	status := map[bool]string{true: "RECLAIMING", false: "DONE"}[objects > 0]
	w.operation(applied, "status pendingObjects").Want("operation", fmt.Sprintf(`{"status": %q, "pendingObjects": %d}`, status, objects))
}

func TestQueuedWorkOutlastsARestart(t *testing.T) {
	w := start(t)
	w.createWithData(a, "sales/a")
	w.create(b)
	r := w.Do(withData(a).with("wait: false")).Want("r.dataTrashed", twoFilesSize)
	w.wantHidden(a)
	w.wantFiles("sales/a", twoFiles)
	w.Restart()
	w.wantPending(r, 2)
	w.Check()
	for _, c := range []call{restore(a), purge(w.newest("id")), deletion("urn: %q, mode: HARD, deleteData: true", a)} {
		w.refuseBoth(fault.Conflict, c)
	}
	w.apply(hard(a))
	w.refuse(fault.Conflict, attachment(b, "default", "sales"))

	w.Tend()
	w.wantPending(r, 0)
	w.wantFiles("sales", nil)
	w.wantFiles(w.newest("trashPath"), twoFiles)
}

func TestQueuedWorkPassesOverWhatChangedAfterTheCall(t *testing.T) {
	for name, policy := range map[string]call{"trashing": keep(5, 5), "erasing": directly} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			w.createWithData(a, "a")
			w.write("a", files{"vanishes": "x"})
			w.apply(policy)
			r := w.Do(withData(a).with("force: true, wait: false"))
			later := files{"part-0": "rewritten", "part-2": "new"}
			w.write("a", later)
			w.must(os.Remove(w.path("a/vanishes")))
			w.Tend()
			w.wantPending(r, 0)
			w.wantFiles("a", later)
			w.bin().Want("bin.nodes.0.data.objects", fmt.Sprint(len(w.files(trashFolder))))
		})
	}
}

func TestAQueuedRestoreWaitsForItsWayToClear(t *testing.T) {
	w := start(t)
	w.createWithData(a, "a")
	w.apply(withData(a))
	r := w.Do(restore(a).with("wait: false"))
	w.write("a", files{"part-0": "written meanwhile"})
	if w.App().Tend(t.Context()) == nil {
		t.Error("the janitor reports no failure")
	}
	w.wantPending(r, 1)
	w.wantFiles("a", files{"part-0": "written meanwhile", "day=1/part-1": "defgh"})
	w.must(os.Remove(w.path("a/part-0")))
	w.Tend()
	w.wantFiles("a", twoFiles)
}

func TestOneStuckObjectHoldsUpNoOther(t *testing.T) {
	w := start(t)
	store, content := w.wrapStore(), files{}
	for i := range 98 {
		content[fmt.Sprint("file-", i)] = "x"
	}
	w.createWithData(a, "a")
	w.write("a", content)
	w.apply(keep(1, 1))
	w.apply(withData(a))
	path := w.newest("trashPath")
	w.passDays(1)

	store.stuck.Store(new("file-50"))
	r := w.apply(sweep).Want("r.dataErased.objects", "100")
	w.wantPending(r, 1)
	if message := r.String("r.operation.lastError"); !strings.Contains(message, "file-50") || !strings.Contains(message, "read-only") {
		t.Errorf("the error names no object or cause: %s", message)
	}
	w.wantFiles(path, files{"file-50": "x"})
	w.Check()

	store.stuck.Store(nil)
	w.Tend()
	w.operation(r, "status lastError").Want("operation", `{"status": "DONE", "lastError": null}`)
	w.wantFiles("", nil)
}

func TestDataDoesNotExpireOnItsWayToTheTrash(t *testing.T) {
	w := start(t)
	store := w.wrapStore()
	w.createWithData(a, "a")
	w.apply(keep(1, 5))
	store.stuck.Store(new("part-0"))
	w.wantPending(w.apply(withData(a)), 1)
	w.passDays(2)
	w.apply(sweep).Want("r.dataErased", noData)
	store.stuck.Store(nil)
	w.Tend()
	w.Tend()
	w.wantFiles("", nil)
}
