package behaviour

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"winnow/internal/fault"
	"winnow/internal/testkit/apitest"
)

func TestEveryFormOfRecordGivesTheSameValue(t *testing.T) {
	const value = `{"description": "orders"}`
	w := start(t)
	w.ingest("first", record{"proposedSnapshot": json.RawMessage(fmt.Sprintf(`{"com.linkedin.pegasus2avro.metadata.snapshot.DatasetSnapshot":
		{"urn": %q, "aspects": [{"com.linkedin.pegasus2avro.dataset.DatasetProperties": {"description": "orders", "uri": null}}]}}`, a))}).
		Want("r", `{"records": 1, "entitiesCreated": 1, "entitiesRevived": 0, "aspectsChanged": 1, "aspectsUnchanged": 0, "timeseriesValues": 0}`)
	for _, r := range []record{
		described(a, "orders"), described(a, "orders").as("UPDATE"), described(a, "orders").as("RESTATE"),
		described(a, "").with("aspect", record{"value": value, "contentType": "application/json"}),
	} {
		w.ingest("second", r).Want("r.aspectsChanged", "0").Want("r.aspectsUnchanged", "1")
	}
	w.entity(a, "aspects { name value runId history { runId } }").
		Want("e.aspects", `[{"name": "datasetProperties", "value": `+value+`, "runId": "second", "history": [{"runId": "first"}]}]`)
}

func TestAUsageAggregationIsATimeSeriesValue(t *testing.T) {
	w := start(t)
	w.ingest("usage", record{"bucket": may(1).UnixMilli(), "duration": "DAY", "resource": a, "metrics": record{"totalSqlQueries": 7}}).
		Want("r.timeseriesValues", "1")
	w.entity(a, `timeseries(aspect: "datasetUsageStatistics") { nodes { timestamp value } }`).
		Want("e.timeseries.nodes.0.timestamp", `"2022-05-01T00:00:00Z"`).Want("e.timeseries.nodes.0.value.totalSqlQueries", "7")
}

func TestUnknownTypesAndAspectsKeepEveryDigit(t *testing.T) {
	const urn, value = "urn:li:spaceship:1", `{"mass": 12345678901234567890123, "ratio": 0.10000000000000000001}`
	w := start(t)
	w.ingest("first", put(urn, "hull", value))
	w.aspect(urn, "hull").Want("e.a.value", value)
}

func TestWhichWritesAreEdits(t *testing.T) {
	w := start(t)
	w.ingest("", defined(a))
	for _, run := range []string{"no-run-id-provided", "__datahub-delete-cli", "__datahub-graph-client", "delete-run-id"} {
		w.ingest("", described(a, run).by(run))
	}
	w.aspect(a, "datasetProperties").Want("e.a.history.#.runId", "[null, null, null, null]")
	w.ingest("", defined(b).by("own"))
	w.ingest("given", defined(c).by("overridden"))
	w.Do(`{ runs { nodes { id } } }`).Want("runs.nodes.#.id", list("given", "own"))
	w.wantList(w.Do(deletion(`filter: {env: "PROD"}`).dry()), "editedEntities", a)
}

func TestHistoryHasEachChangeOnce(t *testing.T) {
	w := start(t)
	w.ingest("first", described(a, "one"))
	w.ingest("second", described(a, "two"))
	w.ingest("third", described(a, "two"))
	w.ingest("fourth", described(a, "on the way"), described(a, "two")).Want("r.aspectsUnchanged", "1").Want("r.aspectsChanged", "0")
	w.ingest("fifth", described(a, "one"))
	w.aspect(a, "datasetProperties").
		Want("e.a.history.#.value.description", list("one", "two", "one")).Want("e.a.history.#.runId", list("fifth", "second", "first"))
	w.entity(a, `aspect(name: "datasetProperties") { history(first: 1) { runId } }`).Want("e.aspect.history.#.runId", list("fifth"))
}

func TestPatchesApplyToWhatCameBefore(t *testing.T) {
	w := start(t)
	w.ingest("first", addTag(a, pii))
	w.wantTags(a, pii)
	w.ingest("second", addTag(a, gold), addTag(a, pii))
	w.wantTags(a, pii, gold)
	remove := put(a, "globalTags", `[{"op": "remove", "path": "/tags/%s"}]`, pii).as("PATCH")
	w.ingest("third", remove)
	w.ingest("fourth", remove).Want("r.aspectsUnchanged", "1")
	w.wantTags(a, gold)
}

func TestCreateIsJudgedOnArrival(t *testing.T) {
	w := start(t)
	w.ingest("first", described(a, "one").as("CREATE"))
	for _, r := range []record{described(a, "two").as("CREATE"), defined(a).as("CREATE_ENTITY")} {
		w.refuse(fault.AlreadyExists, ingestQuery, apitest.Vars{"records": []record{defined(b), r}})
	}
	w.ingest("second", described(a, "two").as("CREATE").with("headers", record{"If-None-Match": "*"})).Want("r.aspectsUnchanged", "1")
	w.wantList(w.apply(rollback("first")), "deletedEntities")
	w.wantDescription(a, "one")
}

func TestDeleteRecordsDestroyNothing(t *testing.T) {
	deleteOf := func(urn, aspect string) record { return put(urn, aspect, "{}").as("DELETE").with("aspect", nil) }
	w := start(t)
	w.ingest("first", described(a, "one"), defined(b))
	w.ingest("second", deleteOf(a, "datasetProperties"), deleteOf(b, "datasetKey"), deleteOf(c, "datasetKey"))
	w.aspect(a, "datasetProperties").Want("e.a", "null")
	w.wantLive(a)
	w.wantHidden(b)
	w.wantList(w.apply(rollback("second")), "restoredEntities", b)
	w.wantDescription(a, "one")
}

func TestOneBadRecordFailsItsCall(t *testing.T) {
	w := start(t)
	for cause, bad := range map[string]record{
		"MERGE":           defined(b).as("MERGE"),
		"timestampMillis": put(b, "datasetProfile", `{"rowCount": 1}`),
		"object":          put(b, "datasetProperties", `"text"`),
		"shuffle":         put(b, "globalTags", `[{"op": "shuffle", "path": "/tags"}]`).as("PATCH"),
	} {
		message := w.refuse(fault.InvalidInput, ingestQuery, apitest.Vars{"run": "first", "records": []record{defined(a), defined(a), bad}})
		for _, part := range []string{"records[2]", b, cause} {
			if !strings.Contains(message, part) {
				t.Errorf("the error does not name %s: %s", part, message)
			}
		}
	}
	w.refuse(fault.NotFound, fmt.Sprintf(`mutation { setAspect(urn: %q, aspect: "domains", value: {}) { urn } }`, a))
}

func TestATimeSeriesHoldsOneValueForEachIdentity(t *testing.T) {
	w := start(t)
	w.ingest("first", defined(a), profile(a, 3, 3), profile(a, 1, 1), profile(a, 2, 2))
	w.ingest("second", profile(a, 2, 20))
	w.wantRows(a, 1, 20, 3)
	w.ingest("third", put(a, "datasetProfile", `{"timestampMillis": %d, "rowCount": 3, "messageId": "other"}`, may(3).UnixMilli()))
	w.apply(rollback("second")).Want("r.timeseriesValues", "1")
	w.wantRows(a, 1, 2, 3, 3)

	query := fmt.Sprintf(`query($after: String) { entity(urn: %q) {
		timeseries(aspect: "datasetProfile", startTime: %q, endTime: %q, first: 1, after: $after) { nodes { timestamp } %s } } }`,
		a, stamp(may(2)), stamp(may(3)), pageInfo)
	w.equal("the range", w.readAll(query, "entity.timeseries", "nodes.#.timestamp"), []string{stamp(may(2)), stamp(may(3)), stamp(may(3))})
}

func TestWhatRevivesASoftDeletedEntity(t *testing.T) {
	w := start(t)
	for name, test := range map[string]struct {
		run     string
		write   func(urn string) record
		revived bool
	}{
		"unchanged": {"later", defined, true},
		"same_run":  {"setup", defined, true},
		"changed":   {"later", func(urn string) record { return described(urn, "new") }, true},
		"status":    {"later", func(urn string) record { return put(urn, "status", `{"removed": false}`) }, true},
		"edit":      {"", func(urn string) record { return described(urn, "new") }, false},
		"tags":      {"later", func(urn string) record { return tagged(urn, pii) }, false},
		"editable":  {"later", func(urn string) record { return put(urn, "editableSchemaMetadata", "{}") }, false},
		"usage":     {"later", func(urn string) record { return usage(urn, 1) }, false},
	} {
		w.run(name, func(w *world) {
			urn := table(name)
			w.ingest("setup", defined(urn), put(urn, "status", `{"removed": false}`))
			w.apply(soft(urn))
			w.equal("revived", w.ingest(test.run, test.write(urn)).Int("r.entitiesRevived") == 1, test.revived)
			hidden := fmt.Sprint(!test.revived)
			w.entity(urn, `deleted aspect(name: "status") { value }`).Want("e.deleted", hidden).Want("e.aspect.value.removed", hidden)
		})
	}
}

func TestARunDoesNotReviveWhatItHasRemoved(t *testing.T) {
	w := start(t)
	w.ingest("first", removed(a), described(a, "one"))
	w.ingest("first", defined(a))
	w.wantHidden(a)
	w.ingest("second", defined(a))
	w.wantLive(a)
	w.aspect(a, "status").Want("e.a.value", `{"removed": false}`)
}
