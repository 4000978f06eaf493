package cluster

import (
	"fmt"
	"testing"

	"winnow/internal/fault"
)

// headOfA stops an ingestion of the table a after it has taken its locks.
var headOfA = "SELECT 1 FROM head WHERE entity = (SELECT id FROM entity WHERE urn = '" + table("a") + "') FOR UPDATE"

func TestIngestionsOverlapUnlessTheyShareAnEntity(t *testing.T) {
	c := newCluster(t)
	one, two := c.serve(), c.serve()
	one.Do(ingest("run", "first", "a", "b"))
	gate := c.closeGate(headOfA)
	second := begin(t, one, ingest("run", "second", "a", "new"))
	gate.awaitQueue(1)

	two.Do(ingest("run", "beside", "b", "c"))
	third := begin(t, two, ingest("run", "third", "new"))
	gate.awaitQueue(2)
	gate.open()

	equal(t, "created by the earlier call", finish(t, second).Get("r.entitiesCreated").Int(), 1)
	equal(t, "created by the later call", finish(t, third).Get("r.entitiesCreated").Int(), 0)
	one.Do(history("new")).Want("r.aspect.history.#.value.description", `["third", "second"]`)
	one.Check()
}

func TestPublicationsOverlapUnlessTheyShareACatalog(t *testing.T) {
	c := newCluster(t)
	one, two := c.serve(), c.serve()
	one.Do(createCatalog("north"))
	one.Do(createCatalog("south"))
	gate := c.closeGate("SELECT 1 FROM catalog WHERE id = 'north' FOR UPDATE")
	first := begin(t, one, publish("north", "p"))
	gate.awaitQueue(1)

	two.Do(publish("south", "p")).Want("r.latestVersion", "1")
	second := begin(t, two, publish("north", "p"))
	gate.awaitQueue(2)
	gate.open()

	equal(t, "the earlier call's version", finish(t, first).Get("r.latestVersion").Int(), 1)
	equal(t, "the later call's version", finish(t, second).Get("r.latestVersion").Int(), 2)
	one.Check()
}

func TestAnOperationIsTrueToItsPlanBesideIngestion(t *testing.T) {
	const input = `filter: {platform: "hive"}, mode: HARD`
	c := newCluster(t)
	one, two := c.serve(), c.serve()
	one.Do(ingest("run", "first", "a"))
	planned := func() string {
		plan := one.Do(`mutation { r: deleteEntity(input: {` + input + `}, dryRun: true) { plan } }`).String("r.plan")
		return operate("deleteEntity", input, fmt.Sprintf("plan: %q", plan))
	}

	// An ingestion that is under way commits first, and the plan no longer holds.
	gate := c.closeGate(headOfA)
	ingestion := begin(t, two, ingest("run", "second", "a", "b"))
	gate.awaitQueue(1)
	deletion := begin(t, one, planned())
	gate.awaitQueue(2)
	gate.open()
	finish(t, ingestion)
	if _, err := deletion(); !fault.Is(err, fault.PlanChanged) {
		t.Fatalf("the deletion after an ingestion: %v", err)
	}

	// One that arrives while the plan is being applied waits, and is not swept up.
	gate = c.closeGate("LOCK TABLE operation IN EXCLUSIVE MODE")
	deletion = begin(t, one, planned())
	gate.awaitQueue(1)
	ingestion = begin(t, two, ingest("run", "third", "c"))
	gate.awaitQueue(2)
	gate.open()
	finish(t, deletion)
	finish(t, ingestion)
	equal(t, "what is left", one.Do(allURNs).Strings("r.nodes.#.urn"), []string{table("c")})
	one.Check()
}
