package behaviour

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"winnow/internal/fault"
	"winnow/internal/objstore"
)

// createCatalog creates the catalog "map", with two versioned layers and a volatile one.
func (w *world) createCatalog(more string) {
	w.t.Helper()
	w.Do(`mutation { createCatalog(input: {id: "map", ` + more + `
		layers: [{id: "roads"}, {id: "signs"}, {id: "traffic", type: VOLATILE}]}) { id } }`)
}

func change(layer, partition, data string) string {
	return fmt.Sprintf("{layer: %q, partition: %q, data: %q}", layer, partition, base64.StdEncoding.EncodeToString([]byte(data)))
}

func (w *world) publish(changes ...string) {
	w.t.Helper()
	w.Do(`mutation { publish(input: {catalog: "map", changes: [` + strings.Join(changes, " ") + `]}) { id } }`)
}

func setMinimum(version int) call { return minimum(`catalog: "map", version: %d`, version) }

func (w *world) wantVersions(oldest, latest int) {
	w.t.Helper()
	w.Do(`{ catalog(id: "map") { minimumVersion latestVersion } }`).
		Want("catalog", fmt.Sprintf(`{"minimumVersion": %d, "latestVersion": %d}`, oldest, latest))
}

// wantBlobs checks the content of the blobs on disk, in byte order.
func (w *world) wantBlobs(contents ...string) {
	w.t.Helper()
	w.equal("the blobs", slices.Sorted(maps.Values(w.files(objstore.BlobFolder))), contents)
}

func TestAMinimumVersionKeepsWhatRemainingVersionsUse(t *testing.T) {
	const read = `{ catalog(id: "map") { layers { id } partitions(layer: "roads", version: %d) { nodes { dataHandle } } } }`
	w := start(t)
	w.createCatalog("")
	w.publish(change("roads", "A", "A"), change("roads", "B", "B"), change("traffic", "A", "jam"))
	w.publish(change("roads", "A", "A2"))
	w.publish(change("roads", "B", "B3"))
	w.apply(setMinimum(1)).Want("r.irreversible", "false")
	w.wantVersions(1, 3)

	w.apply(setMinimum(2)).Want("r.versionsDeleted", "1").Want("r.partitionsDeleted", "1").Want("r.dataErased", `{"objects": 1, "bytes": 1}`)
	w.wantVersions(2, 3)
	w.wantBlobs("A2", "B", "B3", "jam")
	w.Refused(fault.VersionDeleted, fmt.Sprintf(read, 1))
	var contents []string
	for _, handle := range w.Do(fmt.Sprintf(read, 2)).Want("catalog.layers.#", "3").Strings("catalog.partitions.nodes.#.dataHandle") {
		contents = append(contents, string(w.Download(handle).Body))
	}
	w.equal("version 2", contents, []string{"A2", "B"})
}

func TestAutomaticDeletionKeepsTheNewestVersions(t *testing.T) {
	const keepN = `catalog: "map", numberOfVersionsToKeep: %d`
	for name, enable := range map[string]func(*world){
		"at creation": func(w *world) { w.createCatalog("numberOfVersionsToKeep: 10") },
		"later":       func(w *world) { w.createCatalog(""); w.apply(automatic(keepN, 10)) },
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			enable(w)
			for version := 1; version <= 12; version++ {
				w.publish(change("roads", "A", fmt.Sprint(version)))
				w.Tend()
				w.wantVersions(max(1, version-9), version)
			}
			w.apply(automatic(`catalog: "map", numberOfVersionsToKeep: null`))
			w.publish(change("roads", "A", "13"))
			w.Tend()
			w.wantVersions(3, 13)
			w.apply(automatic(keepN, 50_000))
			w.refuseBoth(fault.InvalidInput, automatic(keepN, 50_001))
		})
	}
}

func TestASharedBlobStaysUntilItsLastUseGoes(t *testing.T) {
	w := start(t)
	w.createCatalog("")
	handle := w.Upload("default", []byte("shared"))
	use := func(layer string) string {
		return fmt.Sprintf(`{layer: %q, partition: "A", dataHandle: %q}`, layer, handle)
	}
	w.publish(use("roads"), use("signs"))
	w.publish(change("roads", "A", "r2"))
	w.publish(change("signs", "A", "s3"))
	w.publish(use("roads"))
	w.publish(change("roads", "A", "r5"))
	for version := 2; version <= 4; version++ {
		w.apply(setMinimum(version))
		w.equal("the blob", string(w.Download(handle).Body), "shared")
	}
	w.apply(setMinimum(5))
	w.wantBlobs("r5", "s3")
}

func TestAFailedErasureOfABlobIsVisibleAndRetried(t *testing.T) {
	w := start(t)
	store := w.wrapStore()
	w.createCatalog("")
	w.publish(change("roads", "A", "new"))
	w.publish(change("roads", "A", "newer"))
	store.stuck.Store(new(objstore.BlobFolder))
	r := w.apply(setMinimum(2))
	w.wantPending(r, 1)
	w.equal("the error is shown", r.IsNull("r.operation.lastError"), false)
	w.wantBlobs("new", "newer")
	store.stuck.Store(nil)
	w.Tend()
	w.wantPending(r, 0)
	w.wantBlobs("newer")
}

func TestAHeldVersionBlocksAHigherMinimum(t *testing.T) {
	w := start(t)
	w.createCatalog("")
	for _, data := range []string{"1", "2", "3"} {
		w.publish(change("roads", "A", data))
	}
	w.Do(`mutation { placeHold(input: {catalog: "map", version: 2, reason: "audit"}) { id } }`)
	w.blocked(setMinimum(3), "HOLD", "map")
	w.apply(automatic(`catalog: "map", numberOfVersionsToKeep: 1`))
	w.Tend()
	w.wantVersions(2, 3)
}
