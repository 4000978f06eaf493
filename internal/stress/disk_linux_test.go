package stress

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"winnow/internal/fault"
	"winnow/internal/testkit/apitest"
	"winnow/internal/testkit/process"
)

// smallDisk mounts a file system of 16 MiB on a new folder.
func smallDisk(t *testing.T) string {
	folder := t.TempDir()
	if err := syscall.Mount("tmpfs", folder, "tmpfs", 0, "size=16m,nr_inodes=2000,mode=700"); err != nil {
		t.Skipf("this user may not mount a file system: %v", err)
	}
	t.Cleanup(func() { must(t, syscall.Unmount(folder, syscall.MNT_DETACH)) })
	return folder
}

// fill takes all of a disk's bytes and inodes, and returns the function that gives them back.
func fill(t *testing.T, disk string) (free func()) {
	ballast := filepath.Join(disk, "ballast")
	must(t, os.Mkdir(ballast, 0o700))
	untilFull := func(write func() error) {
		err := write()
		for err == nil {
			err = write()
		}
		if !errors.Is(err, syscall.ENOSPC) {
			t.Fatal(err)
		}
	}
	untilFull(func() error { return os.WriteFile(filepath.Join(ballast, "bytes"), make([]byte, 17<<20), 0o600) })
	untilFull(func() error { _, err := os.MkdirTemp(ballast, ""); return err }) //nolint:usetesting // It must be on this disk.
	return func() { must(t, os.RemoveAll(ballast)) }
}

func TestAFullDatabaseDiskLosesNothing(t *testing.T) {
	t.Parallel()
	disk, store := smallDisk(t), t.TempDir()
	s := process.Start(t, "--data-dir", filepath.Join(disk, "data"), "--store", "default="+apitest.FileURL(store))
	furnish(t, s, store)
	s.Do(ingest("wrong", described("sales", "wrong")))
	s.Do(rollback(`runId: "wrong"`).forced()) // This empties the log, so that the next write needs new space.
	before := stateOf(t, s, store)

	free := fill(t, disk)
	queries := []string{
		ingest("more", many("u", 20, describedAs("new"))), publish("maps", 3, "two"), trash("sales").forced(), eraseAll("t00").forced(),
	}
	for _, query := range queries {
		if message := unavailable(t, s, query); !strings.Contains(message, "disk is full") {
			t.Errorf("the refusal does not name its cause: %s", message)
		}
	}
	equal(t, "the state on a full disk", stateOf(t, s, store), before)
	s.Restart()
	equal(t, "the state after a restart on a full disk", stateOf(t, s, store), before)

	free()
	for _, query := range queries {
		s.Do(query)
	}
	s.Do(restore("sales").forced())
	after := stateOf(t, s, store)
	equal(t, "the files", after.Files, before.Files)
	s.Restart()
	equal(t, "the state after a restart", stateOf(t, s, store), after)
	s.Check()
}

// A move is a rename, but the folder that it goes to needs an inode.
func TestAFullStoreLosesNothing(t *testing.T) {
	t.Parallel()
	disk := smallDisk(t)
	store := filepath.Join(disk, "store")
	must(t, os.Mkdir(store, 0o700))
	s := process.Start(t, "--data-dir", t.TempDir(), "--store", "default="+apitest.FileURL(store))
	furnish(t, s, store)
	before := stateOf(t, s, store)
	_, blobs := contents(t, store)

	free := fill(t, disk)
	if message := unavailable(t, s, publish("maps", 3, "two")); !strings.Contains(message, "free space") {
		t.Errorf("the refusal does not name its cause: %s", message)
	}
	equal(t, "the answer to an upload", upload(t.Context(), s, strings.NewReader("more")), string(fault.Unavailable))
	equal(t, "the state on a full disk", stateOf(t, s, store), before)
	operation := s.Do(trash("sales").forced()).Get("r.operation")
	if operation.Get("status").Str != "RECLAIMING" || operation.Get("lastError").Str == "" {
		t.Errorf("the operation does not show that its move has failed: %s", operation)
	}
	files, blobsLeft := contents(t, store)
	equal(t, "the files that could not be moved", files, before.Files)
	equal(t, "the blobs", blobsLeft, blobs)

	free()
	s.Do(sweep.forced()) // Any operation wakes the janitor.
	settle(t, s)
	s.Check()
	s.Do(restore("sales").forced())
	s.Do(publish("maps", 3, "two"))
	equal(t, "the files", stateOf(t, s, store).Files, before.Files)
	s.Check()
}
