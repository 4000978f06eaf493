package behaviour

import (
	"fmt"
	"testing"

	"winnow/internal/fault"
)

func TestAHoldBlocksWhatWouldDestroyPartOfItsEntity(t *testing.T) {
	const schema = "urn:li:container:sales"
	w := start(t)
	w.createWithData(a, "a")
	w.create(b, pii, schema)
	w.ingest("nightly", tagged(a, pii), inside(a, schema))
	w.ingest("profiler", profile(a, 1, 1))
	w.hold(a)
	for name, c := range map[string]call{
		"a hard delete":           hard(a),
		"a filter":                deletion(`filter: {platform: "hive"}, mode: HARD`),
		"its parent":              deletion("urn: %q, mode: HARD, recursive: true", schema),
		"its data":                withData(a),
		"its time series":         deletion(`urn: %q, mode: HARD, aspect: "datasetProfile"`, a),
		"its references":          unlink(pii),
		"its tag with references": deletion("urn: %q, mode: HARD, removeReferences: true", pii),
		"its creator":             nuke("setup"),
		"a later run":             rollback("nightly"),
		"a run of time series":    rollback("profiler"),
	} {
		w.run(name, func(w *world) { w.blocked(c, "HOLD", a) })
	}
}

func TestAHoldLetsTheRestGoOn(t *testing.T) {
	w := start(t)
	w.ingest("first", described(a, "one"), tagged(a, pii), profile(a, 1, 1), defined(pii), profile(b, 2, 2))
	w.hold(a)
	w.apply(soft(a))
	w.apply(restore(a))
	w.ingest("second", described(a, "two"))
	w.apply(hard(pii))
	w.wantList(w.apply(deletion(`filter: {platform: "hive"}, mode: HARD, aspect: "datasetProfile", startTime: %q`, stamp(may(2)))), "entities", b)
	w.wantLive(a, b)
	w.wantDescription(a, "two")
}

func TestAHoldKeepsAnItemInTheBin(t *testing.T) {
	w := start(t)
	w.createWithData(a, "a")
	w.create(b)
	w.apply(soft(b))
	w.apply(withData(a))
	first, second := w.hold(a), w.hold(a)
	w.passDays(10)
	w.wantList(w.apply(keep(1, 1)), "expiringEntities", b)
	w.Tend()
	w.wantBin(a)
	w.bin().Want("bin.nodes.0.metadataExpiresAt", "null").Want("bin.nodes.0.dataExpiresAt", "null")
	w.wantKeptBecause("hold")

	first()
	w.Tend()
	w.blocked(purge(w.newest("id")), "HOLD", a)
	second()
	w.Tend()
	w.wantBin()
	w.wantFiles("", nil)
}

func TestHoldsAreListedUntilReleased(t *testing.T) {
	w := start(t)
	w.create(a, b)
	w.hold(a)
	release := w.hold(b)
	const query = `{ holds { nodes { urn reason actor } } }`
	w.Do(query).Want("holds.nodes.#.urn", list(b, a))
	release()
	w.Do(query).Want("holds.nodes", fmt.Sprintf(`[{"urn": %q, "reason": "audit", "actor": "admin"}]`, a))
}

func TestBadHolds(t *testing.T) {
	w := start(t)
	w.create(a)
	for input, code := range map[string]fault.Code{
		`reason: "audit"`:                                                    fault.InvalidInput,
		`catalog: "map", reason: "audit"`:                                    fault.InvalidInput,
		`urn: "orders", reason: "audit"`:                                     fault.InvalidInput,
		fmt.Sprintf(`urn: %q, reason: " "`, a):                               fault.InvalidInput,
		fmt.Sprintf(`urn: %q, version: 1, reason: "audit"`, a):               fault.InvalidInput,
		fmt.Sprintf(`urn: %q, catalog: "map", version: 1, reason: "why"`, a): fault.InvalidInput,
		fmt.Sprintf(`urn: %q, reason: "audit"`, b):                           fault.NotFound,
		`catalog: "map", version: 1, reason: "audit"`:                        fault.NotFound,
	} {
		w.refuse(code, "mutation { placeHold(input: {"+input+"}) { id } }")
	}
	w.refuse(fault.NotFound, `mutation { releaseHold(id: "7") { id } }`)
}
