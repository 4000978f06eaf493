package behaviour

import (
	"fmt"
	"testing"
)

func (w *world) wantParked(run string, urns ...string) {
	w.t.Helper()
	w.wantList(w.Do(fmt.Sprintf(`{ r: run(id: %q) { unsafeEntities %s } }`, run, urnPage)), "unsafeEntities", urns...)
}

func TestListingShowingAndRollingBackARun(t *testing.T) {
	const show = `{ runs { nodes { id } } run(id: "bad") { status entities { nodes } aspects { name count } } }`
	w := start(t)
	w.ingest("good", described(a, "right"), profile(a, 1, 1))
	before := w.content()
	w.passDays(1)
	w.ingest("bad", described(a, "wrong"), tagged(a, pii), profile(a, 1, 10), profile(a, 2, 2), described(b, "new"), profile(b, 1, 1))
	w.Do(show).Want("runs.nodes.#.id", list("bad", "good")).Want("run.status", `"ACTIVE"`).Want("run.entities.nodes", list(a, b)).
		Want("run.aspects", `[{"name": "datasetProfile", "count": 3}, {"name": "datasetProperties", "count": 2}, {"name": "globalTags", "count": 1}]`)

	r := w.apply(rollback("bad")).Want("r.irreversible", "true").
		Want("r.aspectsDeleted", "2").Want("r.aspectsReverted", "1").Want("r.timeseriesValues", "3")
	w.wantList(r, "deletedEntities", b)
	w.equal("the entities", w.content(), before)
	w.Do(show).Want("run", `{"status": "ROLLED_BACK", "entities": {"nodes": []}, "aspects": []}`)

	w.ingest("bad", defined(c))
	w.Do(show).Want("run.status", `"ACTIVE"`).Want("run.entities.nodes", list(c))
	w.Do(`{ run(id: "unknown") { id } }`).Want("run", "null")
}

func TestRunsRollBackInAnyOrder(t *testing.T) {
	// Each step is the run to roll back, and the run whose value then shows.
	for _, steps := range [][]string{{"13", "23"}, {"13", "32"}, {"23", "13"}, {"23", "31"}, {"32", "12"}, {"32", "21"}} {
		t.Run(fmt.Sprint(steps), func(t *testing.T) {
			w := start(t)
			for _, run := range []string{"1", "2", "3"} {
				w.ingest(run, described(a, run))
			}
			for _, step := range steps {
				w.wantList(w.apply(rollback(step[:1])), "deletedEntities")
				w.wantDescription(a, step[1:])
				w.wantLive(a)
			}
			w.wantList(w.apply(rollback(steps[1][1:])), "deletedEntities", a)
		})
	}
}

func TestLaterPatchesAreAppliedAgain(t *testing.T) {
	const late = "urn:li:tag:late"
	w := start(t)
	w.create(a)
	w.ingest("first", tagged(a, pii))
	w.ingest("second", addTag(a, gold))
	w.ingest("third", addTag(a, late))
	w.apply(rollback("second")).Want("r.aspectsReverted", "1")
	w.wantTags(a, pii, late)
	w.apply(rollback("first"))
	w.wantTags(a, late)
}

func TestAValueOutlivesTheFirstOfManyRunsThatWroteIt(t *testing.T) {
	w := start(t)
	for i := range 100 {
		w.ingest(fmt.Sprint("run ", i), described(a, "same"))
	}
	w.aspect(a, "datasetProperties").Want("e.a.history.#.runId", list("run 0"))
	w.apply(rollback("run 0")).Want("r.aspectsDeleted", "0").Want("r.aspectsReverted", "0")
	w.aspect(a, "datasetProperties").Want("e.a.history.#.runId", list("run 1"))
	w.wantDescription(a, "same")
	w.wantLive(a)
}

func TestWhatIsLeftDecidesAnEntitysFate(t *testing.T) {
	const stays, goes, unsafe = "stays", "goes", "unsafe"
	for name, test := range map[string]struct {
		add  func(*world)
		fate string
	}{
		"a defining write":          {func(w *world) { w.ingest("other", defined(a)); w.edit(a) }, stays},
		"nothing":                   {func(*world) {}, goes},
		"another run's status":      {func(w *world) { w.ingest("other", put(a, "status", `{"removed": false}`)) }, goes},
		"a soft delete and restore": {func(w *world) { w.apply(soft(a)); w.apply(restore(a)) }, goes},
		"an edit":                   {func(w *world) { w.edit(a) }, unsafe},
		"an edit of a definition":   {func(w *world) { w.ingest("", described(a, "by hand")) }, unsafe},
		"an annotation":             {func(w *world) { w.ingest("other", tagged(a, pii)) }, unsafe},
		"a time series":             {func(w *world) { w.ingest("other", profile(a, 1, 1)) }, unsafe},
		"attached data":             {func(w *world) { w.Do(attachment(a, "default", "a")) }, unsafe},
		"trashed data":              {func(w *world) { w.Do(attachment(a, "default", "a")); w.apply(withData(a)) }, unsafe},
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			w.write("a", twoFiles)
			w.ingest("creator", described(a, "one"))
			test.add(w)
			fates, store := map[string][]string{test.fate: {a}}, w.files("")
			w.wantList(w.Do(nuke("creator").dry()), "deletedEntities", append(fates[goes], fates[unsafe]...)...)

			r := w.apply(rollback("creator"))
			w.wantList(r, "deletedEntities", fates[goes]...)
			w.wantList(r, "unsafeEntities", fates[unsafe]...)
			w.wantLive(fates[stays]...)
			w.wantHidden(fates[unsafe]...)
			w.wantParked("creator", fates[unsafe]...)

			w.wantList(w.apply(nuke("creator")), "deletedEntities", fates[unsafe]...)
			w.wantEntities("status: ANY", fates[stays]...)
			w.wantFiles("", store)
		})
	}
}

// park leaves the table a parked by the run "creator", with the tag pii from the run "tagger".
func (w *world) park() {
	w.t.Helper()
	w.ingest("creator", described(a, "one"))
	w.ingest("tagger", tagged(a, pii))
	w.wantList(w.apply(rollback("creator")), "unsafeEntities", a)
}

func TestAParkedEntityWaitsForADecision(t *testing.T) {
	w := start(t)
	w.apply(keep(1, 1))
	w.park()
	w.entity(a, "aspects { name }").Want("e.aspects.#.name", list("globalTags", "status"))
	w.passDays(100)
	w.Tend()
	w.wantKeptBecause("parked")

	before := w.content()
	w.wantList(w.apply(rollback("creator")).Want("r.irreversible", "false"), "unsafeEntities")
	w.equal("the entities", w.content(), before)
	w.apply(hard(a))
	w.wantParked("creator")
}

func TestIngestionBringsAParkedEntityBackWithItsAdditions(t *testing.T) {
	w := start(t)
	w.park()
	w.ingest("fixed", described(a, "two")).Want("r.entitiesRevived", "1")
	w.wantTags(a, pii)
	w.wantParked("creator")
	w.wantList(w.apply(nuke("creator")), "deletedEntities")
	w.wantList(w.apply(rollback("fixed")), "unsafeEntities", a)
	w.wantParked("fixed", a)
}

func TestAnEntityThatStopsBeingParkedGetsItsFullTimeInTheBin(t *testing.T) {
	w := start(t)
	w.apply(keep(5, 5))
	w.park()
	w.passDays(10)
	w.ingest("stale", removed(a), described(a, "two"))
	w.wantParked("creator")
	w.Tend()
	w.wantHidden(a)
	w.equal("the expiry", w.newest("metadataExpiresAt"), w.inDays(5))
}

func TestARestoredParkedEntityHasNoCreator(t *testing.T) {
	w := start(t)
	w.park()
	w.apply(restore(a))
	w.ingest("later", described(a, "two"))
	for _, run := range []string{"creator", "later", "tagger"} {
		w.wantList(w.apply(nuke(run)), "deletedEntities")
	}
	w.wantLive(a)
}

func TestAParkedEntityGoesWithItsLastAddition(t *testing.T) {
	w := start(t)
	w.park()
	w.ingest("profiler", profile(a, 1, 1))
	w.wantList(w.apply(nuke("tagger")), "deletedEntities")
	w.wantParked("creator", a)
	w.wantList(w.apply(rollback("profiler")), "deletedEntities", a)
}

func TestEntitiesThatARunRevivedAreHiddenAgain(t *testing.T) {
	w := start(t)
	w.create(a, b)
	w.edit(b)
	w.apply(keep(5, 5))
	w.apply(deletion("urns: %s", list(a, b)))
	w.ingest("reviver", defined(a), defined(b))
	w.passDays(10)
	w.wantList(w.apply(rollback("reviver")), "hiddenEntities", a, b)
	w.passDays(4)
	w.Tend()
	w.wantHidden(a, b)
	w.passDays(1)
	w.Tend()
	w.wantHidden(b)
	w.wantKeptBecause("edits")
}

func TestARollbackDoesNotUndoDeletes(t *testing.T) {
	w := start(t)
	w.create(a, b)
	w.ingest("later", described(a, "one"), described(b, "one"))
	w.apply(hard(a))
	w.apply(soft(b))
	w.wantList(w.apply(rollback("later")), "restoredEntities")
	w.wantLive()
	w.wantHidden(b)
}
