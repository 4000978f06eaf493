package cluster

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"winnow/internal/fault"
)

func TestServersWithoutDataNeedNoSharedFolder(t *testing.T) {
	c := newCluster(t)
	one, two := serveOn(t, c.database, ""), serveOn(t, c.database, "")
	one.Do(ingest("run", "first", "a"))
	one.Do(createCatalog("north"))
	one.Check()
	one.Tend()
	two.Restart()
	two.Do(trash("a", ""))
	two.Check()
	equal(t, "/readyz", []int{readiness(one), readiness(two)}, []int{http.StatusOK, http.StatusOK})
	contains(t, two.Log.String(), "the same WINNOW_ADMIN_TOKEN")
}

func TestAServerWithAnotherFolderLeavesTheDataAlone(t *testing.T) {
	c := newCluster(t)
	stranger, owner := serveOn(t, c.database, ""), c.serve()
	equal(t, "/readyz before there is data", readiness(stranger), http.StatusOK)
	file := attachFile(t, owner, c.store, "a")
	owner.Do(createCatalog("north"))
	handle := owner.Do(publish("north", "p")).String("r.partition.dataHandle")

	contains(t, stranger.Refused(fault.Unavailable, trash("a", "")), "--store default=")
	stranger.Refused(fault.Unavailable, publish("north", "p"))
	equal(t, "a download", stranger.Download(handle).Code(), fault.Unavailable)
	equal(t, "/readyz", readiness(stranger), http.StatusServiceUnavailable)
	stranger.Do(ingest("run", "metadata still works", "b"))

	owner.Do(publish("north", "p"))
	erasure := stranger.Do(operate("setMinimumVersion", `catalog: "north", version: 2`, "force: true")).String("r.operation.id")
	move := owner.Do(trash("a", "wait: false")).String("r.operation.id")
	stranger.Restart()
	if err := stranger.App().Tend(t.Context()); !fault.Is(err, fault.Unavailable) {
		t.Errorf("the janitor's pass: %v", err)
	}
	for _, status := range []string{"RECLAIMING", "DONE"} {
		for _, id := range []string{erasure, move} {
			equal(t, "operation "+id, owner.Do(operationStatus(id)).String("r.status"), status)
		}
		owner.Tend()
	}

	stranger.Refused(fault.Unavailable, restore("a"))
	owner.Do(restore("a"))
	equal(t, "the file is back", exists(file), true)
	owner.Check()
}

func TestAFolderIsTheSameUnderAnotherPath(t *testing.T) {
	c := newCluster(t)
	first := c.serve()
	handle := first.Upload("default", []byte("data"))
	first.Stop()
	mount := filepath.Join(t.TempDir(), "mount")
	must(t, os.Rename(c.store, mount))

	second := serveOn(t, c.database, mount)
	equal(t, "the blob", string(second.Download(handle).Body), "data")
	second.Check()
	files := 0
	must(t, filepath.WalkDir(mount, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files++
		}
		return err
	}))
	equal(t, "the files in the store", files, 1)
}

func TestOneFolderWinsARaceToBeFirst(t *testing.T) {
	c := newCluster(t)
	one, two := serveOn(t, c.database, ""), serveOn(t, c.database, "")
	one.Do(createCatalog("north"))
	gate := c.closeGate("LOCK TABLE setting IN EXCLUSIVE MODE")
	first, second := begin(t, one, publish("north", "p")), begin(t, two, publish("north", "q"))
	gate.awaitQueue(2)
	gate.open()
	_, firstErr := first()
	_, secondErr := second()
	if firstErr != nil {
		firstErr, secondErr, one = secondErr, firstErr, two
	}
	if firstErr != nil || !fault.Is(secondErr, fault.Unavailable) {
		t.Fatalf("want one success and one UNAVAILABLE, got %v and %v", firstErr, secondErr)
	}
	one.Tend()
	one.Check()
}
