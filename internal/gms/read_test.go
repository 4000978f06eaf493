package gms_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"winnow/internal/fault"
	"winnow/internal/testkit/apitest"
)

func TestGetAndExists(t *testing.T) {
	w := start(t)
	w.ingest(setRemoved(table, true))
	w.get("/entitiesV2/"+table+"?aspects=List(status,ownership)").Want("aspects.@keys", `["datasetKey", "status"]`)
	w.get("/aspects/"+table+"?aspect=status&version=0").Want("aspect", `{"com.linkedin.common.Status": {"removed": true}}`)
	w.get("/aspects/"+tag+"?aspect=tagKey&version=0").Want("aspect", `{"com.linkedin.metadata.key.TagKey": {"name": "x"}}`)

	w.get("/entitiesV2/"+typo).Want("aspects", "{}")
	w.refused(http.StatusNotFound, http.MethodGet, "/aspects/"+typo+"?aspect=tagKey&version=0", "", typo)
	w.refused(http.StatusBadRequest, http.MethodGet, "/aspects/"+tag+"?aspect=tagKey&version=1", "", "version")
	w.refused(http.StatusBadRequest, http.MethodGet, "/entitiesV2/"+tag+"?aspects=status", "", "List(")
}

func TestAStatefulConnectorFindsItsCheckpoint(t *testing.T) {
	const (
		path   = "/aspects?action=getTimeseriesAspectValues"
		holder = "urn:li:dataJob:(urn:li:dataFlow:(datahub,nightly,prod),state)"
		newest = `{"pipelineName":"nightly","timestampMillis":2}`
		query  = `{"urn": "` + holder + `", "entity": "dataJob", "aspect": "datahubIngestionCheckpoint", "limit": 1,
			"filter": {"or": [{"and": [{"field": "pipelineName", "values": ["nightly"], "condition": "EQUAL"}]}]}}`
	)
	w := start(t)
	w.post(path, query).Want("value.values", "[]")
	for _, value := range []string{`{"pipelineName":"nightly","timestampMillis":1}`, newest, `{"pipelineName":"other","timestampMillis":3}`} {
		w.ingest(setRemoved(holder, true))
		w.ingest(proposal(noRun, holder, "datahubIngestionCheckpoint", value))
	}
	if got := w.post(path, query).Strings("value.values.#.aspect.value"); len(got) != 1 || got[0] != newest {
		t.Errorf("got %v", got)
	}
	w.refused(http.StatusBadRequest, http.MethodPost, path, strings.Replace(query, "pipelineName", "colour", 1), "colour")
	w.Check()
}

func TestDescribePagesARunsRows(t *testing.T) {
	const path = "/runs?action=describe"
	w := start(t)
	w.ingest(proposal("run-0", tag, "tagProperties", `{"name": "y"}`), setRemoved(job, true))
	w.post(path, `{"runId": "run-0"}`).Want("value.#.urn", list(folder, tag))
	w.post(path, `{"runId": "run-0", "includeSoft": true}`).Want("value.#.urn", list(folder, job, tag))
	w.post(path, `{"runId": "run-0", "start": 1, "count": 1, "includeAspect": true}`).Want("value.#.aspect", `[{"name": "y"}]`)
	w.post(path, `{"runId": "run-1", "includeAspect": true}`).
		Want("value.#.aspectName", list("datasetProperties", "container", "datasetProperties", "datasetProfile", "datasetProfile")).
		Want("value.#.aspect", `[{"name": "t1"}, {"container": "`+folder+`"}, {"name": "t2_tmp"}]`)
}

func TestListPagesTheRunsThatStand(t *testing.T) {
	const path = "/runs?action=list"
	w := start(t)
	w.ingest(proposal("run-2", typo, "tagProperties", `{}`))
	w.post(rollbackPath, `{"runId": "run-2"}`)
	w.post(path, `{}`).Want("value.#.[runId,rows]", `[["run-1", 5], ["run-0", 3]]`)
	w.post(path, `{"pageOffset": 1, "pageSize": 1}`).Want("value.#.runId", list("run-0"))
	w.post(path, `{"pageSize": 2, "includeSoft": true}`).Want("value.#.[runId,rows]", `[["run-2", 0], ["run-1", 5]]`)
	w.post(path, `{"pageOffset": 9000000000}`).Want("value", "[]")
}

// scroll searches with the members of an input besides query.
func (w world) scroll(members string) *apitest.Response {
	w.t.Helper()
	body, err := json.Marshal(map[string]any{
		"query": `query($in: ScrollAcrossEntitiesInput!) {
			page: scrollAcrossEntities(input: $in) { nextScrollId searchResults { entity { urn } } } }`,
		"variables": json.RawMessage(`{"in": {"query": "*", ` + members + `}}`),
	})
	if err != nil {
		w.t.Fatal(err)
	}
	return w.Send(w.Request(http.MethodPost, "/api/graphql", strings.NewReader(string(body))))
}

const scrolled = "page.searchResults.#.entity.urn"

// anyOf makes a group of each rule.
func anyOf(rules ...string) string {
	return `"orFilters": [{"and": [` + strings.Join(rules, `]}, {"and": [`) + `]}]`
}

func TestEnvSelectsWhatWinnowsFilterDoes(t *testing.T) {
	w := start(t)
	for env, want := range map[string]string{"PROD": list(folder, table), "dev": list(job, temp), "QA": list()} {
		w.Do(`{ entities(filter: {env: "`+env+`"}) { nodes { urn } } }`).Want("entities.nodes.#.urn", want)
		w.scroll(anyOf(
			`{"field": "origin", "value": "`+env+`", "condition": "EQUAL"}`, `{"field": "env", "values": ["`+env+`"]}`,
			`{"field": "customProperties", "values": ["env=`+env+`"]}`, `{"field": "customProperties", "values": ["instance=`+env+`"]}`,
		)).Want(scrolled, want)
	}
}

func TestScrollSelects(t *testing.T) {
	const source, instance = "urn:li:dataHubIngestionSource:cli", "urn:li:dataPlatformInstance:(urn:li:dataPlatform:kafka,eu)"
	w := start(t)
	w.ingest(setRemoved(tag, true), proposal(noRun, source, "dataHubIngestionSourceInfo", `{}`),
		proposal("run-2", temp, "dataPlatformInstance", `{"platform": "urn:li:dataPlatform:kafka", "instance": "`+instance+`"}`))
	for members, want := range map[string]string{
		`"types": ["DATA_JOB", "INGESTION_SOURCE", "TAG"]`:              list(source, job),
		`"types": ["TAG"], "searchFlags": {"includeSoftDeleted": true}`: list(tag),
		anyOf(`{"field": "removed", "values": ["true"]}`):               list(tag),

		`"types": ["TAG"], ` + anyOf(`{"field": "removed", "value": ""}`):                              list(tag),
		`"types": ["DATASET"], ` + anyOf(`{"field": "platform", "values": ["hive"], "negated": true}`): list(temp),
		anyOf(`{"field": "platform.keyword", "values": ["urn:li:dataPlatform:hive", "airflow"]}`):      list(job, table),
		anyOf(`{"field": "platformInstance", "values": ["` + instance + `"]}`):                         list(temp),
	} {
		w.scroll(members).Want(scrolled, want)
	}
}

func TestScrollGoesOnAfterItsPageIsDeleted(t *testing.T) {
	w := start(t)
	id := w.scroll(`"count": 3`).Want(scrolled, list(folder, job, table)).String("page.nextScrollId")
	w.post(deletePath, `{"urn": "`+table+`"}`)
	w.scroll(`"count": 2, "scrollId": "`+id+`"`).Want(scrolled, list(temp, tag)).Want("page.nextScrollId", "null")
	w.post("/entities?action=search", `{"input": "*", "entity": "dataset", "start": 1, "count": 5}`).
		Want("value.numEntities", "1").Want("value.entities", "[]")
	w.Check()
}

func TestAnUnknownFilterIsAnError(t *testing.T) {
	w := start(t)
	for rule, cause := range map[string]string{
		`{"field": "created", "condition": "LESS_THAN", "values": ["1"]}`: "created",
		`{"field": "platform", "condition": "CONTAIN", "values": ["h"]}`:  "CONTAIN",
		`{"field": "platform", "values": []}`:                             "no values",
		`{"field": "platform", "values": [" "]}`:                          "blank",
		`{"field": "platform", "values": ["hive"], "fuzzy": true}`:        "fuzzy",
		`{"field": "removed", "values": ["maybe"]}`:                       "maybe",
		`{"field": "customProperties", "values": ["env=PROD"]}`:           "env=PROD",
	} {
		if r := w.scroll(anyOf(rule)); r.Code() != fault.InvalidInput || !strings.Contains(r.Message(), cause) {
			t.Errorf("%s: got %s", rule, r.Body)
		}
		w.refused(http.StatusBadRequest, http.MethodPost, "/entities?action=search",
			`{"input": "*", "entity": "dataset", "filter": {"or": [{"and": [`+rule+`]}]}}`, cause)
	}
	for _, members := range []string{`"types": []`, `"count": 0`, `"scrollId": "p2"`, `"sortInput": {}`} {
		if r := w.scroll(members); r.Code() != fault.InvalidInput {
			t.Errorf("%s: got %s", members, r.Body)
		}
	}
}

func TestClientsCanIntrospectTheSearchFlags(t *testing.T) {
	start(t).post("/api/graphql", `{"query": "{ __type(name: \"SearchFlags\") { inputFields { name } } }"}`).
		Want("data.__type.inputFields.0.name", `"includeSoftDeleted"`)
}
