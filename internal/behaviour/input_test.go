package behaviour

import (
	"fmt"
	"testing"

	"winnow/internal/fault"
)

func TestBadInputChangesNothing(t *testing.T) {
	w := start(t)
	w.createWithData(a, "a")
	w.create(b, c)
	w.ingest("profiler", profile(a, 1, 1))
	erased := w.apply(hard(c)).String("r.operation.id")
	policySet := w.apply(keep(30, 30)).String("r.operation.id")
	w.apply(soft(b))
	item, first, second := w.newest("id"), stamp(may(1)), stamp(may(2))

	for code, calls := range map[fault.Code][]call{
		fault.InvalidInput: {
			deletion(""), deletion("urns: []"), deletion("filter: {}"), deletion("filter: {env: null}"),
			soft(""), soft(" "), soft("orders"), soft("urn:li:dataset:(unbalanced"),
			deletion("urns: %s", list(a, "orders", d)),
			deletion("urns: %s", list(a, "")),
			deletion(`filter: {query: ""}`),
			deletion(`filter: {platform: " "}`),
			deletion(`filter: {entityType: "dataset", env: ""}`),
			deletion(`filter: {container: "sales"}`),
			deletion("urn: %q, urns: %s", a, list(a)),
			deletion("urn: %q, urns: []", a),
			deletion(`urn: %q, filter: {env: "PROD"}`, a),
			deletion(`urn: %q, aspect: "datasetProfile"`, a),
			deletion("urn: %q, onlySoftDeleted: true", a),
			deletion("urn: %q, removeReferences: true", a),
			deletion("urn: %q, mode: HARD, startTime: %q", a, first),
			deletion("urn: %q, mode: HARD, endTime: %q", a, first),
			deletion(`urn: %q, mode: HARD, aspect: ""`, a),
			deletion(`urn: %q, mode: HARD, aspect: "subTypes"`, a),
			deletion(`urn: %q, mode: HARD, aspect: "datasetProfile", deleteData: true`, a),
			deletion(`urn: %q, mode: HARD, aspect: "datasetProfile", removeReferences: true`, a),
			deletion(`urn: %q, mode: HARD, aspect: "datasetProfile", startTime: %q, endTime: %q`, a, second, first),
			deletion(`urn: %q, mode: HARD, aspect: "datasetProfile", startTime: "2022-05-01"`, a),

			restoration(""), restoration("urns: []"), restoration("filter: {}"), restoration("items: []"), restore("orders"),
			restoration(`operation: ""`), restoration("operation: %q", erased), restoration("operation: %q", policySet),
			restoration("urn: %q, items: %s", b, list(item)),
			restoration("operation: %q, items: %s", erased, list(item)),
			restoration(`items: [" "]`),

			unlink(""), unlink("pii"), rollback(""), rollback(" "), purge(), purge(item, ""),

			keep(0, 5), keep(-2, 5), keep(31, 30), keep(6, 5), keep(1, 0), keep(1, 31), keep(-1, -1),
			policy("dataDeletionMethod: RECYCLE_BIN, deleteMetadataAfterDays: 5"),
			policy("dataDeletionMethod: DELETE_DIRECTLY, deleteDataAfterDays: 5, deleteMetadataAfterDays: 5"),
			policy("dataDeletionMethod: DELETE_DIRECTLY, deleteDataAfterDays: -1, deleteMetadataAfterDays: 5"),
			{"clearLifecyclePolicy", `store: ""`},
		},
		fault.NotFound: {
			soft(d), hard(c), restore(d), restoration(`operation: "999"`), rollback("unknown"), rollback("no-run-id-provided"),
			purge(item, "unknown"),
			policy(`store: "unknown", dataDeletionMethod: DELETE_DIRECTLY, deleteMetadataAfterDays: 5`),
			{"clearLifecyclePolicy", `store: "unknown"`},
		},
	} {
		for _, c := range calls {
			w.run(c.field+" "+c.args, func(w *world) { w.refuseBoth(code, c) })
		}
	}
	w.refuse(fault.InvalidInput, soft(a).with(`idempotencyKey: ""`))
	w.refuse(fault.InvalidInput, call{"sweep", fmt.Sprintf("asOf: %q", first)}.forced())
}

func TestEachMutationFieldStandsAlone(t *testing.T) {
	w := start(t)
	w.create(a)
	w.Refused(fault.NotFound, fmt.Sprintf(`mutation {
		first: deleteEntity(input: {urn: %q}) { plan }
		second: deleteEntity(input: {urn: %q}) { plan } }`, a, b))
	w.wantHidden(a)
}
