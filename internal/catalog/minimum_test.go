package catalog_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"winnow/internal/catalog"
	"winnow/internal/fault"
	"winnow/internal/operation"
	"winnow/internal/page"
)

// hold holds a version of roads.
func (f *fixture) hold(version int64) (holdID string) {
	f.t.Helper()
	hold, err := f.PlaceHold(f.ctx, operation.HoldInput{Catalog: new("roads"), Version: &version, Reason: "audit"})
	f.ok(err)
	return strconv.FormatInt(hold.ID, 10)
}

func (f *fixture) operations() []*operation.Operation {
	f.t.Helper()
	found, err := f.runner.Operations(f.ctx, page.Request{First: 100})
	f.ok(err)
	return found.Nodes
}

func TestMinimumErasesOnlyWhatNoRemainingVersionShows(t *testing.T) {
	f := setup(t, "roads")
	f.publish("roads", put("a", "A", "old A"), put("a", "B", "B"), put("b", "C", "C"), put("live", "V", "V"))
	old := f.handle("roads", "a", "A")
	f.publish("roads", put("a", "A", "new A"), drop("b", "C"))
	f.publish("roads", put("a", "B", "new B"))

	preview := f.minimum("roads", 2, dryRun)
	f.equal(figures(preview)[1:], []any{true,
		"Raises the minimum of roads to 2, which deletes 1 version and 2 partition revisions and erases 2 objects (6 B).",
		new(int64(1)), new(int64(2)), int64(1), int64(2),
		[]operation.Count{{Name: "a", Count: 1}, {Name: "b", Count: 1}}, operation.DataSize{Objects: 2, Bytes: 6}})
	f.refused(failure(f.tryMinimum("roads", 2, operation.Options{})), fault.ConfirmationRequired)
	f.wantFiles("old A", "new A", "B", "new B", "C", "V")
	f.equal(len(f.operations()), 0)

	before := f.get("roads")
	f.equal(figures(f.minimum("roads", 2, operation.Options{Plan: &preview.Plan})), figures(preview))
	f.wantFiles("new A", "B", "new B", "V")
	f.equal(f.read("roads", "a", 2), map[string]string{"A": "new A", "B": "B"})
	f.equal(f.read("roads", "live", 0), map[string]string{"V": "V"})
	f.refused(failure(f.Download(f.ctx, old)), fault.NotFound)
	f.refused(failure(before.Partition(f.ctx, "a", "B", new(int64(1)))), fault.VersionDeleted)
	f.refused(failure(before.Partition(f.ctx, "a", "B", new(int64(4)))), fault.NotFound)

	var audited catalog.VersionDeletionReport
	f.ok(f.operations()[0].LoadReport(f.ctx, &audited))
	f.equal(figures(&audited), figures(preview))
}

func TestMinimumMustBeARemainingVersion(t *testing.T) {
	f := setup(t, "roads", "empty")
	f.history("roads", "1", "2", "3")
	f.minimum("roads", 2, force)
	for _, options := range []operation.Options{dryRun, force} {
		for _, version := range []int64{-1, 0, 1, 4} {
			f.refused(failure(f.tryMinimum("roads", version, options)), fault.InvalidInput)
		}
		f.refused(failure(f.tryMinimum("empty", 0, options)), fault.InvalidInput)
		f.refused(failure(f.tryMinimum("other", 1, options)), fault.NotFound)
	}
	same := f.minimum("roads", 2, operation.Options{})
	f.equal([]any{same.Irreversible, same.VersionsDeleted}, []any{false, int64(0)})
	f.wantFiles("2", "3")
}

func TestSharedBlobStaysUntilItsLastUseGoes(t *testing.T) {
	f := setup(t, "roads", "other")
	shared := f.upload("shared")
	f.publish("roads", use("a", "p", shared), use("b", "p", shared))
	f.publish("roads", drop("a", "p"))
	f.publish("roads", drop("b", "p"))
	f.publish("roads", use("a", "again", shared))
	f.publish("roads", drop("a", "again"))
	f.publish("other", use("a", "p", shared))
	f.publish("other", drop("a", "p"), use("live", "p", shared))
	storage, err := f.get("roads").Storage(f.ctx)
	f.ok(err)
	f.equal(*storage, operation.DataSize{Objects: 1, Bytes: 6})

	for _, version := range []int64{2, 3, 5} {
		report := f.minimum("roads", version, force)
		f.equal([]int64{report.PartitionsDeleted, report.DataErased.Objects}, []int64{1, 0})
	}
	f.minimum("other", 2, force)
	f.equal(f.download(shared), "shared")

	f.publish("other", drop("live", "p"))
	f.refused(failure(f.Download(f.ctx, shared)), fault.NotFound)
	f.tend()
	f.wantFiles()
}

func TestPlanCoversExactlyWhatIsDeleted(t *testing.T) {
	f := setup(t, "roads", "other")
	f.publish("roads", put("a", "p", "p"), put("a", "q", "q"))
	p, q := f.handle("roads", "a", "p"), f.handle("roads", "a", "q")
	f.publish("roads", drop("a", "p"), drop("a", "q"))
	f.publish("other", use("live", "slot", p))
	plan := f.minimum("roads", 2, dryRun).Plan

	f.history("roads", "later")
	f.publish("other", put("a", "p", "unrelated"), use("live", "second use", p))
	f.upload("upload")
	f.equal(f.minimum("roads", 2, dryRun).Plan, plan)

	// The figures stay the same, but the other blob would go.
	f.publish("other", use("live", "slot", q), drop("live", "second use"))
	f.refused(failure(f.tryMinimum("roads", 2, operation.Options{Plan: &plan, Force: true})), fault.PlanChanged)
	f.equal(f.download(p), "p")
}

func TestHoldsAndDependenciesBlock(t *testing.T) {
	f := setup(t, "roads", "routes")
	f.history("roads", "1", "2", "3", "4")
	f.ok(f.depend(3))
	f.ok(f.depend(3))
	f.history("routes", "free")
	hold := f.hold(2)

	var blockers []string
	for _, b := range f.minimum("roads", 4, dryRun).Blockers {
		blockers = append(blockers, fmt.Sprint(b.Kind, " ", b.Subject))
	}
	f.equal(blockers, []string{"HOLD roads", "DEPENDENT_CATALOG routes"})
	f.refused(failure(f.tryMinimum("roads", 3, force)), fault.Blocked)
	f.minimum("roads", 2, force)
	f.ok(failure(f.runner.ReleaseHold(f.ctx, hold)))
	f.minimum("roads", 3, force)

	f.minimum("routes", 2, force)
	f.refused(failure(f.tryMinimum("roads", 4, force)), fault.Blocked)
	f.minimum("routes", 3, force)
	f.minimum("roads", 4, force)
	f.wantFiles("4", "free")

	for version, code := range map[int64]fault.Code{0: fault.InvalidInput, 3: fault.VersionDeleted, 5: fault.NotFound} {
		f.refused(f.depend(version), code)
		f.refused(failure(f.PlaceHold(f.ctx, operation.HoldInput{Catalog: new("roads"), Version: &version, Reason: "audit"})), code)
	}
}

func TestFailedErasureIsVisibleAndRetried(t *testing.T) {
	f := setup(t, "roads")
	var fill, empty []catalog.PartitionChange
	for i := range 100 {
		name := strconv.Itoa(i)
		fill, empty = append(fill, put("a", name, name)), append(empty, drop("a", name))
	}
	f.publish("roads", fill...)
	f.publish("roads", empty...)
	// A folder with something in it cannot be unlinked, even by root.
	paths, _ := f.paths()
	obstacle := filepath.Join(paths["42"], "obstacle")
	f.ok(os.Remove(paths["42"]))
	f.ok(os.MkdirAll(obstacle, 0o700))

	f.minimum("roads", 2, force)
	f.wantFiles()
	op := f.operations()[0]
	f.equal([]any{op.Status(), op.PendingObjects}, []any{operation.Reclaiming, int64(1)})
	f.equal(strings.Contains(*op.LastError, filepath.Base(paths["42"])), true)

	f.ok(os.Remove(obstacle))
	f.tend()
	f.equal(f.operations()[0].Status(), operation.Done)
}

func TestHandleEndsWithTheCommitThatQueuesItsErasure(t *testing.T) {
	f := setup(t, "roads")
	f.history("roads", "old")
	old := f.handle("roads", "a", "p")
	f.history("roads", "new")
	f.minimum("roads", 2, operation.Options{Force: true, NoWait: true})

	f.wantFiles("old", "new")
	f.refused(failure(f.Download(f.ctx, old)), fault.NotFound)
	f.refused(failure(f.Publish(f.ctx, input("roads", use("a", "q", old)))), fault.NotFound)
	f.check()
	f.tend()
	f.wantFiles("new")
}
