package behaviour

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestEveryTypeOfEntityComesBackAsItWas(t *testing.T) {
	const flow = "urn:li:dataFlow:(airflow,load,PROD)"
	urns := []string{
		a, flow, "urn:li:dataJob:(" + flow + ",copy)", "urn:li:schemaField:(" + a + ",id)",
		"urn:li:chart:(looker,1)", "urn:li:dashboard:(looker,1)", "urn:li:mlFeature:(users,age)",
		"urn:li:mlModel:(urn:li:dataPlatform:sagemaker,churn,PROD)", "urn:li:dataPlatformInstance:(urn:li:dataPlatform:hive,east)",
	}
	for _, kind := range []string{
		"container", "domain", "tag", "glossaryTerm", "glossaryNode", "corpuser", "corpGroup", "dataProduct", "query",
		"assertion", "dataPlatform", "form", "incident", "role", "test", "post", "spaceship",
	} {
		urns = append(urns, "urn:li:"+kind+":sample")
	}
	w := start(t)
	w.create(urns...)
	w.ingest("later", append(each(urns, func(urn string) record { return tagged(urn, "urn:li:tag:sample") }),
		profile(a, 1, 1), put(flow, "status", `{"removed": false}`))...)
	before := w.content()
	for _, urn := range urns {
		w.passDays(1)
		w.Do(soft(urn).with(""))
		w.wantHidden(urn)
		w.Do(restore(urn).with(""))
	}
	w.equal("the entities", w.content(), before)
}

func TestEveryWayToRestoreBringsTheDataBack(t *testing.T) {
	w := start(t)
	w.createWithData(a, "a")
	w.create(pii)
	w.apply(soft(pii))
	for name, way := range map[string]func(operation, item string) call{
		"urn":       func(_, _ string) call { return restore(a) },
		"urns":      func(_, _ string) call { return restoration("urns: %s", list(a)) },
		"filter":    func(_, _ string) call { return restoration(`filter: {platform: "hive"}`) },
		"operation": func(operation, _ string) call { return restoration("operation: %q", operation) },
		"items":     func(_, item string) call { return restoration("items: %s", list(item)) },
	} {
		w.run(name, func(w *world) {
			w.passDays(1)
			c := way(w.apply(withData(a)).String("r.operation.id"), w.newest("id"))
			r := w.apply(c).Want("r.dataRestored", twoFilesSize).Want("r.irreversible", "false")
			w.wantList(r, "entities", a)
			w.wantList(r, "dataLost")
			w.wantFiles("a", twoFiles)
			w.wantFiles(trashFolder, nil)
			w.wantBin(pii)
			w.wantList(w.apply(c).Want("r.dataRestored", noData), "entities")
		})
	}
}

func TestARestoreReportsWhatIsMissing(t *testing.T) {
	w := start(t)
	w.create(a, b, c)
	w.apply(deletion("urns: %s", list(a, b)))
	item := w.newest("id")
	w.wantList(w.apply(restoration("urns: %s", list(a, c, d))).Want("r.notFound", list(d)), "entities", a)
	w.wantList(w.apply(restoration("items: %s", list("unknown", item))).Want("r.notFound", list("unknown")), "entities", b)
}

func TestUndoingAnOperationLeavesOtherDeletes(t *testing.T) {
	const schema = "urn:li:container:sales"
	w := start(t)
	w.ingest("first", defined(schema), inside(a, schema), inside(b, schema), inside(c, schema))
	w.apply(soft(a))
	second := w.apply(deletion("urn: %q, recursive: true", schema)).String("r.operation.id")
	w.apply(restore(c))
	w.apply(soft(c))
	w.wantList(w.apply(restoration("operation: %q", second)), "entities", schema, b)
	w.wantHidden(a, c)
}

func TestARevivedEntityGetsItsNewestDataBack(t *testing.T) {
	w := start(t)
	w.createWithData(a, "a")
	w.apply(withData(a))
	older := w.newest("trashPath")
	w.ingest("second", defined(a))
	w.write("a", files{"part-0": "newer"})
	w.passDays(1)
	w.apply(withData(a))
	w.ingest("third", defined(a))
	w.wantFiles("a", nil)
	w.bin().Want("bin.nodes.#.hasMetadata", "[false, false]")

	w.wantList(w.apply(restore(a)), "entities", a)
	w.wantFiles("a", files{"part-0": "newer"})
	w.wantFiles(older, twoFiles)
}

func TestARestoreNeverOverwrites(t *testing.T) {
	for name, obstacle := range map[string]string{"a file": "part-0", "a folder": "part-0/inner", "a file for a folder": "day=1"} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			w.createWithData(a, "a")
			w.apply(withData(a))
			w.write("a", files{obstacle: "new", "beside": "new"})
			w.blocked(restore(a), "LOCATION_OCCUPIED", "a/")

			w.must(os.Rename(w.path("a"), w.path("elsewhere")))
			w.write("a", files{"beside": "new"})
			w.apply(restore(a))
			w.wantFiles("a", files{"part-0": "abc", "day=1/part-1": "defgh", "beside": "new"})
		})
	}
}

func TestARestoreDoesNotMixTwoEntitiesData(t *testing.T) {
	w := start(t)
	w.createWithData(a, "sales/orders")
	w.apply(deletion("urn: %q, mode: HARD, deleteData: true", a))
	w.create(b)
	w.Do(attachment(b, "default", "sales"))
	w.blocked(restoration("items: %s", list(w.newest("id"))), "LOCATION_OCCUPIED", "sales/orders/")
}

func TestARestoreNamesEntitiesWhoseDataIsGone(t *testing.T) {
	for name, test := range map[string]struct {
		policy call
		lose   func(*world)
		left   files
	}{
		"erased":  {directly, func(*world) {}, nil},
		"expired": {keep(1, 5), func(w *world) { w.passDays(2); w.Tend() }, nil},
		"removed from the trash": {
			keep(1, 5), func(w *world) { w.must(os.Remove(w.path(w.newest("trashPath") + "day=1/part-1"))) }, files{"part-0": "abc"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			w.createWithData(a, "a")
			w.apply(test.policy)
			w.apply(withData(a))
			test.lose(w)
			w.wantList(w.apply(restore(a)).Want("r.dataRestored.objects", fmt.Sprint(len(test.left))), "dataLost", a)
			w.wantLive(a)
			w.wantFiles("a", test.left)
		})
	}
}

func TestNoPurgeFollowsARestore(t *testing.T) {
	w := start(t)
	w.createWithData(a, "a")
	w.apply(keep(1, 1))
	w.apply(withData(a))
	w.passDays(2) // It has expired, but no sweep has run.
	w.Do(restore(a).with("wait: false"))
	w.wantList(w.apply(sweep).Want("r.dataErased", noData), "entities")
	w.Tend()
	w.wantLive(a)
	w.wantFiles("a", twoFiles)
}

func TestUndoingAnOperationNamesTheDataThatItLeaves(t *testing.T) {
	w := start(t)
	w.createWithData(a, "a")
	w.createWithData(b, "b")
	undo := restoration("operation: %q", w.apply(deletion("urns: %s, deleteData: true", list(a, b))).String("r.operation.id"))
	w.ingest("second", defined(a))
	r := w.apply(undo).Want("r.dataRestored", twoFilesSize)
	w.wantList(r, "entities", b)
	if summary := r.String("r.summary"); !strings.Contains(summary, "Leaves the data of 1 entity in the recycle bin") {
		t.Errorf("the summary is silent about the data: %s", summary)
	}

	w.wantList(w.apply(restoration(`filter: {platform: "hive"}`)), "entities", a)
	w.wantFiles("a", twoFiles)
	w.apply(undo).Want("r.summary", `"Restores 0 entities."`)
}
