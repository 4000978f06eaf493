package behaviour

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"winnow/internal/fault"
	"winnow/internal/testkit/apitest"
	"winnow/internal/testkit/testdb"
)

// world is a test's own server.
type world struct {
	*apitest.Server
	t *testing.T
}

// start makes the test parallel and gives it a server, which must pass its own check when the test ends.
func start(t *testing.T, options ...apitest.Option) *world {
	t.Helper()
	t.Parallel()
	w := &world{apitest.Start(t, options...), t}
	t.Cleanup(func() { w.In(afterEnd{t}).Check() })
	return w
}

// afterEnd lets a cleanup send requests, although the test's context has ended by then.
type afterEnd struct{ testing.TB }

func (t afterEnd) Context() context.Context { return context.WithoutCancel(t.TB.Context()) }

// run runs a subtest on the same server.
func (w *world) run(name string, test func(w *world)) {
	w.t.Run(name, func(t *testing.T) { test(&world{w.In(t), t}) })
}

func (w *world) passDays(n int) { w.Clock.Advance(time.Duration(n) * testdb.Day) }

func (w *world) equal(what string, got, want any) {
	w.t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		w.t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

const ingestQuery = `mutation($run: ID, $records: [JSON!]!) { r: ingest(input: {runId: $run, records: $records}) {
	records entitiesCreated entitiesRevived aspectsChanged aspectsUnchanged timeseriesValues } }`

// ingest writes records under a run, or under their own if run is empty.
func (w *world) ingest(run string, records ...record) *apitest.Response {
	w.t.Helper()
	vars := apitest.Vars{"records": records}
	if run != "" {
		vars["run"] = run
	}
	return w.Do(ingestQuery, vars)
}

// create has the run "setup" create entities.
func (w *world) create(urns ...string) {
	w.t.Helper()
	w.ingest("setup", each(urns, defined)...)
}

func (w *world) edit(urn string) {
	w.t.Helper()
	w.Do(fmt.Sprintf(`mutation { setAspect(urn: %q, aspect: "editableDatasetProperties", value: {description: "by hand"}) { urn } }`, urn))
}

// hold holds an entity, and returns the function that releases it.
func (w *world) hold(urn string) (release func()) {
	w.t.Helper()
	id := w.Do(fmt.Sprintf(`mutation { placeHold(input: {urn: %q, reason: "audit"}) { id } }`, urn)).String("placeHold.id")
	return func() { w.Do(fmt.Sprintf(`mutation { releaseHold(id: %q) { id } }`, id)) }
}

func (w *world) plan(c call) string {
	w.t.Helper()
	return w.Do(c.dry()).String("r.plan")
}

// apply previews a call and applies its plan. The dry run, the real call and the audit log must give the same report.
func (w *world) apply(c call) *apitest.Response {
	w.t.Helper()
	preview := w.Do(c.dry()).Want("r.dryRun", "true").Want("r.operation", "null")
	applied := w.Do(c.with("plan: %q", preview.String("r.plan"))).Want("r.dryRun", "false")
	recorded := w.operation(applied, "report { "+c.figures()+" }")
	w.equal("the real report against the dry run's", figuresAt(applied, "r"), figuresAt(preview, "r"))
	w.equal("the recorded report against the dry run's", figuresAt(recorded, "operation.report"), figuresAt(preview, "r"))
	return applied
}

func figuresAt(r *apitest.Response, path string) map[string]any {
	figures := apitest.As[map[string]any](r, path)
	delete(figures, "dryRun")
	delete(figures, "operation")
	return figures
}

// operation reads the audit record of an applied call.
func (w *world) operation(applied *apitest.Response, selection string) *apitest.Response {
	w.t.Helper()
	return w.Do(fmt.Sprintf(`{ operation(id: %q) { %s } }`, applied.String("r.operation.id"), selection))
}

// refuse sends a query that must fail and change nothing, and returns the error's message.
func (w *world) refuse(code fault.Code, query string, vars ...apitest.Vars) string {
	w.t.Helper()
	before := w.state()
	message := w.Refused(code, query, vars...)
	w.equal("the state after a refusal", w.state(), before)
	return message
}

// refuseBoth checks that the dry run and the real call fail alike.
func (w *world) refuseBoth(code fault.Code, c call) {
	w.t.Helper()
	w.equal("the real call's error", w.refuse(code, c.forced()), w.Refused(code, c.dry()))
}

// blocked checks that a dry run names one blocker, and that neither its plan nor force gets past it.
func (w *world) blocked(c call, kind, subject string) {
	w.t.Helper()
	preview := w.Do(c.dry()).Want("r.blockers", fmt.Sprintf(`[{"kind": %q, "subject": %q}]`, kind, subject))
	w.refuse(fault.Blocked, c.with("plan: %q, force: true", preview.String("r.plan")))
}

// content returns all that a small catalog's entities show, those that are soft-deleted too.
func (w *world) content() any {
	w.t.Helper()
	return apitest.As[any](w.Do(`{ entities(status: ANY, first: 50) { totalCount nodes {
		urn type name platform env deleted deletedAt data { store prefix } referencedBy(first: 10) `+referencePage+`
		aspects { name value runId writtenAt } timeseries(aspect: "datasetProfile", first: 10) { nodes { value runId } } } } }`), "")
}

// state returns all that can be seen of a small server, its default store included.
func (w *world) state() []any {
	w.t.Helper()
	rest := w.Do(`{ runs { nodes { id status lastWriteAt } } holds { nodes { id } } operations { totalCount }
		stores { policy ` + policyFields + ` } recycleBin { nodes { ` + itemFields + ` } }
		catalogs { nodes { id latestVersion minimumVersion numberOfVersionsToKeep storage ` + dataSize + ` } } }`)
	return []any{w.content(), apitest.As[any](rest, ""), w.files("")}
}

// entity reads a live or soft-deleted entity, which is named e.
func (w *world) entity(urn, selection string) *apitest.Response {
	w.t.Helper()
	return w.Do(fmt.Sprintf(`{ e: entity(urn: %q, includeDeleted: true) { %s } }`, urn, selection))
}

// aspect reads an aspect, which is named e.a.
func (w *world) aspect(urn, name string) *apitest.Response {
	w.t.Helper()
	return w.entity(urn, fmt.Sprintf(`a: aspect(name: %q) { value runId history { value runId } }`, name))
}

func (w *world) wantDescription(urn, text string) {
	w.t.Helper()
	w.aspect(urn, "datasetProperties").Want("e.a.value", fmt.Sprintf(`{"description": %q}`, text))
}

func (w *world) wantTags(urn string, tags ...string) {
	w.t.Helper()
	w.aspect(urn, "globalTags").Want("e.a.value", tagsJSON(tags...))
}

// wantRows checks the row counts of a table's profiles, oldest first.
func (w *world) wantRows(urn string, rows ...int) {
	w.t.Helper()
	r := w.entity(urn, `timeseries(aspect: "datasetProfile") { nodes { value } }`)
	w.equal("the profiles of "+urn, apitest.As[[]int](r, "e.timeseries.nodes.#.value.rowCount"), rows)
}

func (w *world) wantLive(urns ...string) {
	w.t.Helper()
	w.wantEntities("status: LIVE", urns...)
}

func (w *world) wantHidden(urns ...string) {
	w.t.Helper()
	w.wantEntities("status: DELETED", urns...)
}

// wantEntities checks what the entities query lists with some arguments.
func (w *world) wantEntities(args string, urns ...string) {
	w.t.Helper()
	r := w.Do("{ entities("+args+") { nodes { urn } totalCount } }").Want("entities.totalCount", fmt.Sprint(len(urns)))
	w.equal("entities("+args+")", r.Strings("entities.nodes.#.urn"), slices.Sorted(slices.Values(urns)))
}

// wantList checks one of a report's lists of URNs.
func (w *world) wantList(r *apitest.Response, field string, urns ...string) {
	w.t.Helper()
	r.Want("r."+field, fmt.Sprintf(`{"nodes": %s, "totalCount": %d}`, list(slices.Sorted(slices.Values(urns))...), len(urns)))
}

const pageInfo = "pageInfo { hasNextPage endCursor }"

// readAll follows a connection to its end. The query takes $after, and nodes is a path within the connection.
func (w *world) readAll(query, connection, nodes string) (all []string) {
	w.t.Helper()
	for vars := (apitest.Vars{}); ; {
		r := w.Do(query, vars)
		all = append(all, r.Strings(connection+"."+nodes)...)
		if !r.Bool(connection + ".pageInfo.hasNextPage") {
			return all
		}
		vars["after"] = r.String(connection + ".pageInfo.endCursor")
	}
}
