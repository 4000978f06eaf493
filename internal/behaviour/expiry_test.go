package behaviour

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"winnow/internal/fault"
	"winnow/internal/testkit/testdb"
)

// wantKeptBecause checks why the newest item in the bin does not expire.
func (w *world) wantKeptBecause(part string) {
	w.t.Helper()
	if reason := w.newest("keptBecause"); !strings.Contains(reason, part) {
		w.t.Errorf("keptBecause does not say %q: %s", part, reason)
	}
}

// inDays returns a moment after the clock's present one.
func (w *world) inDays(n int) string { return stamp(w.Clock.Now().Add(time.Duration(n) * testdb.Day)) }

func TestSettingAndClearingAPolicy(t *testing.T) {
	const (
		query  = "{ lifecyclePolicy" + policyFields + "}"
		first  = `{"store": "default", "dataDeletionMethod": "RECYCLE_BIN", "deleteDataAfterDays": -1, "deleteMetadataAfterDays": 1}`
		second = `{"store": "default", "dataDeletionMethod": "DELETE_DIRECTLY", "deleteDataAfterDays": null, "deleteMetadataAfterDays": 30}`
	)
	w := start(t)
	w.Do(query).Want("lifecyclePolicy", "null")
	w.apply(keep(-1, 1)).Want("r.previous", "null").Want("r.policy", first).Want("r.bucketRule", `"NONE"`).Want("r.warnings", "[]")
	w.apply(directly).Want("r.previous", first).Want("r.policy", second)
	w.Do(query).Want("lifecyclePolicy", second)
	w.apply(clearPolicy).Want("r.previous", second).Want("r.policy", "null")
	w.Do(query).Want("lifecyclePolicy", "null")
}

func TestDataAndMetadataExpireOnTheirDays(t *testing.T) {
	w := start(t)
	w.createWithData(a, "a")
	w.ingest("first", fedBy(b, a))
	w.apply(keep(7, 21))
	w.apply(withData(a))
	w.bin().Want("bin.nodes.0.keptBecause", "null").Want("bin.nodes.0.data", twoFilesSize)
	w.equal("the times", []string{w.newest("deletedAt"), w.newest("dataExpiresAt"), w.newest("metadataExpiresAt")},
		[]string{w.inDays(0), w.inDays(7), w.inDays(21)})
	path := w.newest("trashPath")
	w.Restart()

	w.Clock.Advance(7*testdb.Day - time.Millisecond)
	w.Tend()
	w.wantFiles(path, twoFiles)
	w.Clock.Advance(time.Millisecond)
	w.Tend()
	w.wantFiles("", nil)
	w.bin().Want("bin.nodes.0.trashPath", "null")

	w.Clock.Advance(14*testdb.Day - time.Millisecond)
	w.Tend()
	w.wantHidden(a)
	w.Clock.Advance(time.Millisecond)
	w.Tend()
	w.wantEntities("status: ANY", b)
	w.aspect(b, "upstreamLineage").Want("e.a.value.upstreams.#.dataset", list(a))
}

func TestExpiryGoesByTheServersClock(t *testing.T) {
	w := start(t)
	w.apply(keep(1, 1))
	w.ingest("", removed(a).with("systemMetadata", record{"runId": "old", "lastObserved": may(1).UnixMilli()}))
	w.Tend()
	w.equal("the expiry", w.newest("metadataExpiresAt"), w.inDays(1))
}

func TestAChangeOfPolicyGovernsWhatIsAlreadyDeleted(t *testing.T) {
	w := start(t)
	w.createWithData(a, "a")
	w.create(b)
	w.apply(withData(a))
	w.passDays(10)
	w.Tend()
	w.wantKeptBecause("no lifecycle policy")
	w.apply(soft(b))

	w.apply(keep(21, 21)).Want("r.irreversible", "false")
	w.Do(keep(10, 11).dry()).Want("r.irreversible", "true").Want("r.expiringData", twoFilesSize).Want("r.expiringEntities.totalCount", "0")
	w.refuse(fault.ConfirmationRequired, keep(5, 5).with(""))
	w.wantList(w.apply(keep(5, 5)), "expiringEntities", a)
	w.apply(clearPolicy) // No sweep has run in between.
	w.Tend()
	w.wantBin(b, a)

	w.apply(keep(5, 5))
	w.Tend()
	w.wantBin(b)
	w.wantFiles("", nil)
}

func TestAPolicysPlanCoversWhatHasExpired(t *testing.T) {
	w := start(t)
	w.create(a)
	w.apply(soft(a))
	plan := w.plan(keep(1, 1))
	w.passDays(1)
	w.refuse(fault.PlanChanged, keep(1, 1).with("plan: %q", plan))
}

func TestDataCanOutliveItsMetadata(t *testing.T) {
	for name, later := range map[string]call{"never": keep(-1, 30), "trashed before DELETE_DIRECTLY": directly} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			w.createWithData(a, "a")
			w.apply(withData(a))
			item := w.newest("id")
			w.apply(later)
			w.passDays(400)
			w.Tend()
			w.wantEntities("status: ANY")
			w.bin().Want("bin.nodes.#.hasMetadata", "[false]").Want("bin.nodes.0.dataExpiresAt", "null")
			w.wantKeptBecause("no limit")
			w.refuseBoth(fault.NotFound, restore(a))
			w.apply(restoration("items: %s", list(item))).Want("r.dataRestored", twoFilesSize)
			w.wantFiles("a", twoFiles)
			w.wantBin()
		})
	}
}

func TestASweepForecastsAndPurges(t *testing.T) {
	w := start(t)
	w.createWithData(a, "a")
	w.create(b)
	w.apply(keep(2, 3))
	w.apply(withData(a))
	w.passDays(1)
	w.apply(soft(b))
	for days, want := range [][]string{nil, nil, {a}, {a, b}} {
		forecast := w.Do(call{"sweep", fmt.Sprintf("asOf: %q", w.inDays(days))}.dry())
		w.wantList(forecast, "entities", want...)
		w.equal("data is erased", forecast.Int("r.dataErased.objects") > 0, days > 0)
	}
	w.passDays(2)
	w.wantList(w.apply(sweep).Want("r.dataErased", twoFilesSize), "entities", a)
	w.wantBin(b)
	w.wantFiles("", nil)
}

func TestPurgingTakesOnlyTheNamedItems(t *testing.T) {
	w := start(t)
	w.createWithData(a, "a")
	w.createWithData(b, "b")
	w.apply(withData(b))
	kept := w.newest("trashPath")
	w.passDays(1)
	w.apply(withData(a))
	item := w.newest("id")
	w.wantList(w.apply(purge(item, item)).Want("r.dataErased", twoFilesSize), "entities", a)
	w.wantBin(b)
	w.wantFiles(kept, twoFiles)
	w.equal("the files", len(w.files("")), 2)
	w.refuseBoth(fault.NotFound, purge(item))
}

func TestAnItemNeverNamesALiveEntityOrALaterDeletion(t *testing.T) {
	w := start(t)
	w.createWithData(a, "a")
	w.apply(withData(a))
	item := w.newest("id")
	w.ingest("again", defined(a))
	w.wantList(w.apply(purge(item)).Want("r.dataErased", twoFilesSize), "entities")
	w.wantLive(a)
	w.passDays(1)
	w.apply(soft(a))
	w.refuseBoth(fault.NotFound, purge(item))
}

func TestTheBinPagesThroughEveryKindOfItem(t *testing.T) {
	w := start(t)
	urns := tables("t", 9)
	for i, urn := range urns {
		w.createWithData(urn, fmt.Sprint(i))
	}
	var want []string
	for day := range slices.Chunk(urns, 3) {
		w.passDays(1)
		w.Do(deletion("urn: %q, mode: HARD, deleteData: true", day[0]).forced())
		w.Do(soft(day[1]).with(""))
		w.Do(withData(day[2]).with(""))
		want = append([]string{day[2], day[1], day[0]}, want...)
	}
	w.wantBin(want...)
	for _, size := range []int{1, 2, 3, 4} {
		query := fmt.Sprintf(`query($after: String) { recycleBin(first: %d, after: $after) { nodes { urn } %s } }`, size, pageInfo)
		w.equal(fmt.Sprint("pages of ", size), w.readAll(query, "recycleBin", "nodes.#.urn"), want)
	}
}
