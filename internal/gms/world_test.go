package gms_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"winnow/internal/testkit/apitest"
)

// The recordings name table, tag, folder and run-1.
const (
	table  = "urn:li:dataset:(urn:li:dataPlatform:hive,t1,PROD)"
	temp   = "urn:li:dataset:(urn:li:dataPlatform:kafka,t2_tmp,DEV)"
	tag    = "urn:li:tag:x"
	folder = "urn:li:container:abc"
	job    = "urn:li:dataJob:(urn:li:dataFlow:(airflow,nightly,DEV),load)"
	typo   = "urn:li:tag:typo"

	noRun = "__datahub-delete-cli"
)

// world is a server that holds a small catalog.
type world struct {
	*apitest.Server
	t *testing.T
}

func start(t *testing.T) world {
	t.Helper()
	w := world{apitest.Start(t), t}
	w.ingest(
		proposal("run-1", table, "datasetProperties", `{"name": "t1"}`),
		proposal("run-1", table, "container", `{"container": "`+folder+`"}`),
		proposal("run-1", table, "datasetProfile", `{"timestampMillis": 1653782400000}`),
		proposal("run-1", table, "datasetProfile", `{"timestampMillis": 1700000000000}`),
		proposal("run-1", temp, "datasetProperties", `{"name": "t2_tmp"}`),
		proposal("run-0", folder, "containerProperties", `{"name": "db", "customProperties": {"instance": "PROD"}}`),
		proposal("run-0", tag, "tagProperties", `{"name": "x"}`),
		proposal("run-0", job, "dataJobInfo", `{"name": "load"}`),
		proposal(noRun, table, "globalTags", `{"tags": [{"tag": "`+tag+`"}]}`),
	)
	return w
}

func proposal(run, urn, aspect, value string) string {
	return fmt.Sprintf(`{"entityUrn": %q, "changeType": "UPSERT", "aspectName": %q,
		"aspect": {"value": %q, "contentType": "application/json"}, "systemMetadata": {"runId": %q}}`, urn, aspect, value, run)
}

func setRemoved(urn string, removed bool) string {
	return proposal(noRun, urn, "status", fmt.Sprintf(`{"removed": %t}`, removed))
}

const batchPath = "/aspects?action=ingestProposalBatch"

func batch(proposals ...string) string {
	return `{"async": "true", "proposals": [` + strings.Join(proposals, ",") + `]}`
}

func (w world) ingest(proposals ...string) {
	w.t.Helper()
	w.post(batchPath, batch(proposals...))
}

// call sends a request that must get the status. The paths of the answer start at the top of its body.
func (w world) call(status int, method, path, body string) *apitest.Response {
	w.t.Helper()
	r := w.Send(w.Request(method, path, strings.NewReader(body)))
	if r.Status != status {
		w.t.Fatalf("%s %s: want status %d, got %d %s", method, path, status, r.Status, r.Body)
	}
	r.Body = fmt.Appendf(nil, `{"data": %s}`, r.Body)
	return r
}

func (w world) get(path string) *apitest.Response {
	w.t.Helper()
	return w.call(http.StatusOK, http.MethodGet, path, "")
}

func (w world) post(path, body string) *apitest.Response {
	w.t.Helper()
	return w.call(http.StatusOK, http.MethodPost, path, body)
}

// refused sends a request that must fail with the status, and with a message that names the cause.
func (w world) refused(status int, method, path, body, cause string) {
	w.t.Helper()
	if message := w.call(status, method, path, body).String("message"); !strings.Contains(message, cause) {
		w.t.Errorf("%s %s: the message %q does not name %q", method, path, message, cause)
	}
}

// The states of an entity, as the JSON of the query in want.
const (
	live   = `{"deleted": false}`
	hidden = `{"deleted": true}`
	absent = `null`
)

func (w world) want(state string, urns ...string) {
	w.t.Helper()
	for _, urn := range urns {
		w.Do(`query($urn: String!) { entity(urn: $urn, includeDeleted: true) { deleted } }`, apitest.Vars{"urn": urn}).Want("entity", state)
	}
}

// wantAudit checks the kinds of all operations, newest first.
func (w world) wantAudit(kinds string) {
	w.t.Helper()
	w.Do(`{ operations { nodes { kind } } }`).Want("operations.nodes.#.kind", kinds)
}

func (w world) wantProfiles(count string) {
	w.t.Helper()
	w.Do(`{ entity(urn: "`+table+`") { timeseries(aspect: "datasetProfile") { totalCount } } }`).Want("entity.timeseries.totalCount", count)
}

func list(urns ...string) string {
	if len(urns) == 0 {
		return "[]"
	}
	return `["` + strings.Join(urns, `","`) + `"]`
}
