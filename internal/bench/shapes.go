package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// These workloads stretch one dimension each. N is the flag -entities.

func one(record json.RawMessage) []json.RawMessage { return []json.RawMessage{record} }

func named(i int) json.RawMessage {
	return proposal(dataset(i), "datasetProperties", "UPSERT", fmt.Sprintf(`{"name":"t%d"}`, i))
}

// read times a query.
func (s *server) read(name, query string) {
	s.median(name, 9, func(int) { s.call(query, nil) })
}

func (s *server) rollBack(name, run, figure string, want int) {
	s.operate(name, "rollbackRun", fmt.Sprintf("input: {runId: %q}", run), figure, figure, want)
}

const countEntities = "entities(first: 0) { totalCount }"

func (s *server) delete(name, input string, want int) {
	s.operate(name, "deleteEntity", "input: {"+input+"}", countEntities, "entities.totalCount", want)
}

// schemaWorkload has N/500 schemas of 1 MB.
func schemaWorkload(s *server) {
	n := *entities / 500
	schemas := func(edition int) func(int) []json.RawMessage {
		return func(i int) []json.RawMessage {
			fields := make([]string, 4000)
			for f := range fields {
				fields[f] = fmt.Sprintf(`{"fieldPath":"c%d","nativeDataType":"text","description":%q,"globalTags":{"tags":[{"tag":"urn:li:tag:t%d"}]}}`,
					f, filler(150, i+edition, f), f%10)
			}
			return one(proposal(dataset(i), "schemaMetadata", "UPSERT", `{"fields":[`+strings.Join(fields, ",")+"]}"))
		}
	}
	s.time("ingest", func() { s.ingest("run-1", n, 10, schemas(1)) })
	s.time("ingest, all changed", func() { s.ingest("run-2", n, 10, schemas(2)) })
	s.rollBack("roll back the change", "run-2", "aspectsReverted", n)
	s.operate("remove one tag", "deleteReferences", `urn: "urn:li:tag:t1"`, "references { totalCount }", "references.totalCount", n)
	s.rollBack("roll back the rest", "run-1", "aspectsDeleted", n)
}

// tagWorkload has one tag on N datasets.
func tagWorkload(s *server) {
	s.ingest("run-1", *entities, 5000, func(i int) []json.RawMessage {
		return []json.RawMessage{
			named(i), proposal(dataset(i), "globalTags", "UPSERT", `{"tags":[{"tag":"urn:li:tag:old"},{"tag":"urn:li:tag:kept"}]}`),
		}
	})
	s.ingest("run-1", 1, 1, func(int) []json.RawMessage { return one(proposal("urn:li:tag:old", "tagProperties", "UPSERT", "{}")) })
	s.read("a page of its references", `{ entity(urn: "urn:li:tag:old") { referencedBy { nodes { source } } } }`)
	s.operate("hard-delete it with its references", "deleteEntity", `input: {urn: "urn:li:tag:old", mode: HARD, removeReferences: true}`,
		"referencesRemoved", "referencesRemoved", *entities)
}

// seriesWorkload has one entity with 10 N time-series values.
func seriesWorkload(s *server) {
	n := 10 * *entities
	s.time("ingest", func() {
		s.ingest("run-1", n, 10_000, func(i int) []json.RawMessage {
			return one(proposal(dataset(0), "datasetProfile", "UPSERT", fmt.Sprintf(`{"timestampMillis":%d,"rowCount":%d}`, i*1000, i)))
		})
	})
	middle := time.Unix(int64(n/2), 0).UTC().Format(time.RFC3339)
	s.read("a page from the middle", fmt.Sprintf(`{ entity(urn: %q) { timeseries(aspect: "datasetProfile", startTime: %q) { nodes { value } } } }`,
		dataset(0), middle))
	s.ingest("run-2", 1, 1, func(int) []json.RawMessage {
		return one(proposal(dataset(0), "datasetProfile", "UPSERT", `{"timestampMillis":1,"rowCount":1}`))
	})
	s.rollBack("roll back a run of one value", "run-2", "timeseriesValues", 1)
	s.operate("delete the later half", "deleteEntity", fmt.Sprintf(`input: {urn: %q, mode: HARD, aspect: "datasetProfile", startTime: %q}`,
		dataset(0), middle), "timeseriesValues", "timeseriesValues", n-n/2)
	s.rollBack("roll back the rest", "run-1", "timeseriesValues", n/2)
}

// nightlyWorkload has 100 runs over N/20 datasets.
func nightlyWorkload(s *server) {
	n := *entities / 20
	night := func(number int) {
		s.ingest(fmt.Sprint("night-", number), n, entitiesPerCall, func(i int) []json.RawMessage { return datasetRecords(i, number) })
	}
	night(1)
	s.time("the second night", func() { night(2) })
	for number := 3; number < 100; number++ {
		night(number)
	}
	s.time("the hundredth night", func() { night(100) })
	s.read("one entity with its history", fmt.Sprintf("{ entity(urn: %q) { aspects { history { value } } } }", dataset(0)))
	s.read("the runs, with their counts", "{ runs { nodes { aspects { count } entities(first: 0) { totalCount } } } }")
	s.rollBack("roll back the last night", "night-100", "aspectsReverted", n)
	s.rollBack("roll back the fiftieth night", "night-50", "aspectsReverted", 0)
	s.rollBack("roll back the first night", "night-1", "aspectsReverted", 0)
	s.delete("hard-delete everything", `filter: {entityType: "dataset"}, mode: HARD`, n)
}

// patchWorkload has a chain of N/10 patches on one aspect, sent a hundred at a time by ten runs.
func patchWorkload(s *server) {
	n := *entities / 100
	s.time("ingest", func() {
		for run := range 10 {
			s.ingest(fmt.Sprint("run-", run), n, 100, func(i int) []json.RawMessage {
				return one(proposal(dataset(0), "upstreamLineage", "PATCH",
					fmt.Sprintf(`[{"op":"add","path":"/upstreams/%s","value":{"type":"COPY"}}]`, dataset(1+run*n+i))))
			})
		}
	})
	s.read("its last five values", fmt.Sprintf("{ entity(urn: %q) { aspects { history(first: 5) { runId } } } }", dataset(0)))
	s.rollBack("roll back the first run", "run-0", "aspectsReverted", 1)
}

// containerWorkload has N containers, each inside the last.
func containerWorkload(s *server) {
	s.ingest("run-1", *entities, 10_000, func(i int) []json.RawMessage {
		return one(proposal(fmt.Sprint("urn:li:container:c", i), "container", "UPSERT", fmt.Sprintf(`{"container":"urn:li:container:c%d"}`, i-1)))
	})
	s.delete("soft-delete them recursively", `urn: "urn:li:container:c0", recursive: true`, *entities)
	s.read("a page of the deleted ones in the first", `{ entities(filter: {container: "urn:li:container:c0"}, status: DELETED) { nodes { urn } } }`)
	s.operate("undo that", "restoreEntity", `input: {operation: "1"}`, countEntities, "entities.totalCount", *entities)
	s.delete("hard-delete them recursively", `urn: "urn:li:container:c0", recursive: true, mode: HARD`, *entities)
}

// historyWorkload has a catalog of N/2 versions, each of which replaces one of 100 partitions.
func historyWorkload(s *server) {
	n := *entities / 2
	s.call(`mutation { createCatalog(input: {id: "map", layers: [{id: "tiles"}]}) { id } }`, nil)
	timed := min(n, 1000)
	for version := range n - timed {
		s.publish(version, []int{version % 100})
	}
	s.median("one of the last publications", timed, func(round int) { s.publish(n+round, []int{round % 100}) })
	s.read("a page of versions", `{ catalog(id: "map") { versions { nodes { version } } } }`)
	s.read("the newest partitions", `{ catalog(id: "map") { partitions(layer: "tiles") { nodes { name } } } }`)
	s.read("the partitions of the middle version",
		fmt.Sprintf(`{ catalog(id: "map") { partitions(layer: "tiles", version: %d) { nodes { name } } } }`, n/2))
	s.idleJanitor()
	s.read("what each minimum would free", `{ catalog(id: "map") { savings { bytes } } }`)
	s.operate("delete all but the latest", "setMinimumVersion", fmt.Sprintf(`input: {catalog: "map", version: %d}`, n),
		"versionsDeleted", "versionsDeleted", n-1)
}

// tableWorkload has a table of N files.
func tableWorkload(s *server) {
	for i := range *entities {
		folder := filepath.Join(s.folder, "store", "table", fmt.Sprint("day=", i/100))
		check(os.MkdirAll(folder, 0o700))
		check(os.WriteFile(filepath.Join(folder, fmt.Sprint("part-", i)), []byte(filler(512, i, 0)), 0o600))
	}
	s.ingest("run-1", 1, 1, func(i int) []json.RawMessage { return one(named(i)) })
	s.call(fmt.Sprintf(`mutation { attachData(urn: %q, prefix: "table") { urn } }`, dataset(0)), nil)
	deletion := fmt.Sprintf("input: {urn: %q, deleteData: true}", dataset(0))
	s.operate("move it to the recycle bin", "deleteEntity", deletion, "dataTrashed { objects }", "dataTrashed.objects", *entities)
	s.operate("restore it", "restoreEntity", fmt.Sprintf("input: {urn: %q}", dataset(0)), "dataRestored { objects }", "dataRestored.objects", *entities)
	s.call("mutation { setLifecyclePolicy(input: {dataDeletionMethod: DELETE_DIRECTLY, deleteMetadataAfterDays: 1}) { plan } }", nil)
	s.operate("erase it", "deleteEntity", deletion, "dataErased { objects }", "dataErased.objects", *entities)
}

// binWorkload has N items in the recycle bin.
func binWorkload(s *server) {
	s.ingest("run-1", *entities, 10_000, func(i int) []json.RawMessage { return one(named(i)) })
	s.call("mutation { setLifecyclePolicy(input: {dataDeletionMethod: DELETE_DIRECTLY, deleteMetadataAfterDays: 7}) { plan } }", nil)
	s.delete("soft-delete everything", `filter: {entityType: "dataset"}`, *entities)
	s.read("a page of the live ones, which are none", "{ entities { nodes { urn } } }")
	s.read("a page of the bin", "{ recycleBin { nodes { id urn metadataExpiresAt } } }")
	s.time("the whole bin", func() {
		for after, more := any(nil), true; more; {
			info := s.call(`query($after: String) { recycleBin(first: 1000, after: $after) { nodes { id } pageInfo { endCursor hasNextPage } } }`,
				object{"after": after}).Get("recycleBin.pageInfo")
			after, more = info.Get("endCursor").Str, info.Get("hasNextPage").Bool()
		}
	})
	s.idleJanitor()
	s.read("a sweep that finds nothing", "mutation { sweep { plan } }")
	s.read("every URN of a dry run", `mutation { restoreEntity(input: {filter: {env: "PROD"}}, dryRun: true) { entities { urnFile } } }`)
	s.operate("restore everything", "restoreEntity", `input: {filter: {env: "PROD"}}`, countEntities, "entities.totalCount", *entities)
}
