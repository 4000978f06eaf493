package catalog_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"winnow/internal/catalog"
	"winnow/internal/fault"
	"winnow/internal/operation"
	"winnow/internal/sqldb"
	"winnow/internal/testkit/testdb"
)

// keep sets the automatic deletion of roads.
func (f *fixture) keep(keep *int, options operation.Options) (*catalog.VersionDeletionReport, error) {
	ctx, cancel := context.WithCancel(f.ctx)
	defer cancel()
	return f.SetAutomaticVersionDeletion(ctx, catalog.SetAutomaticVersionDeletionInput{Catalog: "roads", NumberOfVersionsToKeep: keep}, options)
}

func TestAutomaticDeletionKeepsTheNewestVersions(t *testing.T) {
	f := setup(t, "roads")
	f.history("roads", "1", "2", "3")
	for _, keep := range []int{-1, 0, 50_001} {
		f.refused(failure(f.keep(&keep, force)), fault.InvalidInput)
	}
	preview, err := f.keep(new(2), dryRun)
	f.ok(err)
	f.refused(failure(f.keep(new(2), operation.Options{})), fault.ConfirmationRequired)
	f.equal(f.get("roads").NumberOfVersionsToKeep(), (*int)(nil))
	report, err := f.keep(new(2), operation.Options{Plan: &preview.Plan})
	f.ok(err)
	f.equal(figures(report), figures(preview))
	f.wantFiles("2", "3")

	f.history("roads", "4", "5")
	f.tend()
	f.tend()
	f.wantFiles("4", "5")
	log := f.operations()
	f.equal([]any{len(log), log[0].Kind, log[1].Kind}, []any{2, "setMinimumVersion", "setAutomaticVersionDeletion"})

	// Neither keeping more nor keeping all destroys anything, or lowers the minimum.
	f.ok(failure(f.keep(new(50_000), operation.Options{})))
	f.ok(failure(f.keep(nil, operation.Options{})))
	f.history("roads", "6")
	f.tend()
	f.equal(*f.get("roads").MinimumVersion(), int64(4))
}

func TestAutomaticDeletionWaitsAtABlockedVersion(t *testing.T) {
	f := setup(t, "roads", "routes")
	f.history("roads", "1", "2", "3", "4")
	hold := f.hold(2)
	f.ok(f.depend(3))

	report, err := f.keep(new(1), force)
	f.ok(err)
	f.equal(strings.HasSuffix(report.Summary, "Version 2 is held or depended on, so deletion waits there."), true)
	f.tend()
	f.wantFiles("2", "3", "4")

	f.ok(failure(f.runner.ReleaseHold(f.ctx, hold)))
	f.tend()
	f.wantFiles("3", "4")

	f.history("routes", "free")
	f.minimum("routes", 2, force)
	f.tend()
	f.wantFiles("4", "free")
}

func TestUnpublishedUploadExpiresAfterADay(t *testing.T) {
	f := setup(t, "roads")
	forgotten, published := f.upload("forgotten"), f.upload("published")
	f.clock.Advance(testdb.Day - time.Millisecond)
	f.tend()
	f.equal(f.download(forgotten), "forgotten")
	f.publish("roads", use("a", "p", published))
	f.upload("young")

	f.clock.Advance(time.Millisecond)
	f.tend()
	f.wantFiles("published", "young")
	f.refused(failure(f.Download(f.ctx, forgotten)), fault.NotFound)
}

func TestIdlePassTakesNoWriteLock(t *testing.T) {
	f := setup(t, "roads")
	f.history("roads", "1", "2")
	f.hold(1)
	f.ok(failure(f.keep(new(1), force)))
	f.upload("young")
	ctx, cancel := context.WithTimeout(f.ctx, time.Minute) // Ends the deadlock that a write would cause.
	defer cancel()
	f.ok(f.runner.DB.Write(f.ctx, sqldb.Exclusive, func(*sqldb.Tx) error { return f.Tend(ctx) }))
}
