package behaviour

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"sync"
	"testing"

	"winnow/internal/fault"
	"winnow/internal/objstore"
	"winnow/internal/testkit/apitest"
)

func (w *world) wantCount(status string, n int) {
	w.t.Helper()
	w.Do("{ entities(status: "+status+") { totalCount } }").Want("entities.totalCount", fmt.Sprint(n))
}

func TestOneCallDeletesEveryMatchAndListsThemAll(t *testing.T) {
	w := start(t)
	urns := tables("t", 25_001)
	w.create(append(urns, pii)...)
	r := w.apply(deletion(`filter: {platform: "hive"}, mode: HARD`)).Want("r.entities.totalCount", "25001")
	w.wantEntities("status: ANY", pii)
	query := fmt.Sprintf(`query($after: String) { operation(id: %q) { report {
		... on DeleteEntityReport { entities(first: 1000, after: $after) { nodes %s } } } } }`, r.String("r.operation.id"), pageInfo)
	w.equal("the list is whole", slices.Equal(w.readAll(query, "operation.report.entities", "nodes"), urns), true)
}

func TestEveryReferenceToATagIsRemoved(t *testing.T) {
	w := start(t)
	urns := tables("t", 8_002)
	w.ingest("first", append(each(urns, func(urn string) record { return tagged(urn, pii, gold) }), defined(pii), defined(gold))...)
	w.apply(deletion("urn: %q, mode: HARD, removeReferences: true", pii)).Want("r.referencesRemoved", "8002")
	w.Do(unlink(pii).dry()).Want("r.references.totalCount", "0")
	w.entity(gold, "referencedBy { totalCount }").Want("e.referencedBy.totalCount", "8002")
	w.wantTags(urns[0], gold)
	w.wantTags(urns[8_001], gold)
}

func TestARollbackRestoresEverythingThatARunRemoved(t *testing.T) {
	w := start(t)
	urns := tables("t", 1_000)
	w.create(urns...)
	w.ingest("broken", each(urns, removed)...)
	w.wantCount("LIVE", 0)
	w.apply(rollback("broken")).Want("r.restoredEntities.totalCount", "1000").Want("r.aspectsDeleted", "0")
	w.wantCount("LIVE", 1_000)
	w.wantBin()
}

func TestUnsafeEntitiesAreFoundAtBothEndsOfALargeRun(t *testing.T) {
	w := start(t)
	urns := tables("t", 3_000)
	var records []record
	for _, urn := range urns {
		for i := range 10 {
			records = append(records, put(urn, fmt.Sprint("aspect", i), `{"n": %d}`, i))
		}
	}
	w.ingest("large", records...)
	w.edit(urns[0])
	w.edit(urns[2_999])
	r := w.apply(rollback("large")).Want("r.aspectsDeleted", "30000").Want("r.deletedEntities.totalCount", "2998")
	w.wantList(r, "unsafeEntities", urns[0], urns[2_999])
}

func TestASweepLooksOnlyAtWhatHasExpired(t *testing.T) {
	w := start(t)
	store, old := w.wrapStore(), tables("old", 10)
	w.createWithData(old[0], "old")
	w.createWithData(a, "young")
	w.create(old...)
	w.apply(keep(5, 5))
	w.apply(deletion("urns: %s, deleteData: true", list(old...)))
	w.passDays(4)
	w.apply(withData(a))
	w.ingest("stale", each(tables("young", 24_999), removed)...)
	w.passDays(1)

	store.listings.Store(0)
	w.wantList(w.Do(sweep.forced()), "entities", old...)
	w.equal("the folders listed", store.listings.Load(), int64(1))
	w.bin().Want("bin.totalCount", "25000")
}

// tripwire runs a function when a folder is listed, which is in the middle of planning a delete with data.
type tripwire struct {
	objstore.Store
	trip func()
}

func (s tripwire) List(ctx context.Context, folder string) iter.Seq2[objstore.Object, error] {
	s.trip()
	return s.Store.List(ctx, folder)
}

func TestACallWhoseClientHangsUpIsWholeOrAbsent(t *testing.T) {
	w := start(t)
	w.create(tables("t", 2_000)...)
	w.createWithData(a, "a")
	query := deletion(`filter: {platform: "hive"}, mode: HARD, deleteData: true`).with(`force: true, idempotencyKey: "once"`)

	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	stores := w.App().Runner.Stores
	stores[objstore.DefaultName] = tripwire{stores[objstore.DefaultName], hangUp}
	body, err := json.Marshal(record{"query": query})
	w.must(err)
	if response, err := http.DefaultClient.Do(w.Request(http.MethodPost, "/graphql", bytes.NewReader(body)).WithContext(ctx)); err == nil {
		response.Body.Close()
	}

	w.Do(query).Want("r.entities.totalCount", "2001").Want("r.dataTrashed", twoFilesSize).Want("r.operation.status", `"DONE"`)
	w.wantCount("ANY", 0)
	w.Do(`{ operations { nodes { kind } } }`).Want("operations.nodes.#.kind", list("deleteEntity", "attachData"))
}

func TestChildrenThatArriveDuringAPlannedDeleteAreNotTakenUnseen(t *testing.T) {
	w := start(t)
	for round := range 10 {
		parent := fmt.Sprint("urn:li:container:", round)
		early, late := table(fmt.Sprint("early", round)), table(fmt.Sprint("late", round))
		w.ingest("first", defined(parent), inside(early, parent))
		c := deletion("urn: %q, mode: HARD, recursive: true", parent)
		query := c.with("plan: %q", w.plan(c))

		var r *apitest.Response
		var calls sync.WaitGroup
		calls.Go(func() { w.ingest("second", inside(late, parent)) })
		calls.Go(func() { r = w.Try(query) })
		calls.Wait()
		survivors := []string{late}
		if r.Code() == fault.PlanChanged {
			survivors = append(survivors, early)
		} else {
			w.wantList(r, "entities", parent, early)
		}
		w.wantEntities(fmt.Sprintf("filter: {container: %q}", parent), survivors...)
	}
}
