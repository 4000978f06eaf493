package main

import (
	"encoding/json"
	"path/filepath"

	"github.com/tidwall/gjson"
)

// interfaceWorkload does the entity workload's jobs on N/5 datasets through DataHub's protocol and the command line.
func interfaceWorkload(s *server) {
	n := *entities / 5
	action := func(path string, body object) gjson.Result {
		return s.post(path, must(json.Marshal(body))).Get("value")
	}

	s.time("ingest through DataHub's protocol, 100 records a call", func() {
		for start := 0; start < n; start += 10 {
			var proposals []object
			for i := start; i < min(start+10, n); i++ {
				for _, record := range datasetRecords(i, 1) {
					fields := gjson.ParseBytes(record).Map()
					proposals = append(proposals, object{
						"entityUrn": dataset(i), "aspectName": fields["aspectName"].Str, "systemMetadata": object{"runId": "run-1"},
						"aspect": object{"value": fields["aspect"].Get("json").Raw, "contentType": "application/json"},
					})
				}
			}
			action("/aspects?action=ingestProposalBatch", object{"proposals": proposals})
		}
	})
	s.time("ingest again through GraphQL", func() {
		s.ingest("run-2", n, entitiesPerCall, func(i int) []json.RawMessage { return datasetRecords(i, 2) })
	})
	s.time("DataHub: search", func() {
		s.expect(action("/entities?action=search", object{"input": "*", "entity": "dataset", "start": 0, "count": 10_000}), "numEntities", n)
	})
	s.time("DataHub: roll back the second run", func() {
		s.expect(action("/runs?action=rollback", object{"runId": "run-2", "dryRun": false, "safe": true}), "aspectsReverted", n)
	})
	s.timeCommand("winnow export", func() {
		s.expect(s.command("export", "--output", filepath.Join(s.folder, "export.json")), "records", 10*n)
	})
	s.timeCommand("winnow delete", func() {
		s.expect(s.command("delete", "--platform", "s3", "--hard", "--force"), "aspects", 10*((n+1)/4))
	})
}
