package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
)

const entitiesPerCall = 1000

var platforms = []string{"snowflake", "bigquery", "s3", "hive"}

func dataset(i int) string {
	return fmt.Sprintf("urn:li:dataset:(urn:li:dataPlatform:%s,db%d.t%d,PROD)", platforms[i%len(platforms)], i%97, i)
}

// filler returns n bytes of text that depend only on the seeds, and do not compress.
func filler(n, entity, variant int) string {
	random, text := rand.NewPCG(uint64(entity), uint64(variant)), make([]byte, n)
	for i := range text {
		text[i] = "abcdefghijklmnopqrstuvwxyz      "[random.Uint64()%32]
	}
	return string(text)
}

func proposal(urn, aspect, change, value string) json.RawMessage {
	return fmt.Appendf(nil, `{"entityUrn":%q,"changeType":%q,"aspectName":%q,"aspect":{"json":%s}}`, urn, change, aspect, value)
}

// datasetRecords returns ten aspects of about 500 bytes, four of which name another entity. Only one depends on edition.
func datasetRecords(i, edition int) []json.RawMessage {
	const stamp = `{"time":1700000000000,"actor":"urn:li:corpuser:ingestion"}`
	var records []json.RawMessage
	for n, a := range []struct{ name, start string }{
		{"datasetProperties", fmt.Sprintf(`{"name":"t%d","customProperties":{"edition":"%d"},"description":`, i, edition)},
		{"ownership", fmt.Sprintf(`{"owners":[{"owner":"urn:li:corpGroup:team%d","type":"DATAOWNER"}],"lastModified":%s,"note":`, i%200, stamp)},
		{"globalTags", fmt.Sprintf(`{"tags":[{"tag":"urn:li:tag:tag%d"}],"note":`, i%50)},
		{"container", fmt.Sprintf(`{"container":"urn:li:container:db%d","note":`, i%97)},
		{"upstreamLineage", fmt.Sprintf(`{"upstreams":[{"auditStamp":%s,"dataset":%q,"type":"TRANSFORMED"}],"note":`, stamp, dataset(i/2))},
		{"schemaMetadata", `{"schemaName":"s","version":0,"fields":[{"fieldPath":"id","nativeDataType":"int"}],"hash":`},
		{"viewProperties", `{"materialized":false,"viewLanguage":"SQL","viewLogic":`},
		{"subTypes", `{"typeNames":["Table"],"note":`},
		{"browsePathsV2", `{"path":[{"id":"warehouse"}],"note":`},
		{"embed", `{"renderUrl":`},
	} {
		records = append(records, proposal(dataset(i), a.name, "UPSERT", a.start+`"`+filler(500-len(a.start), i, n)+`"}`))
	}
	return records
}

// ingest sends the records of count things, perCall of them in each call.
func (s *server) ingest(run string, count, perCall int, records func(i int) []json.RawMessage) {
	for start := 0; start < count; start += perCall {
		// The body is put together by hand, since encoding/json would spend longer checking it than the server does.
		body := bytes.NewBufferString(`{"query":"mutation($in: IngestInput!) { ingest(input: $in) { records } }",`)
		fmt.Fprintf(body, `"variables":{"in":{"runId":%q,"records":[`, run)
		for i := start; i < min(start+perCall, count); i++ {
			for _, record := range records(i) {
				body.Write(record)
				body.WriteByte(',')
			}
		}
		body.Truncate(body.Len() - 1)
		body.WriteString("]}}}")
		s.post("/graphql", body.Bytes())
	}
}

func (s *server) ingestDatasets(run string, edition int) {
	s.ingest(run, *entities, entitiesPerCall, func(i int) []json.RawMessage { return datasetRecords(i, edition) })
}

func entityWorkload(s *server) {
	n := *entities
	onS3 := (n + 1) / 4
	s.time("ingest", func() { s.ingestDatasets("run-1", 1) })
	s.time("ingest again, one aspect in ten changed", func() { s.ingestDatasets("run-2", 2) })
	s.operate("roll back the second run", "rollbackRun", `input: {runId: "run-2"}`, "aspectsReverted", "aspectsReverted", n)
	s.operate("soft-delete one platform", "deleteEntity", `input: {filter: {platform: "s3"}}`, "aspects", "aspects", 10*onS3)
	s.operate("hard-delete that platform", "deleteEntity", `input: {filter: {platform: "s3"}, mode: HARD}`, "aspects", "aspects", 10*onS3)
	s.operate("roll back the first run", "rollbackRun", `input: {runId: "run-1"}`, "aspectsDeleted", "aspectsDeleted", 10*(n-onS3))
}
