package server_test

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"winnow/internal/fault"
	"winnow/internal/role"
	"winnow/internal/server"
	"winnow/internal/testkit/apitest"
)

const reader, writer, operator, admin = role.Reader, role.Writer, role.Operator, role.Admin

var ranks = []role.Role{reader, writer, operator, admin}

// caller calls a server with a token of its own.
type caller struct {
	server *apitest.Server
	token  string
}

func newCaller(s *apitest.Server, name string, r role.Role) caller {
	return caller{s, s.Do(`mutation($name: String!, $role: Role!) { createToken(name: $name, role: $role) { secret } }`,
		apitest.Vars{"name": name, "role": r}).String("createToken.secret")}
}

func (c caller) send(method, path, body string) *apitest.Response {
	request := c.server.Request(method, path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+c.token)
	return c.server.Send(request)
}

func (c caller) post(path, query string, vars apitest.Vars) *apitest.Response {
	body, _ := json.Marshal(map[string]any{"query": query, "variables": vars})
	return c.send(http.MethodPost, path, string(body))
}

func (c caller) try(query string) *apitest.Response { return c.post("/graphql", query, nil) }

// cast has a caller of each role, lowest first.
type cast []caller

func newCast(s *apitest.Server) cast {
	var all cast
	for _, r := range ranks {
		all = append(all, newCaller(s, "a-"+strings.ToLower(string(r)), r))
	}
	return all
}

// wantRole makes a call without a token and with each role. Exactly those below the needed one must be refused.
func (all cast) wantRole(t *testing.T, needed role.Role, what string, call func(caller) *apitest.Response) {
	t.Helper()
	wantRefusal(t, call(caller{server: all[0].server}), http.StatusUnauthorized, fault.Unauthenticated)
	for i, c := range all {
		r := call(c)
		if i < slices.Index(ranks, needed) {
			if r.Status != http.StatusForbidden || r.Code() != fault.Forbidden || !strings.Contains(r.Message(), "role "+string(needed)) {
				t.Errorf("%s as %s: want to be told of %s, got %d %s", what, ranks[i], needed, r.Status, r.Body)
			}
		} else if r.Status == http.StatusForbidden || r.Status == http.StatusUnauthorized || r.Status >= 500 {
			t.Errorf("%s as %s: %d %s", what, ranks[i], r.Status, fault.Clip(string(r.Body)))
		}
	}
}

// fieldRoles has every root field but the queries that are open to readers.
var fieldRoles = map[string]role.Role{
	"ingest": writer, "setAspect": writer, "createCatalog": writer, "addLayer": writer, "publish": writer,
	"deleteEntity": writer, "restoreEntity": writer,
	"rollbackRun": operator, "deleteReferences": operator, "setMinimumVersion": operator, "setAutomaticVersionDeletion": operator,
	"sweep": operator, "purge": operator,
	"setLifecyclePolicy": admin, "clearLifecyclePolicy": admin, "attachData": admin, "placeHold": admin, "releaseHold": admin,
	"tokens": admin, "createToken": admin, "revokeToken": admin,
}

const introspection = `{ __schema { types { name kind enumValues { name } inputFields { ...input } fields { name args { ...input } } } } }
	fragment input on __InputValue { name defaultValue type { kind ofType { kind name } } }`

// required writes a value for each argument or input field that must have one.
func required(types, inputs gjson.Result) []string {
	var list []string
	for _, input := range inputs.Array() {
		if input.Get("type.kind").Str != "NON_NULL" || input.Get("defaultValue").Type != gjson.Null {
			continue
		}
		name, value := input.Get("type.ofType.name").Str, `"x"`
		switch definition := types.Get(`#(name=="` + name + `")`); {
		case name == "":
			value = "[]"
		case strings.HasPrefix(name, "Int"):
			value = "1"
		case definition.Get("kind").Str == "ENUM":
			value = definition.Get("enumValues.0.name").Str
		case definition.Get("kind").Str == "INPUT_OBJECT":
			value = "{" + strings.Join(required(types, definition.Get("inputFields")), ", ") + "}"
		}
		list = append(list, input.Get("name").Str+": "+value)
	}
	return list
}

func TestEveryFieldNeedsItsRole(t *testing.T) {
	all, seen := newCast(apitest.Start(t)), 0
	for _, path := range []string{"/graphql", "/api/graphql"} {
		types := all[0].post(path, introspection, nil).Get("__schema.types")
		for _, root := range []string{"Query", "Mutation"} {
			for _, field := range types.Get(`#(name=="` + root + `").fields`).Array() {
				name, args := field.Get("name").Str, required(types, field.Get("args"))
				check := func(needed role.Role, args ...string) {
					call := strings.TrimSuffix(name+"("+strings.Join(args, ", ")+")", "()")
					query := strings.ToLower(root) + " { " + call + " { __typename } }"
					all.wantRole(t, needed, query, func(c caller) *apitest.Response { return c.post(path, query, nil) })
				}
				switch needed, listed := fieldRoles[name]; {
				case listed:
					seen++
					check(needed, args...)
				case root == "Query":
					check(reader, args...)
				default:
					t.Errorf("the mutation %s is missing from this test", name)
				}
				if field.Get(`args.#(name=="dryRun")`).Exists() {
					check(reader, append(args, "dryRun: true")...)
				}
			}
		}
	}
	if seen != len(fieldRoles) {
		t.Errorf("the schema has only %d of the %d fields", seen, len(fieldRoles))
	}
}

var routeRoles = map[string]role.Role{
	"POST /graphql": reader, "POST /api/graphql": reader, "POST /blobs": writer, "GET /blobs/{dataHandle}": reader,
	"GET /metrics": reader,

	"GET /config": reader, "GET /entitiesV2/{urn}": reader, "GET /aspects/{urn}": reader, "POST /entities?action=search": reader,
	"POST /aspects?action=getTimeseriesAspectValues": reader, "POST /runs?action=list": reader, "POST /runs?action=describe": reader,
	"POST /aspects?action=ingestProposal": writer, "POST /aspects/{$}?action=ingestProposal": writer,
	"POST /aspects?action=ingestProposalBatch": writer, "POST /entities?action=ingest": writer,
	"POST /usageStats?action=batchIngest": writer, "POST /openapi/v3/entity/{type}": writer, "PATCH /openapi/v3/entity/{type}": writer,
	"POST /entities?action=delete": operator, "DELETE /openapi/v3/entity/{type}/{urn}": operator,
	"POST /entities?action=deleteReferences": operator, "POST /runs?action=rollback": operator,

	"GET /catalogs/{hrn}/versions/minimum": reader, "POST /catalogs/{hrn}/versions/minimum": operator,
	"PUT /catalogs/{hrn}": operator, "DELETE /catalogs/{hrn}/automaticVersionDeletion": operator,
}

func TestEveryRouteNeedsItsRole(t *testing.T) {
	all, wildcard := newCast(apitest.Start(t)), regexp.MustCompile(`\{\w+\}`)
	unserved, err := server.Open(t.Context(), server.Config{Listen: "127.0.0.1:0", DataDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer unserved.Close()
	for _, route := range unserved.Table() {
		target := strings.TrimSuffix(route.Path+"?action="+route.Action, "?action=")
		name, path := route.Method+" "+target, wildcard.ReplaceAllString(strings.Replace(target, "{$}", "", 1), "x")
		needed, listed := routeRoles[name]
		if !listed {
			t.Errorf("%s is missing from this test", name)
			continue
		}
		all.wantRole(t, needed, name, func(c caller) *apitest.Response { return c.send(route.Method, path, "{}") })
	}
	for _, path := range []string{"/entities?action=deleteReferences", "/runs?action=rollback"} {
		all.wantRole(t, reader, path, func(c caller) *apitest.Response { return c.send(http.MethodPost, path, `{"dryRun": true}`) })
	}
}
