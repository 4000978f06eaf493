package stress

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"winnow/internal/testkit/apitest"
	"winnow/internal/testkit/process"
)

// step is a call that a crash is to interrupt.
type step struct {
	name, query string
	// keyed says that the query has an idempotency key, and so may be sent again after it has been applied.
	keyed bool
}

func plain(name, query string) step { return step{name, query, false} }

func keyed(name string, c call) step {
	return step{name, c.with("idempotencyKey: %q, reason: %[1]q", name), true}
}

// script has every kind of change, each of which alters what stateOf sees. item is the bin's id of the table "junk".
func script(item string) []step {
	const n = 20
	tables := func(name string) string {
		return described(name, "first") + tagged(name, "") + profiled(name, 1000, "early") + profiled(name, 2000, "late")
	}
	return []step{
		plain("ingestion", ingest("first", many("t", n, tables))),
		plain("second ingestion", ingest("second", many("t", n, describedAs("second")), many("u", n, describedAs("new")))),
		plain("patches", ingest("tagger", many("u", n, func(name string) string { return tagPatch(name, "") }))),
		plain("publication", publish("maps", n, "one")),
		plain("second publication", publish("maps", n, "two")),
		keyed("minimum version", minimum(`catalog: "maps", version: 2`)),
		plain("third publication", publish("maps", n, "three")),
		keyed("automatic deletion", automatic(`catalog: "maps", numberOfVersionsToKeep: 1`)),
		plain("publication that deletes a version", publish("maps", n, "four")),
		keyed("soft delete", deletion(`filter: {query: "t00"}`)),
		keyed("restore", restoration(`filter: {query: "t00"}`)),
		keyed("trash move", trash("sales")),
		keyed("restore of data", restore("sales")),
		{"trash move by the janitor", trash("sales").with(`idempotencyKey: "later", wait: false`), true},
		{"restore by the janitor", restore("sales").with(`idempotencyKey: "back later", wait: false`), true},
		keyed("time-range delete", deletion(`filter: {query: "t00"}, mode: HARD, aspect: "datasetProfile", endTime: "1970-01-01T00:00:01.5Z"`)),
		keyed("rollback", rollback(`runId: "second"`)),
		keyed("nuke", rollback(`runId: "second", nuke: true`)),
		keyed("reference removal", unlinkPII),
		keyed("purge", purge(item)),
		keyed("policy that expires data", keepDays(5)),
		keyed("sweep", sweep),
		keyed("policy of direct deletion", policy("dataDeletionMethod: DELETE_DIRECTLY, deleteMetadataAfterDays: 30")),
		keyed("direct deletion", deletion("urn: %q, mode: HARD, deleteData: true", table("sales"))),
		keyed("clearing the policy", call{"clearLifecyclePolicy", ""}),
		keyed("hard delete", eraseAll("t00")),
	}
}

// prepare makes the data folder on which the script starts, as it was left ten days ago.
func prepare(t *testing.T) (folder string, steps []step) {
	folder = filepath.Join(t.TempDir(), "data")
	s := apitest.Start(t, onSQLite(folder), shifted(-10*day))
	defer s.Stop()
	for _, name := range []string{"sales", "junk", "old", "bystander"} {
		writeFiles(t, storeIn(folder), name, 40)
		s.Do(ingest("setup", described(name, name)))
		s.Do(attach(name))
	}
	s.Do(trash("junk").forced())
	s.Do(trash("old").forced())
	s.Do(createCatalog("maps"))
	return folder, script(s.Do(binItems).String(itemOf("junk")))
}

// finalBlobs returns the blobs that a stopped server keeps once its abandoned uploads have expired.
func finalBlobs(t *testing.T, folder string) []string {
	s := apitest.Start(t, onSQLite(folder), shifted(2*day))
	defer s.Stop()
	s.Tend()
	s.Check()
	_, blobs := contents(t, storeIn(folder))
	return blobs
}

// rehearsal is how the script goes when nothing interrupts it.
type rehearsal struct {
	// states has the state before each step, and the last.
	states []state
	// took is how long each call lasts, so that kills can be spread over that time.
	took  []time.Duration
	blobs []string
}

func rehearse(t *testing.T) (r rehearsal) {
	folder, steps := prepare(t)
	s := process.Start(t, "--data-dir", folder)
	r.states = append(r.states, stateOf(t, s, storeIn(folder)))
	for i, step := range steps {
		began := time.Now()
		s.Do(step.query)
		r.took = append(r.took, time.Since(began))
		settle(t, s)
		r.states = append(r.states, stateOf(t, s, storeIn(folder)))
		if fmt.Sprint(r.states[i]) == fmt.Sprint(r.states[i+1]) {
			t.Fatalf("the %s changes nothing", step.name)
		}
	}
	s.Kill()
	r.blobs = finalBlobs(t, folder)
	return r
}
