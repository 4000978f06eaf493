package behaviour

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"testing"

	"winnow/internal/fault"
	"winnow/internal/objstore"
	"winnow/internal/server"
	"winnow/internal/testkit/apitest"
	"winnow/internal/testkit/tests3"
)

// cloud is a world whose default store is a bucket.
type cloud struct {
	*world
	bucket *tests3.Bucket
}

func startOnS3(t *testing.T) cloud {
	t.Helper()
	bucket := tests3.New(t)
	inBucket := apitest.WithConfig(func(c *server.Config) { c.Stores[objstore.DefaultName] = bucket.URL() })
	return cloud{start(t, inBucket), bucket}
}

// createWithData creates a table whose data is twoFiles.
func (w cloud) createWithData(urn, folder string) {
	w.t.Helper()
	w.create(urn)
	w.bucket.Write(folder, twoFiles)
	w.Do(attachment(urn, objstore.DefaultName, folder))
}

// trash creates a table, deletes it with its data, and returns where that has gone.
func (w cloud) trash(urn, folder string) string {
	w.t.Helper()
	w.createWithData(urn, folder)
	w.apply(withData(urn))
	return w.newest("trashPath")
}

func (w cloud) wantObjects(folder string, want files) {
	w.t.Helper()
	w.equal("the objects in "+folder, files(w.bucket.Read(folder)), want)
}

type versions = map[string][]string

func (w cloud) wantVersions(want versions) {
	w.t.Helper()
	w.equal("the versions in the bucket", w.bucket.Versions(""), want)
}

func TestALargeTableIsTrashedAndRestoredOnS3(t *testing.T) {
	w := startOnS3(t)
	const n = 1100
	content := files{}
	for i := range n {
		content[fmt.Sprintf("day=%d/part %d", i%7, i)] = fmt.Sprint(i)
	}
	w.bucket.Write("orders/", content)
	w.createWithData(b, "orders_v2/")
	w.create(a)
	w.Do(attachment(a, objstore.DefaultName, "orders"))

	before := w.bucket.Requests.Load()
	w.apply(withData(a)).Want("r.dataTrashed.objects", fmt.Sprint(n)).Want("r.operation.status", `"DONE"`)
	if made := w.bucket.Requests.Load() - before; made > n+60 {
		t.Errorf("trashing %d objects took %d requests; only the copies need one each", n, made)
	}
	w.wantObjects("orders/", nil)
	w.Check()

	w.bucket.Write("orders/", files{"day=0/part 0": "in the way"})
	w.blocked(restore(a), "LOCATION_OCCUPIED", "orders/")
	w.bucket.Delete("orders/day=0/part 0")
	w.apply(restore(a)).Want("r.dataRestored.objects", fmt.Sprint(n))
	w.wantObjects("orders/", content)
	w.wantObjects("orders_v2/", twoFiles)
	w.wantObjects(trashFolder, nil)
}

func TestBlobsAndVersionDeletionOnS3(t *testing.T) {
	for _, versioned := range []bool{false, true} {
		t.Run(fmt.Sprint("versioned ", versioned), func(t *testing.T) {
			w := startOnS3(t)
			if versioned {
				w.bucket.KeepVersions()
			}
			w.createCatalog("")
			handle := w.Upload(objstore.DefaultName, []byte("uploaded"))
			w.publish(fmt.Sprintf(`{layer: "roads", partition: "A", dataHandle: %q}`, handle), change("roads", "B", "B"))
			w.publish(change("roads", "A", "A2"))
			w.equal("the download", string(w.Download(handle).Body), "uploaded")

			w.apply(setMinimum(2)).Want("r.dataErased", `{"objects": 1, "bytes": 8}`)
			w.equal("the status of an erased blob", w.Download(handle).Status, http.StatusNotFound)
			left := slices.Concat(slices.Collect(maps.Values(w.bucket.Versions("")))...)
			w.equal("the blobs", slices.Sorted(slices.Values(left)), []string{"A2", "B"})
		})
	}
}

func TestAVersionedBucketKeepsHistoryUntilItIsPurged(t *testing.T) {
	w := startOnS3(t)
	w.bucket.KeepVersions()
	w.bucket.Write("a/", files{"part-0": "old"})
	w.trash(a, "a/")
	w.apply(restore(a))
	w.wantVersions(versions{"a/part-0": {"abc", tests3.Marker, "abc", "old"}, "a/day=1/part-1": {"defgh", tests3.Marker, "defgh"}})

	w.apply(withData(a))
	w.bucket.Write("a/", files{"part-0": "later"})
	w.apply(purge(w.newest("id"))).Want("r.dataErased", twoFilesSize)
	w.wantVersions(versions{"a/part-0": {"later"}})
}

func TestDeleteDirectlyLeavesNoVersions(t *testing.T) {
	w := startOnS3(t)
	w.bucket.KeepVersions()
	w.apply(directly)
	w.bucket.Write("a/", files{"part-0": "old", "compacted": "old"})
	w.bucket.Delete("a/compacted")
	w.createWithData(a, "a/")
	w.apply(withData(a)).Want("r.dataErased", twoFilesSize)
	w.wantVersions(nil)
}

// The proxy plays the outage and the refusal.
func TestAServerOutlastsItsBucketBeingAway(t *testing.T) {
	w := startOnS3(t)
	w.createWithData(a, "a/")
	w.bucket.Cut()
	w.Restart()
	w.wantLive(a)
	w.Refused(fault.Unavailable, withData(a).forced())
	w.Refused(fault.Unavailable, keep(1, 1).dry())

	w.bucket.Refuse(http.StatusForbidden, "AccessDenied", tests3.IsBatchDelete)
	w.apply(withData(a)).Want("r.operation.status", `"RECLAIMING"`)
	w.hold(a) // Its data cannot move on until it has arrived.
	w.bucket.Intercept(nil)
	w.Tend()
	w.Tend()
	w.wantObjects("a/", nil)
	w.wantObjects(trashFolder, nil)
	w.wantObjects(w.newest("trashPath"), twoFiles)
}
