package gms_test

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"winnow/internal/testkit/apitest"
	"winnow/internal/testkit/samples"
)

// answers has the first answer to each action, or to each path's first segment.
type answers map[string]*apitest.Response

// replay sends a recording's requests, each of which must succeed.
func (w world) replay(path string) answers {
	w.t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		w.t.Fatal(err)
	}
	first := answers{}
	for line := range strings.Lines(string(text)) {
		request := gjson.Parse(line)
		// Scroll ids come from the server. The recording's is that of a second page, which so few entities do not fill.
		if request.Get("body.variables.scrollId").Str != "" {
			continue
		}
		path := request.Get("path").Str
		name := strings.Split(path, "/")[1]
		if _, action, ok := strings.Cut(path, "action="); ok {
			name = action
		}
		if r := w.call(http.StatusOK, request.Get("method").Str, path, request.Get("body").Raw); first[name] == nil {
			first[name] = r
		}
	}
	return first
}

func (a answers) wantScrolled(urns ...string) {
	a["api"].Want("data.scrollAcrossEntities.searchResults.#.entity.urn", list(urns...)).Want("data.scrollAcrossEntities.nextScrollId", "null")
}

func (a answers) wantFound(urn string) {
	a["search"].Want("value.entities.#.entity", list(urn)).Want("value.numEntities", "1")
}

func (a answers) wantReference() {
	a["deleteReferences"].Want("value",
		`{"total": 1, "relatedAspects": [{"relationship": "TaggedWith", "entity": "`+table+`", "aspect": "globalTags"}]}`)
}

func (w world) wantUntagged() {
	w.get("/entitiesV2/"+url.QueryEscape(table)).Want("aspects.globalTags.value.tags", "[]")
}

// outcomes says what each recording must bring about, by its name with or without the client's age.
var outcomes = map[string]func(world, answers){
	"new-delete-filter": func(w world, a answers) { a.wantScrolled(table); w.want(hidden, table) },
	"old-delete-filter": func(w world, a answers) { a.wantFound(table); w.want(hidden, table) },
	"delete-filter-datajob": func(w world, a answers) {
		a["search"].Want("value.numEntities", "0").Want("value.entities", "[]")
		w.want(live, job)
	},
	"delete-hard": func(w world, a answers) {
		a["delete"].Want("value", `{"urn": "`+table+`", "rows": 4, "timeseriesRows": 2}`)
		w.want(absent, table)
	},
	"delete-hard-tag":        func(w world, a answers) { a.wantReference(); w.wantUntagged(); w.want(absent, tag) },
	"delete-hard-dryrun":     func(w world, a answers) { a.wantReference(); w.wantUntagged(); w.want(live, tag) },
	"references":             func(w world, a answers) { a.wantReference(); w.wantUntagged(); w.want(live, tag) },
	"new-delete-only-soft":   func(w world, a answers) { a.wantScrolled(table); w.want(absent, table) },
	"old-delete-only-soft":   func(w world, a answers) { a.wantFound(table); w.want(absent, table) },
	"delete-platform-aspect": func(w world, a answers) { a.wantFound(table); w.want(absent, table) },
	"delete-query-dry":       func(w world, a answers) { a.wantScrolled(temp); w.wantAudit("[]") },
	"delete-recursive":       func(w world, a answers) { a.wantScrolled(table); w.want(hidden, table, folder) },
	"delete-soft": func(w world, _ answers) {
		w.Do(`{ recycleBin { nodes { urn } } }`).Want("recycleBin.nodes.#.urn", list(table))
	},
	"delete-timeseries":         func(w world, a answers) { a["delete"].Want("value.timeseriesRows", "1"); w.wantProfiles("1") },
	"delete-timeseries-norange": func(w world, a answers) { a["delete"].Want("value.timeseriesRows", "2"); w.wantProfiles("0") },
	"undo": func(w world, a answers) {
		a.wantScrolled(table)
		w.want(live, table)
		w.wantAudit(`["restoreEntity", "deleteEntity"]`)
	},
	"exists": func(_ world, a answers) {
		a["aspects"].Want("aspect",
			`{"com.linkedin.metadata.key.DatasetKey": {"platform": "urn:li:dataPlatform:hive", "name": "t1", "origin": "PROD"}}`)
	},
	"get": func(_ world, a answers) {
		a["entitiesV2"].Want("aspects.@keys", `["container", "datasetKey", "datasetProperties", "globalTags"]`).
			Want("aspects.datasetProperties.value", `{"name": "t1"}`).Want("aspects.datasetProperties.created.time", now)
	},
	"list-runs": func(_ world, a answers) {
		a["list"].Want("value", `[{"runId": "run-1", "rows": 5, "timestamp": `+now+`}, {"runId": "run-0", "rows": 3, "timestamp": `+now+`}]`)
	},
	"show": func(_ world, a answers) {
		a["describe"].Want("value.#.urn", list(table, table, temp, table, table)).
			Want("value.0", `{"runId": "run-1", "urn": "`+table+`", "aspectName": "datasetProperties", "timestamp": `+now+`}`)
	},
	"rollback-dry": func(w world, a answers) {
		a["rollback"].Want("value.entitiesAffected", "1").Want("value.aspectsReverted", "5").Want("value.aspectRowSummaries.#", "5").
			Want("value.aspectsAffected", "1").Want("value.unsafeEntitiesCount", "1").Want("value.unsafeEntities.#.urn", list(table))
		w.want(live, table, temp)
	},
	"rollback-nuke": func(w world, a answers) {
		a["rollback"].Want("value.entitiesAffected", "2").Want("value.aspectRowSummaries.0.runId", `"run-1"`)
		w.want(absent, table, temp)
	},
	"new-ingest":     wantPatched,
	"ingest-sync":    wantPatched,
	"ingest-openapi": wantPatched,
	"old-ingest": func(w world, _ answers) {
		w.want(live, "urn:li:dataset:(urn:li:dataPlatform:kafka,test-rollback,PROD)",
			"urn:li:dataset:(urn:li:dataPlatform:bigquery,user-playground-306419.test_schema.austin311_derived,PROD)")
	},
}

// now is the time on a test server's clock.
const now = "1803902400000"

func wantPatched(w world, a answers) {
	a["config"].Want("noCode", `"true"`)
	w.get("/entitiesV2/"+url.QueryEscape("urn:li:dataset:(urn:li:dataPlatform:hive,fct_users_created,PROD)")).
		Want("aspects.globalTags.value.tags.#.tag", list("urn:li:tag:test_tag")).
		Want("aspects.datasetProperties.value.description", `"test description"`).
		Want("aspects.datasetProperties.systemMetadata.runId", `"run-1"`)
}

func TestTheRecordingsOfTheRealClient(t *testing.T) {
	paths, err := filepath.Glob(samples.Path(t, "wire", "*.jsonl"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("there are no recordings: %v", err)
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".jsonl")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, command, _ := strings.Cut(name, "-")
			outcome := outcomes[name]
			if outcome == nil {
				outcome = outcomes[command]
			}
			if outcome == nil {
				t.Fatal("the recording has no outcome to check")
			}
			w := start(t)
			if command == "undo" || command == "delete-only-soft" {
				w.ingest(setRemoved(table, true))
			}
			outcome(w, w.replay(path))
			w.replay(path) // The client may send any of it again.
			w.Check()
		})
	}
}
