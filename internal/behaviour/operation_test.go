package behaviour

import (
	"fmt"
	"strings"
	"testing"

	"winnow/internal/fault"
)

// everyOperation fills a server, and returns for each operation a call that would change it.
func (w *world) everyOperation() map[string]call {
	w.createWithData(a, "a")
	w.createWithData(b, "b")
	w.ingest("nightly", described(a, "new"), tagged(a, pii), profile(a, 1, 1), defined(c), defined(pii))
	w.createCatalog("")
	for _, data := range []string{"1", "2", "3"} {
		w.publish(change("roads", "A", data))
	}
	w.apply(keep(5, 5))
	w.apply(withData(b))
	w.passDays(6)
	return map[string]call{
		"deleteEntity":                deletion("urns: %s, mode: HARD, deleteData: true, removeReferences: true", list(a, pii)),
		"rollbackRun":                 nuke("nightly"),
		"restoreEntity":               restore(b),
		"deleteReferences":            unlink(pii),
		"setMinimumVersion":           minimum(`catalog: "map", version: 3`),
		"setAutomaticVersionDeletion": automatic(`catalog: "map", numberOfVersionsToKeep: 1`),
		"setLifecyclePolicy":          keep(1, 1),
		"clearLifecyclePolicy":        clearPolicy,
		"sweep":                       sweep,
		"purge":                       purge(w.newest("id")),
	}
}

func TestNoDryRunChangesAnything(t *testing.T) {
	w := start(t)
	calls, before := w.everyOperation(), w.state()
	schema := w.Do(`{ __type(name: "Mutation") { fields { name args { name } } } }`)
	for _, field := range schema.Get("__type.fields").Array() {
		if !field.Get(`args.#(name=="dryRun")`).Exists() {
			continue
		}
		name := field.Get("name").String()
		c, ok := calls[name]
		if !ok {
			t.Fatalf("everyOperation has no call of %s", name)
		}
		delete(calls, name)
		w.Do(c.query(`dryRun: true, options: {plan: "stale", force: true, idempotencyKey: "key"}`)).Want("r.operation", "null")
		w.equal("the state after a dry run of "+name, w.state(), before)
	}
	w.equal("operations without dryRun", len(calls), 0)
}

func TestEveryOperationIsConfirmedRecordedAndRepeatable(t *testing.T) {
	reversible := map[string]bool{"restoreEntity": true, "clearLifecyclePolicy": true}
	for name := range reports {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			c := w.everyOperation()[name]
			preview := w.Do(c.dry()).Want("r.irreversible", fmt.Sprint(!reversible[name]))
			if !reversible[name] {
				w.refuse(fault.ConfirmationRequired, c.with(""))
			}
			w.refuse(fault.PlanChanged, c.with(`plan: "stale", force: true`))

			query := c.with(`plan: %q, reason: "tidying", idempotencyKey: "once"`, preview.String("r.plan"))
			first := w.Do(query)
			w.equal("the report", figuresAt(first, "r"), figuresAt(preview, "r"))
			w.operation(first, "kind status actor reason summary").Want("operation", fmt.Sprintf(
				`{"kind": %q, "status": "DONE", "actor": "admin", "reason": "tidying", "summary": %q}`, name, first.String("r.summary")))

			after := w.state()
			w.Do(query).Want("r", first.Get("r").Raw)
			w.equal("the state after a repeat", w.state(), after)
		})
	}
}

func TestWhatDestroysNothingNeedsNoConfirmation(t *testing.T) {
	w := start(t)
	w.createWithData(a, "a")
	w.create(b)
	for _, c := range []call{
		withData(a), restore(a), soft(b), keep(1, 1), sweep, unlink(pii),
		deletion(`filter: {platform: "none"}, mode: HARD`),
		deletion("urns: %s, mode: HARD", list(d)),
		deletion(`urn: %q, mode: HARD, aspect: "datasetProfile"`, a),
	} {
		w.Do(c.with("")).Want("r.irreversible", "false")
	}
	w.wantLive(a)
}

func TestOrderOfRefusals(t *testing.T) {
	w := start(t)
	w.create(a)
	stale := w.plan(hard(a))
	w.edit(a)
	release := w.hold(a)
	w.refuse(fault.PlanChanged, hard(a).with("plan: %q", stale))
	w.refuse(fault.Blocked, hard(a).with(""))
	release()
	w.refuse(fault.ConfirmationRequired, hard(a).with(""))
	w.Do(hard(a).forced())
	w.wantLive()
}

func TestWhatChangesAPlan(t *testing.T) {
	const schema = "urn:li:container:sales"
	records := []record{defined(schema), described(a, "first"), inside(a, schema), profile(a, 1, 1)}
	target := deletion("urn: %q, mode: HARD, recursive: true, deleteData: true", schema)
	for name, test := range map[string]struct {
		meanwhile func(*world)
		changed   bool
	}{
		"an unrelated write":      {func(w *world) { w.ingest("other", defined(d)) }, false},
		"an unrelated operation":  {func(w *world) { w.create(d); w.apply(hard(d)) }, false},
		"unchanged re-ingestion":  {func(w *world) { w.ingest("again", records...) }, false},
		"a file beside the data":  {func(w *world) { w.write("a_v2", twoFiles) }, false},
		"time and a restart":      {func(w *world) { w.passDays(3); w.Restart() }, false},
		"a new value":             {func(w *world) { w.ingest("again", described(a, "second")) }, true},
		"an edit":                 {func(w *world) { w.edit(a) }, true},
		"a new profile":           {func(w *world) { w.ingest("again", profile(a, 2, 1)) }, true},
		"a replaced profile":      {func(w *world) { w.ingest("again", profile(a, 1, 2)) }, true},
		"a new child":             {func(w *world) { w.ingest("again", inside(b, schema)) }, true},
		"a new reference":         {func(w *world) { w.ingest("again", fedBy(b, a)) }, true},
		"a soft delete":           {func(w *world) { w.apply(soft(a)) }, true},
		"a new file":              {func(w *world) { w.write("a", files{"late": "x"}) }, true},
		"a rewritten file":        {func(w *world) { w.write("a", files{"part-0": "longer"}) }, true},
		"a new method of erasure": {func(w *world) { w.apply(directly) }, true},
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			w.createWithData(a, "a")
			w.ingest("first", records...)
			query := target.with("plan: %q", w.plan(target))
			if test.meanwhile(w); test.changed {
				w.refuse(fault.PlanChanged, query)
			} else {
				w.wantList(w.Do(query), "entities", a, schema)
			}
		})
	}
}

func TestAPlanFitsOnlyItsInput(t *testing.T) {
	w := start(t)
	w.create(a, b)
	plan := w.plan(soft(a))
	for _, other := range []call{hard(a), soft(b), withData(a), deletion("urns: %s", list(a))} {
		w.refuse(fault.PlanChanged, other.with("plan: %q", plan))
	}
}

func TestAnIdempotencyKeyFitsOnlyItsInput(t *testing.T) {
	w := start(t)
	w.create(a, b)
	const key = `idempotencyKey: "key"`
	w.refuse(fault.ConfirmationRequired, hard(a).with(key))
	first := w.Do(soft(a).with(key)) // The refusal has not used the key up.
	w.apply(restore(a))
	w.Restart()
	w.Do(soft(a).with(key)).Want("r", first.Get("r").Raw)
	w.wantLive(a, b)
	w.refuse(fault.Conflict, soft(b).with(key))
	w.refuse(fault.Conflict, restore(a).with(key))
}

func TestTheAuditLogHasEveryChangeAndNoContent(t *testing.T) {
	w := start(t)
	w.createWithData(a, "a")
	w.ingest("nightly", described(a, "top secret"), described(b, "top secret"))
	w.hold(a)()
	w.apply(keep(1, 1))
	deleted := w.apply(soft(b))
	w.Tend() // Nothing has expired yet.
	w.passDays(1)
	w.Tend()
	w.Tend()
	w.apply(rollback("nightly"))

	w.equal("the log",
		w.readAll(`query($after: String) { operations(first: 2, after: $after) { nodes { kind } `+pageInfo+` } }`, "operations", "nodes.#.kind"),
		[]string{"rollbackRun", "sweep", "deleteEntity", "setLifecyclePolicy", "releaseHold", "placeHold", "attachData"})
	w.operation(deleted, "input").Want("operation.input.urn", fmt.Sprintf("%q", b))
	log := w.Do(`{ operations(first: 10) { nodes { actor input summary report { summary ... on PurgeReport { entities { nodes } } } } } }`).
		Want("operations.nodes.1.actor", `"janitor"`).Want("operations.nodes.1.report.entities.nodes", list(b)).
		Want("operations.nodes.5.report", "null").Want("operations.nodes.6.report", "null")
	if strings.Contains(string(log.Body), "secret") {
		t.Errorf("the log holds an aspect's content: %s", log.Body)
	}
	w.Do(`{ operation(id: "999") { id } }`).Want("operation", "null")
}

func TestACursorIsBoundToItsPlan(t *testing.T) {
	w := start(t)
	w.create(a, b, c)
	all := deletion(`filter: {platform: "hive"}`)
	cursor := w.Do(all.selecting("dryRun: true", "entities(first: 1) { "+pageInfo+" }")).String("r.entities.pageInfo.endCursor")
	next := all.selecting("dryRun: true", fmt.Sprintf("entities(after: %q) { nodes }", cursor))
	w.Do(next).Want("r.entities.nodes", list(b, c))
	w.create(d)
	w.Refused(fault.PlanChanged, next)
	w.Refused(fault.InvalidInput, all.selecting("dryRun: true", `entities(after: "nonsense") { nodes }`))
	w.Refused(fault.InvalidInput, all.selecting("dryRun: true", `entities(first: 1001) { nodes }`))
}

func TestAReportsReferencesCanBePaged(t *testing.T) {
	w := start(t)
	w.ingest("first", defined(a), defined(b), fedBy(c, a, b), fedBy(d, a))
	query := deletion("urns: %s", list(a, b)).selecting("dryRun: true", "references(first: 1, after: $after) { nodes { target } "+pageInfo+" }")
	w.equal("the targets", w.readAll(withAfter(query), "r.references", "nodes.#.target"), []string{a, b, a})
}

// withAfter declares the variable of readAll in a mutation.
func withAfter(mutation string) string {
	return strings.Replace(mutation, "mutation", "mutation($after: String)", 1)
}

func TestABlankReasonIsNoReason(t *testing.T) {
	w := start(t)
	w.create(a)
	w.operation(w.Do(soft(a).with("reason: %q", strings.Repeat(" ", 5000))), "reason").Want("operation.reason", "null")
}
