package catalog_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"winnow/internal/objstore"
	"winnow/internal/operation"
	"winnow/internal/sqldb"
)

func TestCheckFindsDamage(t *testing.T) {
	sql := func(statement string) func(*fixture) {
		return func(f *fixture) {
			f.ok(f.runner.DB.Write(f.ctx, sqldb.Exclusive, func(tx *sqldb.Tx) error { tx.Exec(statement); return nil }))
		}
	}
	file := func(damage func(path string) error) func(*fixture) {
		return func(f *fixture) {
			paths, _ := f.paths()
			f.ok(damage(paths["2"]))
		}
	}
	for problem, damage := range map[string]func(*fixture){
		"does not have exactly the versions": sql("DELETE FROM catalog_version WHERE version = 2"),
		"has layers or versions":             sql("DELETE FROM catalog WHERE id = 'routes'"),
		"but has partitions":                 sql("DELETE FROM layer WHERE name = 'a'"),
		"has a dependency":                   sql("UPDATE dependency SET on_version = 9"),
		"hold 1 is on":                       sql("UPDATE hold SET version = 9"),
		"outside the remaining versions":     sql("UPDATE catalog SET minimum = 2 WHERE id = 'roads'"),
		"two revisions in one version":       sql("UPDATE revision SET since = 1 WHERE since = 3"),
		"roads/a/p names a blob":             sql("DELETE FROM data_blob WHERE id = 1"),
		"blob 2 has a wrong count":           sql("UPDATE data_blob SET uses = 2 WHERE id = 2"),
		"is queued for erasure": sql(`INSERT INTO job (operation, store, folder, source, destination, size, stamp)
			SELECT 0, store, '', object_key, object_key, size, '' FROM data_blob`),
		"is missing from store": file(os.Remove),
		"has the wrong size":    file(func(path string) error { return os.Truncate(path, 0) }),
		"belongs to no blob":    file(func(path string) error { return os.WriteFile(path+".copy", nil, 0o600) }),
		"could not be checked":  func(f *fixture) { f.ok(os.RemoveAll(f.dir)) },
		"is not configured":     func(f *fixture) { delete(f.runner.Stores, "default") },
	} {
		t.Run(problem, func(t *testing.T) {
			f := open(t, "roads", "routes")
			f.history("roads", "1", "2", "3")
			f.ok(f.depend(1))
			f.hold(1)
			f.check()
			damage(f)
			if found := f.problems(); !slices.ContainsFunc(found, func(p string) bool { return strings.Contains(p, problem) }) {
				t.Errorf("found only %q", found)
			}
		})
	}
}

func TestCheckLooksOnlyInTheBlobFolder(t *testing.T) {
	f := open(t)
	f.ok(os.WriteFile(filepath.Join(f.dir, "attached.csv"), nil, 0o600))
	f.ok(os.Mkdir(filepath.Join(f.dir, objstore.BlobFolder), 0o700))
	f.ok(os.WriteFile(filepath.Join(f.dir, objstore.BlobFolder, "stray"), nil, 0o600))
	f.equal(f.problems(), []string{`the object "winnow-blobs/stray" in store default belongs to no blob`})
}

func TestCheckIgnoresWhatHappenedAfterItsSnapshot(t *testing.T) {
	f := setup(t, "roads")
	f.publish("roads", put("live", "p", "erased"))
	var findings operation.Findings
	f.ok(f.runner.DB.Read(f.ctx, func(tx *sqldb.Tx) error {
		f.equal(tx.Int("SELECT COUNT(*) FROM data_blob"), int64(1))
		f.publish("roads", put("live", "p", "queued"))
		f.tend()
		f.publish("roads", put("live", "p", "published"))
		f.upload("uploaded")
		f.wantFiles("queued", "published", "uploaded")
		f.Check(tx, &findings)
		return nil
	}))
	f.equal(findings.Problems(), []string{})
}

func TestConcurrentWorkLosesNothingAndRaisesNoAlarm(t *testing.T) {
	const writers, rounds = 3, 8
	f := setup(t, "roads")
	f.ok(failure(f.keep(new(1), force)))
	shared := f.upload("shared")
	var group errgroup.Group
	for w := range writers {
		group.Go(func() error {
			name := fmt.Sprint(w)
			for round := range rounds {
				content := fmt.Sprint(w, ".", round)
				in := input("roads", put("a", name, content), put("live", name, "live"), use("b", name, shared))
				if err := cmp.Or(failure(f.Publish(f.ctx, in)), f.Tend(f.ctx), f.runner.Drain(f.ctx)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	done := make(chan error, 1)
	go func() { done <- group.Wait() }()
	for len(done) == 0 {
		f.check()
	}
	f.ok(<-done)
	f.equal(*f.get("roads").LatestVersion(), int64(writers*rounds))
	f.tend()
	f.wantFiles("0.7", "1.7", "2.7", "live", "live", "live", "shared")
}
