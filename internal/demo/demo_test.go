package demo_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"winnow/internal/demo"
	"winnow/internal/objstore"
	"winnow/internal/testkit/apitest"
)

const examplesDir = "../console/web/playground/examples"

// mutations holds what each example's comments promise, as JSON by path in its report.
var mutations = []struct {
	file, field string
	want        map[string]string
}{
	{"2-delete-entity.graphql", "deleteEntity", map[string]string{
		"irreversible":        `false`,
		"entities.nodes":      `["urn:li:dataset:(urn:li:dataPlatform:hive,lake.clicks,PROD)"]`,
		"references.nodes.#":  `2`,
		"owners":              `[{"name": "urn:li:corpGroup:growth", "count": 1}]`,
		"dataTrashed.objects": `3`,
	}},
	{"3-rollback-run.graphql", "rollbackRun", map[string]string{
		"irreversible":           `true`,
		"deletedEntities.nodes":  salesTables("orders_copy", "tmp_load_test"),
		"unsafeEntities.nodes":   salesTables("tmp_refunds"),
		"restoredEntities.nodes": salesTables("daily_revenue"),
		"aspectsReverted":        `2`,
	}},
	{"4-set-minimum-version.graphql", "setMinimumVersion", map[string]string{
		"irreversible":       `true`,
		"versionsDeleted":    `8`,
		"dataErased.objects": `40`,
	}},
	{"5-set-lifecycle-policy.graphql", "setLifecyclePolicy", map[string]string{
		"irreversible": `false`,
		"policy":       `{"deleteDataAfterDays": 7, "deleteMetadataAfterDays": 14}`,
	}},
}

func salesTables(names ...string) string {
	for i, name := range names {
		names[i] = `"urn:li:dataset:(urn:li:dataPlatform:snowflake,analytics.sales.` + name + `,PROD)"`
	}
	return "[" + strings.Join(names, ",") + "]"
}

func start(t *testing.T) *apitest.Server {
	t.Helper()
	s := apitest.Start(t)
	if err := demo.Load(t.Context(), s.App(), s.StoreDir(objstore.DefaultName)); err != nil {
		t.Fatal(err)
	}
	return s
}

// run sends an example's whole file and the name of one operation in it, as the playground does.
func run(t *testing.T, s *apitest.Server, file, operation string, vars apitest.Vars) *apitest.Response {
	t.Helper()
	query, err := os.ReadFile(filepath.Join(examplesDir, file))
	if err != nil {
		t.Fatal(err)
	}
	body, err := json.Marshal(map[string]any{"query": string(query), "operationName": operation, "variables": vars})
	if err != nil {
		t.Fatal(err)
	}
	r := s.Send(s.Request(http.MethodPost, "/graphql", bytes.NewReader(body)))
	if r.Code() != "" {
		t.Fatalf("%s: %s: %s", operation, r.Code(), r.Message())
	}
	return r
}

func TestPlaygroundExamples(t *testing.T) {
	const lookAround = "1-look-around.graphql"
	s := start(t)
	run(t, s, lookAround, "LookAround", nil).
		Want("runs.nodes.#.id", `["snowflake-misconfigured", "nightly"]`).
		Want(`catalogs.nodes.#(id=="delivery-zones").latestVersion`, `12`).
		Want(`recycleBin.nodes.#(urn%"*coupons_2024*").data.objects`, `2`)

	tried := []string{lookAround}
	for _, example := range mutations {
		field := example.field
		name := strings.ToUpper(field[:1]) + field[1:]
		preview := run(t, s, example.file, "Preview"+name, nil).Want(field+".dryRun", `true`)
		applied := run(t, s, example.file, "Apply"+name, apitest.Vars{"plan": preview.String(field + ".plan")}).
			Want(field+".operation.status", `"DONE"`)
		for path, want := range example.want {
			preview.Want(field+"."+path, want)
			applied.Want(field+"."+path, want)
		}
		tried = append(tried, example.file)
	}

	run(t, s, lookAround, "LookAround", nil).
		Want("runs.nodes.#.status", `["ROLLED_BACK", "ACTIVE"]`).
		Want(`catalogs.nodes.#(id=="delivery-zones").minimumVersion`, `9`).
		Want("recycleBin.nodes.#", `3`)

	files, err := filepath.Glob(filepath.Join(examplesDir, "*.graphql"))
	if err != nil {
		t.Fatal(err)
	}
	for i, file := range files {
		files[i] = filepath.Base(file)
	}
	if diff := cmp.Diff(files, tried); diff != "" {
		t.Errorf("not every example was run (-files +run):\n%s", diff)
	}
	s.Check()
}

// A comment in the setMinimumVersion example suggests trying this.
func TestADependentCatalogBlocksTheLatestVersion(t *testing.T) {
	start(t).Do(`mutation {
		setMinimumVersion(input: {catalog: "delivery-zones", version: 12}, dryRun: true) { blockers { kind } }
	}`).Want("setMinimumVersion.blockers.#.kind", `["DEPENDENT_CATALOG"]`)
}
