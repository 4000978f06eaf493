package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// callRounds is how often each small call is made. Every round has entities of its own.
const callRounds = 11

// callWorkload makes a small call of every kind, on N datasets and a catalog of N/10 partitions.
func callWorkload(s *server) {
	s.ingestDatasets("run-1", 1)
	s.call(`mutation { createCatalog(input: {id: "map", layers: [{id: "tiles"}]}) { id } }`, nil)
	s.publishAll(*entities / 10)
	s.idleJanitor()
	s.graphQLCalls()
	s.routeCalls()
	s.commandCalls()
	s.time("check", func() { s.expect(s.call("{ check { problems } }", nil), "check.problems", "[]") })
}

// fill puts the round's number in place of ROUND, and in place of URN the round's dataset from one of several groups.
func fill(text string, group, round int) string {
	urn := dataset(*entities/3 + group*callRounds + round)
	return strings.NewReplacer("ESCAPED_URN", url.PathEscape(urn), "URN", urn, "ROUND", fmt.Sprint(round+1)).Replace(text)
}

func (s *server) graphQLCalls() {
	const (
		page   = "{ nodes { urn name platform } }"
		forced = "options: {force: true}) { plan } }"
		policy = "setLifecyclePolicy(input: {dataDeletionMethod: RECYCLE_BIN, deleteDataAfterDays: ROUND, deleteMetadataAfterDays: 30}, "
		record = `{entityUrn: "URN", aspectName: "domains", aspect: {json: {domains: ["urn:li:domain:ROUND"]}}}`
	)
	for _, c := range []struct{ name, query string }{
		{"one entity", `{ entity(urn: "URN") { aspects { value } referencedBy { nodes { source } } } }`},
		{"a page of 100", "{ entities " + page + " }"},
		{"a page of one platform", `{ entities(filter: {platform: "snowflake", entityType: "dataset"}) ` + page + " }"},
		{"a page of one container", `{ entities(filter: {container: "urn:li:container:db7"}) ` + page + " }"},
		{"1,000 entities with aspects", "{ entities(first: 1000) { nodes { aspects { name value } } } }"},
		{"count the entities", "{ entities(first: 0) { totalCount } }"},
		{"a search that reads every name", `{ entities(filter: {query: "no such name"}) ` + page + " }"},
		{"a page of a run", `{ run(id: "run-1") { entities { nodes } } }`},
		{"the runs, with their counts", "{ runs { nodes { id aspects { count } entities(first: 0) { totalCount } } } }"},
		{"ingest one aspect", `mutation { ingest(input: {runId: "small-ROUND", records: [` + record + "]}) { records } }"},
		{"remove one reference", `mutation { deleteReferences(urn: "urn:li:domain:ROUND", ` + forced},
		{"roll back one aspect", `mutation { rollbackRun(input: {runId: "small-ROUND"}, ` + forced},
		{"edit one entity", `mutation { setAspect(urn: "URN", aspect: "domains", value: {domains: []}) { urn } }`},
		{"attach data", `mutation { attachData(urn: "URN", prefix: "table-ROUND") { urn } }`},
		{"place a hold", `mutation { placeHold(input: {urn: "URN", reason: "audit"}) { id } }`},
		{"the holds", "{ holds { nodes { urn } } }"},
		{"release a hold", `mutation { releaseHold(id: "ROUND") { id } }`},
		{"soft-delete one", `mutation { deleteEntity(input: {urn: "URN"}) { plan } }`},
		{"set the policy", "mutation { " + policy + forced},
		{"the bin and the policy", "{ recycleBin { nodes { id urn } } lifecyclePolicy { store } stores { name } }"},
		{"sweep", "mutation { sweep(" + forced},
		{"clear the policy", "mutation { clearLifecyclePolicy(" + forced},
		{"restore one", `mutation { restoreEntity(input: {urn: "URN"}) { plan } }`},
		{"hard-delete one, dry run", `mutation { deleteEntity(input: {urn: "URN", mode: HARD}, dryRun: true) { plan } }`},
		{"hard-delete one", `mutation { deleteEntity(input: {urn: "URN", mode: HARD, removeReferences: true}, ` + forced},
		{"the audit log", "{ operations { nodes { summary status } } }"},
		{"create a token", `mutation { createToken(name: "tROUND", role: READER) { secret } }`},
		{"the tokens", "{ tokens { nodes { name } } viewer { role } }"},
		{"revoke a token", `mutation { revokeToken(name: "tROUND") { name } }`},
		{"create a catalog", `mutation { createCatalog(input: {id: "cROUND", layers: [{id: "a"}]}) { id } }`},
		{"add a layer", `mutation { addLayer(catalog: "map", layer: {id: "lROUND"}) { id } }`},
		{"publish one partition", `mutation { publish(input: {catalog: "map", changes: [{layer: "tiles", partition: "p0000001", data: "YQ=="}]}) { id } }`},
		{"the catalogs", "{ catalogs { nodes { id latestVersion } } }"},
		{"one partition", `{ catalog(id: "map") { partition(layer: "tiles", name: "p0000001") { dataHandle } } }`},
		{"a page of partitions", `{ catalog(id: "map") { partitions(layer: "tiles") { nodes { name } } } }`},
		{"a catalog's size", `{ catalog(id: "map") { storage { bytes } } }`},
		{"delete one version", `mutation { setMinimumVersion(input: {catalog: "map", version: ROUND}, ` + forced},
		{"set automatic deletion", `mutation { setAutomaticVersionDeletion(input: {catalog: "map", numberOfVersionsToKeep: 10ROUND}, ` + forced},
	} {
		s.median(c.name, callRounds, func(round int) { s.call(fill(c.query, 0, round), nil) })
	}

	var items []string
	for round := range callRounds {
		s.call(fill(`mutation { deleteEntity(input: {urn: "URN"}) { plan } }`, 1, round), nil)
		items = append(items, s.call("{ recycleBin(first: 1) { nodes { id } } }", nil).Get("recycleBin.nodes.0.id").Raw)
	}
	s.median("purge one", callRounds, func(round int) { s.call("mutation { purge(items: ["+items[round]+"], "+forced, nil) })
}

func (s *server) routeCalls() {
	const get, post = http.MethodGet, http.MethodPost
	const proposal = `{"proposal": {"entityUrn": "URN", "aspectName": "%s", "aspect": {"value": %q}, "systemMetadata": {"runId": "%s"}}}`
	scroll := func(input string) string {
		return string(must(json.Marshal(object{
			"query": `{ scrollAcrossEntities(input: {query: "*", count: 100, ` + input + "}) { searchResults { entity { urn } } } }",
		})))
	}
	for _, c := range []struct{ name, method, path, body string }{
		{"DataHub: get one", get, "/entitiesV2/ESCAPED_URN", ""},
		{"DataHub: get one aspect", get, "/aspects/ESCAPED_URN?aspect=ownership&version=0", ""},
		{"DataHub: a page of two platforms", post, "/api/graphql", scroll(`orFilters: [{and: [{field: "platform.keyword", values: ["s3", "hive"]}]}]`)},
		{"DataHub: a page of three types", post, "/api/graphql", scroll("types: [CHART, DASHBOARD, DATASET]")},
		{"DataHub: list the runs", post, "/runs?action=list", `{"pageOffset": 0, "pageSize": 100}`},
		{"DataHub: describe a run", post, "/runs?action=describe", `{"runId": "run-1"}`},
		{"DataHub: ingest one aspect", post, "/aspects?action=ingestProposal", fmt.Sprintf(proposal, "domains", `{"domains":[]}`, "sink-ROUND")},
		{"DataHub: roll back one aspect", post, "/runs?action=rollback", `{"runId": "sink-ROUND", "safe": true}`},
		{"DataHub: soft-delete one", post, "/aspects?action=ingestProposal", fmt.Sprintf(proposal, "status", `{"removed":true}`, "")},
		{"DataHub: remove its references", post, "/entities?action=deleteReferences", `{"urn": "URN", "dryRun": false}`},
		{"DataHub: hard-delete one", post, "/entities?action=delete", `{"urn": "URN"}`},
		{"HERE: get the minimum version", get, "/catalogs/map/versions/minimum", ""},
		{"HERE: set it", post, "/catalogs/map/versions/minimum", fmt.Sprintf(`{"version": %d}`, callRounds+1)},
		{"upload a blob", post, "/blobs", filler(512, 0, 0)},
		{"metrics", get, "/metrics", ""},
	} {
		s.median(c.name, callRounds, func(round int) { s.send(c.method, fill(c.path, 2, round), []byte(fill(c.body, 2, round))) })
	}
}

func (s *server) commandCalls() {
	for _, line := range []string{
		"get --urn URN", "ingest list-runs", "ingest show --run-id run-1",
		"delete --urn URN --force", "restore --urn URN", "delete --urn URN --hard --force",
	} {
		s.median("winnow "+line, callRounds, func(round int) { s.command(strings.Fields(fill(line, 3, round))...) })
	}
}
