package behaviour

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"winnow/internal/objstore"
	"winnow/internal/testkit/testdb"
)

const (
	crowd = 300
	lake  = "urn:li:container:lake"
)

func startOnPostgres(t *testing.T) *world {
	t.Helper()
	w := start(t)
	if w.Config.Database == "" {
		t.Skip("SQLite keeps no statistics")
	}
	return w
}

// wantLinearWork catches a plan that has read a whole table or index once for each row of a join.
func (w *world) wantLinearWork() {
	w.t.Helper()
	w.Check()
	w.Stop()
	for name, rows := range testdb.RowsRead(w.t, w.Config.Database) {
		if rows > crowd*crowd/3 {
			w.t.Errorf("%d rows of %s were read for each of %d tables", rows/crowd, name, crowd)
		}
	}
	w.Restart()
}

// life takes a crowd of tables and partitions through every state, and leaves none for the next round.
var life = []struct {
	state string
	reach func(w *world, round int)
}{
	{"live", func(w *world, round int) {
		urns := tables("t", crowd)
		w.ingest(fmt.Sprint("first", round), slices.Concat(
			each(urns, func(urn string) record { return inside(urn, lake) }),
			each(urns, func(urn string) record { return tagged(urn, pii, gold) }),
			each(urns, func(urn string) record { return profile(urn, 1, 1) }), each(append(urns, lake), defined))...)
		w.ingest(fmt.Sprint("second", round), each(urns, func(urn string) record { return described(urn, "kept") })...)
		var changes []string
		for i, urn := range urns {
			name := fmt.Sprint("t", i)
			w.write(name, files{"part": "abc"})
			w.Do(attachment(urn, objstore.DefaultName, name))
			changes = append(changes, change("roads", name, "abc"))
		}
		w.publish(changes...)
		w.publish(changes...)
	}},
	{"in the bin", func(w *world, _ int) {
		w.Do(deletion("urn: %q, recursive: true, deleteData: true", lake).forced())
	}},
	{"parked", func(w *world, round int) {
		for _, c := range []call{restoration("filter: {container: %q}", lake), unlink(pii), setMinimum(2*round + 1), rollback(fmt.Sprint("first", round))} {
			w.Do(c.forced())
		}
	}},
	{"only in the trash", func(w *world, _ int) {
		w.Do(deletion(`filter: {platform: "hive"}, mode: HARD, deleteData: true, removeReferences: true`).forced())
	}},
	{"gone", func(w *world, _ int) {
		w.passDays(31)
		w.Do(sweep.forced()).Want("r.dataErased.objects", fmt.Sprint(crowd))
	}},
}

// browse reads the catalog in the ways that join tables.
func (w *world) browse(round int) {
	w.t.Helper()
	for _, status := range []string{"LIVE", "DELETED"} {
		for _, filter := range []string{"", `platform: "hive"`, fmt.Sprintf(`platform: "hive", container: %q`, lake)} {
			w.Do(fmt.Sprintf(`{ entities(status: %s, filter: {%s}, first: 1000) { totalCount nodes { urn } } }`, status, filter))
		}
	}
	w.Do(fmt.Sprintf(`{ run(id: "first%d") { entities(first: 1000) %s unsafeEntities(first: 1000) %[2]s }
		recycleBin(first: 1000) { totalCount nodes { id } }
		entity(urn: %q, includeDeleted: true) { referencedBy(first: 1000) %s }
		catalog(id: "map") { storage { bytes } partitions(layer: "roads", first: 1000) { totalCount nodes { name } } } }`,
		round, urnPage, lake, referencePage))
	describe := strings.NewReader(fmt.Sprintf(`{"runId": "first%d", "count": 1000}`, round))
	w.equal("the status of describe", w.Send(w.Request(http.MethodPost, "/runs?action=describe", describe)).Status, http.StatusOK)
	w.Do(deletion("filter: {container: %q}", lake).dry())
}

func TestStaleStatisticsMakeNoWorkQuadratic(t *testing.T) {
	for analysed := range life {
		t.Run("taken when all was "+life[analysed].state, func(t *testing.T) {
			w := startOnPostgres(t)
			w.createCatalog("")
			w.apply(keep(30, 30))
			for step := range analysed + 1 + len(life) {
				life[step%len(life)].reach(w, step/len(life))
				if step == analysed {
					testdb.FreezeStatistics(t, w.Config.Database)
				}
				if step >= analysed {
					w.browse(step / len(life))
				}
			}
			w.wantLinearWork()
		})
	}
}

func TestOneBusyEntityMakesNoWorkQuadraticForOthers(t *testing.T) {
	w := startOnPostgres(t)
	w.ingest("first", each(tables("t", crowd), func(urn string) record { return tagged(urn, pii) })...)
	days := make([]int, 2*crowd)
	for i := range days {
		days[i] = i
	}
	w.ingest("profiler", profiles(dataset("s3", "busy", "PROD"), days...)...)
	testdb.FreezeStatistics(t, w.Config.Database)

	w.Do(`{ entities(first: 1000) { nodes { urn } } }`)
	w.apply(rollback("first")).Want("r.deletedEntities.totalCount", fmt.Sprint(crowd))
	w.wantLinearWork()
}

func TestStatisticsKeepNoErasedContent(t *testing.T) {
	w := startOnPostgres(t)
	for _, urn := range tables("public", 5) {
		w.ingest("first", put(urn, "datasetProperties", `{"name": "secret"}`), put(urn, "datasetProfile", `{"timestampMillis": 1, "note": "secret"}`))
	}
	testdb.FreezeStatistics(t, w.Config.Database)
	w.apply(rollback("first"))
	w.equal("the columns with URNs", testdb.SampledColumns(t, w.Config.Database, "public"), []string{"entity.urn"})
	w.equal("the columns with content", testdb.SampledColumns(t, w.Config.Database, "secret"), []string{})
}
