package gms_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
)

const (
	deletePath   = "/entities?action=delete"
	rollbackPath = "/runs?action=rollback"
	datasets     = "/openapi/v3/entity/dataset"
)

func TestStatusOfNoRunIsAnOperation(t *testing.T) {
	w := start(t)
	w.ingest(setRemoved(table, true), setRemoved(table, true), setRemoved(typo, true))
	w.post(datasets, `[{"urn": "`+temp+`", "status": {"value": {"removed": true}}}]`)
	w.Do(`{ recycleBin { totalCount } }`).Want("recycleBin.totalCount", "2")

	w.ingest(setRemoved(table, false), setRemoved(typo, false))
	w.call(http.StatusOK, http.MethodPatch, datasets,
		`[{"urn": "`+temp+`", "status": {"value": {"patch": [{"op": "add", "path": "/removed", "value": false}]}}}]`)
	w.want(live, table, temp)
	w.want(absent, typo)
	w.wantAudit(`["restoreEntity", "restoreEntity", "deleteEntity", "deleteEntity"]`)
	w.Check()
}

func TestOnlyASoftDeleteOfWhatIsAlreadyDeletedIsNoOperation(t *testing.T) {
	w := start(t)
	w.ingest(setRemoved(table, true))
	w.ingest(setRemoved(table, true))
	w.ingest(proposal(noRun, table, "status", `{"removed": true, "note": "old"}`))
	w.get("/entitiesV2/"+table).Want("aspects.status.value", `{"removed": true, "note": "old"}`)
	w.ingest(setRemoved(typo, true))
	w.Do(`{ operations { nodes { report { ... on DeleteEntityReport { notFound } } } } }`).
		Want("operations.nodes.#.report.notFound", "["+list(typo)+", []]")
	w.Check()
}

func TestOtherWritesOfStatusAreNoOperations(t *testing.T) {
	w := start(t)
	w.ingest(
		proposal("run-2", temp, "status", `{"removed": true}`),
		setRemoved(typo, false), proposal(noRun, typo, "tagProperties", `{"name": "new"}`),
		setRemoved(table, true), proposal("run-2", table, "datasetProperties", `{"name": "back"}`),
	)
	w.want(hidden, temp)
	w.want(live, typo, table)
	w.get("/entitiesV2/"+typo).Want("aspects.status.value", `{"removed": false}`)
	w.wantAudit("[]")
	w.Check()
}

func TestASoftDeleteKeepsTheRestOfStatus(t *testing.T) {
	w := start(t)
	w.ingest(proposal(noRun, tag, "status", `{"removed": true, "note": "old"}`))
	w.get("/entitiesV2/"+tag).Want("aspects.status.value", `{"removed": true, "note": "old"}`)
	w.wantAudit(`["deleteEntity"]`)
	w.Check()
}

func TestABadRecordRefusesItsWholeBatch(t *testing.T) {
	w := start(t)
	good := []string{setRemoved(table, true), proposal("run-2", typo, "tagProperties", `{}`)}
	malformed := proposal("run-2", "nonsense", "status", `{}`)
	conflicting := strings.Replace(proposal("run-2", tag, "tagProperties", `{}`), "UPSERT", "CREATE", 1)
	w.refused(http.StatusBadRequest, http.MethodPost, batchPath, batch(append(good, malformed)...), "records[2]")
	w.refused(http.StatusConflict, http.MethodPost, batchPath, batch(append(good, conflicting)...), "records[2]")
	w.want(live, table)
	w.want(absent, typo)
	w.wantAudit("[]")
}

func TestAConditionalWriteKeepsWhatIsThere(t *testing.T) {
	w := start(t)
	w.post(datasets, `[{"urn": "`+table+`", "datasetProperties": {"value": {"name": "new"}, "headers": {"If-None-Match": "*"}}}]`)
	w.get("/entitiesV2/"+table).Want("aspects.datasetProperties.value.name", `"t1"`)
}

func TestRepeatsReportNothing(t *testing.T) {
	w := start(t)
	w.post(deletePath, `{"urn": "`+tag+`"}`).Want("value.rows", "2")
	w.post(deletePath, `{"urn": "`+tag+`"}`).Want("value.rows", "0")

	w.post(rollbackPath, `{"runId": "run-1"}`).Want("value.unsafeEntities.#.urn", list(table))
	w.want(hidden, table)
	w.post(rollbackPath, `{"runId": "run-1", "safe": true, "hardDelete": true}`).Want("value", `{"aspectRowSummaries": [], "aspectsAffected": 0,
		"aspectsReverted": 0, "entitiesAffected": 0, "entitiesDeleted": 0, "unsafeEntities": [], "unsafeEntitiesCount": 0}`)
	w.post("/runs?action=list", `{}`).Want("value.#.runId", list("run-0"))
	w.post("/runs?action=list", `{"includeSoft": true, "pageSize": 1}`).Want("value.#.runId", list("run-1"))

	w.post(rollbackPath, `{"runId": "run-1", "safe": false}`).Want("value.entitiesAffected", "1")
	w.want(absent, table)
	w.Check()
}

func TestTheWidestTimeRange(t *testing.T) {
	w := start(t)
	w.post(deletePath, `{"urn": "`+table+`", "aspectName": "datasetProfile",
		"startTimeMillis": -62135596800000, "endTimeMillis": 253402300800000}`).Want("value.timeseriesRows", "2").Want("value.rows", "0")
	w.wantProfiles("0")
	w.Check()
}

func TestCurlNeedsOnlyTheToken(t *testing.T) {
	w := start(t)
	curl := func(token string) int {
		request := w.Request(http.MethodPost, deletePath, strings.NewReader(`{"urn": "`+table+`"}`))
		request.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Authorization": {"Bearer " + token}}
		return w.Send(request).Status
	}
	if wrong, right := curl("wrong"), curl(w.Token()); wrong != http.StatusUnauthorized || right != http.StatusOK {
		t.Errorf("got status %d with a wrong token and %d with the right one", wrong, right)
	}
	w.want(absent, table)
	w.Check()
}

func TestRefusalsChangeNothing(t *testing.T) {
	w := start(t)
	w.Do(`mutation { placeHold(input: {urn: "` + table + `", reason: "audit"}) { id } }`)
	const post, bad, ofTemp = http.MethodPost, http.StatusBadRequest, `{"urn": "` + temp + `"`
	w.refused(http.StatusConflict, post, deletePath, `{"urn": "`+table+`"}`, "audit")
	w.refused(http.StatusConflict, post, rollbackPath, `{"runId": "run-1"}`, "audit")
	w.refused(http.StatusConflict, post, "/entities?action=deleteReferences", `{"urn": "`+tag+`"}`, "audit")
	w.refused(http.StatusNotFound, post, rollbackPath, `{"runId": "run-9"}`, "run-9")
	w.refused(bad, post, deletePath, ofTemp+`, "dryRun": true}`, "dryRun")
	w.refused(bad, post, deletePath, ofTemp+`, "aspectName": "datasetProperties"}`, "time-series")
	w.refused(bad, post, deletePath, ofTemp+`, "endTimeMillis": 1}`, "aspect")
	w.refused(bad, post, deletePath, ofTemp, "not valid JSON")
	w.refused(bad, post, deletePath, `{"urn": 1}`, "/urn")
	w.refused(bad, post, "/entities?action=deleteAll", `{}`, "deleteAll")
	w.refused(bad, post, batchPath, `{}`, "proposals")
	w.refused(bad, post, "/runs?action=list", `{"pageOffset": -1}`, "negative")
	w.refused(bad, post, datasets, `[{"urn": "`+tag+`", "status": {"value": {}}}]`, "entityType")
	w.refused(bad, http.MethodDelete, datasets+"/"+tag, "", "type")
	w.refused(bad, http.MethodDelete, datasets+"/"+temp+"?aspects=status", "", "aspects")
	w.want(live, table, temp, tag)
	w.wantAudit(`["placeHold"]`)
	w.Check()
}

func TestAPathNamesExactlyItsURN(t *testing.T) {
	w := start(t)
	onS3 := func(name string) string { return "urn:li:dataset:(urn:li:dataPlatform:s3," + name + ",PROD)" }
	cleaned, untidy := onS3("a/b"), []string{onS3("a//b"), onS3("a/x/../b"), onS3("a/./b")}
	for _, urn := range append(untidy, cleaned, onS3("100% a%2Cb?#+é[1]")) {
		w.ingest(proposal("run-2", urn, "datasetProperties", `{}`))
		w.get("/entitiesV2/"+url.PathEscape(urn)).Want("urn", `"`+urn+`"`).Want("aspects.datasetProperties.value", "{}")
	}
	for _, urn := range untidy {
		w.call(http.StatusOK, http.MethodDelete, datasets+"/"+urn, "")
	}
	w.want(absent, untidy...)
	w.want(live, cleaned)
	w.Check()
}
