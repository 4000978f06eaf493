package cluster

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"winnow/internal/demo"
	"winnow/internal/fault"
	"winnow/internal/server"
	"winnow/internal/testkit/apitest"
	"winnow/internal/testkit/process"
)

// everything asks for all that a small server shows.
const everything = `{
	entities(status: ANY) { totalCount nodes { urn name platform env deleted deletedAt data { store prefix }
		referencedBy(first: 20) { nodes { source aspect relationship } }
		aspects { name value runId writtenAt history(first: 5) { value runId writtenAt } }
		timeseries(aspect: "datasetProfile", first: 20) { nodes { timestamp value runId } } } }
	runs { nodes { id status startedAt lastWriteAt aspects { name count } entities { nodes } unsafeEntities { nodes } } }
	catalogs(first: 10) { nodes { id name layers { id type } latestVersion minimumVersion numberOfVersionsToKeep
		storage { objects bytes } versions { nodes { version createdAt dependencies { catalog version } } } } }
	catalog(id: "north") { partitions(layer: "roads") { nodes { name version dataHandle size checksum } } }
	stores { name url policy { dataDeletionMethod deleteDataAfterDays deleteMetadataAfterDays } }
	recycleBin { nodes { id urn deletedAt metadataExpiresAt trashPath data { objects bytes } dataExpiresAt keptBecause } }
	tokens { nodes { name role } }
	holds { nodes { id urn catalog version reason actor createdAt } }
	operations { nodes { id kind status actor reason createdAt input summary pendingObjects report { plan summary
		... on DeleteEntityReport { entities { nodes } references { nodes { source target } } dataTrashed { bytes } }
		... on RollbackRunReport { deletedEntities { nodes } unsafeEntities { nodes } aspectsDeleted } } } } }`

func placeHold(name string) string {
	return fmt.Sprintf(`mutation { r: placeHold(input: {urn: %q, reason: "audit"}) { id } }`, table(name))
}

func migrate(t *testing.T, dataDir, database string, flags ...string) process.Result {
	t.Helper()
	return process.Run(t, append([]string{"migrate", "--data-dir", dataDir, "--database", database}, flags...)...)
}

// fill adds to the sample catalog whatever it lacks, and returns the path of a file that is in the trash.
func fill(t *testing.T, s *apitest.Server) (trashed string) {
	t.Helper()
	store := s.StoreDir("default")
	must(t, demo.Load(t.Context(), s.App(), store))
	s.Do(operate("setLifecyclePolicy", "dataDeletionMethod: RECYCLE_BIN, deleteDataAfterDays: 30, deleteMetadataAfterDays: 30", "force: true"))
	s.Do(ingest("early", "first", "patched", "held"))
	s.Do(ingestRecords("late",
		record("patched", "PATCH", "globalTags", `[{op: "add", path: "/tags/urn:li:tag:pii", value: {tag: "urn:li:tag:pii"}}]`),
		record("patched", "UPSERT", "datasetProfile", `{timestampMillis: 1000, rowCount: 7}`)))
	s.Do(ingest("late", "second", "patched"))
	s.Do(ingest("mistake", "first", "parked"))
	s.Do(fmt.Sprintf(`mutation { setAspect(urn: %q, aspect: "editableDatasetProperties", value: {description: "é"}) { urn } }`, table("parked")))
	s.Do(rollback("mistake"))
	s.Do(placeHold("held"))
	s.Do(`mutation { createToken(name: "connector", role: WRITER) { secret } }`)
	s.Do(createCatalog("north"))
	s.Do(publish("north", "p"))
	trashed = attachFile(t, s, store, "trashed")
	s.Do(trash("trashed", ""))
	attachFile(t, s, store, "gone")
	s.Do(operate("deleteEntity", fmt.Sprintf("urn: %q, mode: HARD, deleteData: true", table("gone")), "force: true"))
	s.Do(placeHold("gone"))
	attachFile(t, s, store, "pending")
	s.Do(trash("pending", `wait: false, idempotencyKey: "key"`))
	return trashed
}

func TestMigrationKeepsEverything(t *testing.T) {
	c := newCluster(t)
	s := serveOn(t, "", "")
	trashed := fill(t, s)
	released := s.Do(placeHold("patched")).Get("r.id").Int()
	s.Do(fmt.Sprintf(`mutation { releaseHold(id: "%d") { id } }`, released))
	before := s.Do(everything)
	s.Stop()

	result := migrate(t, s.Config.DataDir, c.database, "--json")
	if result.Status != 0 {
		t.Fatalf("%+v", result)
	}
	equal(t, "the problems", gjson.Get(result.Stdout, "problems").Raw, "[]")
	equal(t, "the tables that the test leaves empty", gjson.Get(result.Stdout, "tables.#(rows==0)#.table").Raw, `["bucket","loss","remnant","setting"]`)

	_, err := server.Open(t.Context(), s.Config)
	if !fault.Is(err, fault.Conflict) {
		t.Errorf("starting on SQLite again: %v", err)
	}
	serveOn(t, c.database, "").Refused(fault.Unavailable, restore("trashed"))

	s.Config.Database = c.database
	s.Restart()
	s.Do(everything).Want("", before.Get("").Raw)
	equal(t, "the next hold's id", s.Do(placeHold("held")).Get("r.id").Int(), released+1)
	s.Do(trash("pending", `idempotencyKey: "key"`)).Want("r.operation.status", `"DONE"`)
	s.Do(restore("trashed"))
	equal(t, "the file is back", exists(trashed), true)
	s.Do(rollback("late"))
	s.Do(history("patched")).Want("r.aspect.value.description", `"first"`)
	s.Do(ingest("after", "first", "new"))
	s.Do(publish("north", "p")).Want("r.latestVersion", "2")
	s.Check()
}

func TestMigrationRefusalsChangeNothing(t *testing.T) {
	c := newCluster(t)
	s := apitest.Start(t, apitest.WithStore("lake"), apitest.WithConfig(func(config *server.Config) { config.Database = "" }))
	s.Upload("lake", []byte("data"))
	dataDir, lake, conn := s.Config.DataDir, "--store=lake="+s.Config.Stores["lake"], connect(t, c.database)
	refused := func(result process.Result, status int, message string) {
		t.Helper()
		equal(t, "the exit status", result.Status, status)
		contains(t, result.Stderr, message)
	}

	missing := filepath.Join(t.TempDir(), "mistyped")
	refused(migrate(t, missing, c.database), 3, "there is no winnow.db")
	equal(t, "the mistyped folder exists", exists(missing), false)
	refused(migrate(t, dataDir, ""), 2, "--database")
	refused(migrate(t, dataDir, c.database, lake), 7, "stop it first")
	equal(t, "the target's tables", count(t, conn, "SELECT COUNT(*) FROM pg_tables WHERE schemaname = current_schema()"), 0)

	s.Stop()
	refused(migrate(t, dataDir, c.database), 2, "--store lake=URL")
	refused(migrate(t, dataDir, c.database, "--store=lake=/srv/lake"), 2, "file:///")
	execute(t, conn, "INSERT INTO policy VALUES ('default', 'RECYCLE_BIN', 1, 1)")
	refused(migrate(t, dataDir, c.database, lake), 7, "not empty")
	equal(t, "the target's blobs", count(t, conn, "SELECT COUNT(*) FROM data_blob"), 0)
	s.Restart()
	s.Check()
	s.Stop()

	execute(t, conn, "DELETE FROM policy")
	contains(t, migrate(t, dataDir, c.database, lake).Stdout, "the check found nothing wrong")
	refused(migrate(t, dataDir, c.database, lake), 7, "has been migrated")
	must(t, os.Remove(filepath.Join(dataDir, server.MigratedFile)))
	s.Restart()
	s.Check()
}

func TestMigrationReportsDamage(t *testing.T) {
	c := newCluster(t)
	s := serveOn(t, "", c.store)
	s.Upload("default", []byte("data"))
	s.Stop()
	result := migrate(t, s.Config.DataDir, c.database, "--json") // Without --store, so the blob is not found.
	equal(t, "the exit status", result.Status, 10)
	contains(t, gjson.Get(result.Stdout, "error.report.problems.0").Str, "is missing")
}

func TestAURNThatNoIndexCanHoldIsRefused(t *testing.T) {
	c := newCluster(t)
	name := ""
	for len(name) < 3500 {
		name += rand.Text() // It must not compress.
	}
	s := serveOn(t, "", "")
	s.Do(ingest("run", "first", name))
	s.Stop()
	result := migrate(t, s.Config.DataDir, c.database)
	equal(t, "the exit status", result.Status, 2)
	contains(t, result.Stderr, "too long for PostgreSQL")
	s.Restart()
	c.serve().Refused(fault.LimitExceeded, ingest("run", "first", name))
}
