package behaviour

import (
	"fmt"
	"testing"

	"winnow/internal/fault"
)

func TestASoftDeleteHidesAndLosesNothing(t *testing.T) {
	for _, input := range []string{"urn: %q", "urn: %q, mode: SOFT"} {
		t.Run(input, func(t *testing.T) {
			w := start(t)
			w.ingest("first", described(a, "kept"), tagged(a, pii), put(a, "status", `{"removed": false}`), profile(a, 1, 1), defined(b))
			w.apply(deletion(input, a)).Want("r.mode", `"SOFT"`).Want("r.irreversible", "false").
				Want("r.aspects", "2").Want("r.timeseriesValues", "1")
			w.Do(fmt.Sprintf(`{ entity(urn: %q) { urn } }`, a)).Want("entity", "null")
			w.wantLive(b)
			w.wantEntities("status: ANY", a, b)
			w.aspect(a, "status").Want("e.a.value", `{"removed": true}`)
			w.wantDescription(a, "kept")
			w.wantRows(a, 1)
		})
	}
}

func TestASecondSoftDeleteMatchesNothing(t *testing.T) {
	w := start(t)
	w.create(a)
	w.apply(soft(a))
	deletedAt := w.newest("deletedAt")
	w.passDays(3)
	for _, c := range []call{soft(a), deletion("urns: %s", list(a)), deletion(`filter: {env: "PROD"}`)} {
		w.wantList(w.apply(c).Want("r.notFound", "[]"), "entities")
	}
	w.ingest("stale", removed(a))
	w.equal("the time of deletion", w.newest("deletedAt"), deletedAt)
}

func TestAHardDeletedURNStartsEmpty(t *testing.T) {
	w := start(t)
	w.createWithData(a, "a")
	w.ingest("first", described(a, "one"), tagged(a, pii), profile(a, 1, 1), usage(a, 1), defined(pii))
	w.ingest("second", described(a, "two"))
	w.apply(hard(a)).Want("r.irreversible", "true").Want("r.aspects", "3").Want("r.timeseriesValues", "2")
	w.entity(a, "urn").Want("e", "null")
	w.wantBin()
	w.wantFiles("a", twoFiles)

	w.ingest("third", described(a, "three")).Want("r.entitiesCreated", "1")
	w.entity(a, "data { prefix } aspects { name history { runId } }").
		Want("e", `{"data": null, "aspects": [{"name": "datasetProperties", "history": [{"runId": "third"}]}]}`)
	w.wantRows(a)
	w.wantReferrers(pii)
}

func TestOnlySoftDeletedAppliesWithEverySelector(t *testing.T) {
	const schema = "urn:li:container:sales"
	for selector, want := range map[string][]string{
		fmt.Sprintf("urn: %q", a):                       nil,
		fmt.Sprintf("urn: %q", b):                       {b},
		"urns: " + list(a, b):                           {b},
		`filter: {platform: "hive"}`:                    {b},
		fmt.Sprintf("urn: %q, recursive: true", schema): {b},
	} {
		t.Run(selector, func(t *testing.T) {
			w := start(t)
			w.ingest("first", defined(schema), inside(a, schema), inside(b, schema), removed(b))
			w.wantList(w.apply(deletion("%s, mode: HARD, onlySoftDeleted: true", selector)), "entities", want...)
			w.wantLive(a, schema)
		})
	}
}

func TestAHardDeleteTakesLiveAndSoftDeletedEntities(t *testing.T) {
	w := start(t)
	w.create(a, b, pii)
	w.apply(soft(b))
	w.wantList(w.apply(deletion(`filter: {platform: "hive"}, mode: HARD`)), "entities", a, b)
	w.wantEntities("status: ANY", pii)
}

func TestAListGetsTheSameVerdictTwice(t *testing.T) {
	w := start(t)
	w.create(a, b)
	w.refuseBoth(fault.InvalidInput, deletion("urns: %s", list(a, "urn:li:", d)))
	w.wantList(w.apply(deletion("urns: %s", list(a, d, a, d))).Want("r.notFound", list(d)), "entities", a)
	w.wantLive(b)
	w.wantHidden(a)
}

func TestTheReportSaysWhoIsAffected(t *testing.T) {
	const sales, finance, job = "urn:li:corpGroup:sales", "urn:li:corpGroup:finance", "urn:li:dataFlow:(airflow,load,PROD)"
	w := start(t)
	w.ingest("first", ownedBy(a, sales, finance), ownedBy(b, sales), fedBy(b, a), defined(job), fedBy(c, a), ownedBy(c, finance), fedBy(d, a))
	w.edit(b)
	w.edit(c)
	w.apply(soft(a))
	w.apply(restore(a)) // Neither is an edit.
	w.apply(soft(d))
	r := w.apply(deletion("urns: %s", list(a, b, job))).
		Want("r.entitiesByType", `[{"name": "dataFlow", "count": 1}, {"name": "dataset", "count": 2}]`).
		Want("r.owners", fmt.Sprintf(`[{"name": %q, "count": 2}, {"name": %q, "count": 1}]`, sales, finance)).
		Want("r.references.nodes", fmt.Sprintf(`[{"source": %q, "aspect": "upstreamLineage", "relationship": "DownstreamOf", "target": %q}]`, c, a)).
		Want("r.referencesRemoved", "0").Want("r.aspects", "5")
	w.wantList(r, "editedEntities", b)
}

func TestChildrenStayUnlessTheDeleteIsRecursive(t *testing.T) {
	const (
		flow     = "urn:li:dataFlow:(airflow,load,PROD)"
		instance = "urn:li:dataPlatformInstance:(urn:li:dataPlatform:hive,east)"
		node     = "urn:li:glossaryNode:money"
	)
	w := start(t)
	for parent, child := range map[string]record{
		"urn:li:container:sales": inside(b, "urn:li:container:sales"),
		"urn:li:domain:sales":    put("urn:li:domain:retail", "domainProperties", `{"name": "retail", "parentDomain": "urn:li:domain:sales"}`),
		node:                     put("urn:li:glossaryTerm:tax", "glossaryTermInfo", `{"definition": "", "parentNode": %q}`, node),
		flow:                     defined("urn:li:dataJob:(" + flow + ",copy)"),
		a:                        defined("urn:li:schemaField:(" + a + ",id)"),
		instance:                 put(c, "dataPlatformInstance", `{"platform": "urn:li:dataPlatform:hive", "instance": %q}`, instance),
	} {
		w.run(parent, func(w *world) {
			urn := fmt.Sprint(child["entityUrn"])
			w.ingest("first", defined(parent), child)
			w.wantList(w.apply(soft(parent)), "orphanedChildren", urn)
			w.wantLive(urn)
			r := w.apply(deletion("urn: %q, mode: HARD, recursive: true", parent))
			w.wantList(r, "entities", parent, urn)
			w.wantList(r, "orphanedChildren")
			w.wantEntities("status: ANY")
		})
	}
}

func TestRecursionPassesThroughHiddenParentsAndEndsInCycles(t *testing.T) {
	const top, middle, bottom = "urn:li:container:1", "urn:li:container:2", "urn:li:container:3"
	w := start(t)
	w.ingest("first", inside(top, bottom), inside(middle, top), inside(bottom, middle), inside(a, bottom), inside(b, b), inside(c, top))
	w.ingest("second", inside(c, b)) // It has moved out.
	w.apply(soft(middle))
	w.wantEntities(fmt.Sprintf("filter: {container: %q}", top), bottom, a)
	w.wantList(w.apply(deletion("urn: %q, recursive: true", top)), "entities", top, bottom, a)
	w.wantList(w.apply(deletion("urn: %q, recursive: true", b)), "entities", b, c)
}

func TestDeletingTimeSeriesValues(t *testing.T) {
	one, two, three := dataset("snowflake", "one", "TEST"), dataset("snowflake", "two", "TEST"), dataset("snowflake", "three", "TEST")
	const platform = `filter: {platform: "snowflake"}`
	for name, test := range map[string]struct {
		input  string
		values int
		left   []int
	}{
		"all of one entity": {fmt.Sprintf("urn: %q", one), 5, nil},
		"all of a list":     {"urns: " + list(one, two), 10, nil},
		"all of a platform": {platform, 15, nil},
		"two days":          {platform + `, startTime: "2022-05-28T00:00:00Z", endTime: "2022-05-29T00:00:00Z"`, 6, []int{27, 30, 31}},
		"three days":        {platform + `, startTime: "2022-05-29T00:00:00Z", endTime: "2022-05-31T00:00:00Z"`, 9, []int{27, 28}},
		"an open end":       {platform + `, startTime: "2022-05-30T00:00:00.0005Z"`, 3, []int{27, 28, 29, 30}},
		"an open start":     {platform + `, endTime: "2022-05-28T01:00:00+02:00"`, 3, []int{28, 29, 30, 31}},
		"an empty range":    {platform + `, endTime: "2022-05-01T00:00:00Z"`, 0, []int{27, 28, 29, 30, 31}},
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			for _, urn := range []string{one, two, three, a} {
				w.ingest("profiler", append(profiles(urn, 27, 28, 29, 30, 31), usage(urn, 29))...)
			}
			w.apply(deletion(`%s, mode: HARD, aspect: "datasetProfile"`, test.input)).
				Want("r.timeseriesValues", fmt.Sprint(test.values)).Want("r.aspects", "0")
			w.wantRows(one, test.left...)
			w.wantRows(a, 27, 28, 29, 30, 31)
			w.wantLive(one, two, three, a)
			w.entity(one, `timeseries(aspect: "datasetUsageStatistics") { totalCount }`).Want("e.timeseries.totalCount", "1")
		})
	}
}

func TestNoRollbackBringsBackADeletedValue(t *testing.T) {
	w := start(t)
	w.ingest("first", defined(a), profile(a, 1, 10))
	w.ingest("second", profile(a, 1, 20))
	w.apply(deletion(`urn: %q, mode: HARD, aspect: "datasetProfile"`, a)).Want("r.timeseriesValues", "1")
	w.apply(rollback("second"))
	w.wantRows(a)
}
