package behaviour

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"testing"

	"winnow/internal/testkit/apitest"
	"winnow/internal/testkit/samples"
)

func TestRealFilesIngestRepeatAndRollBack(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob(samples.Path(t, "files", "*.json"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("there are no sample files: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			w := start(t)
			var records []map[string]json.RawMessage
			samples.Decode(t, &records, "files", filepath.Base(path))
			for _, r := range records {
				if bytes.HasPrefix(r["changeType"], []byte(`"CREATE`)) { // Only a conditional CREATE may be repeated.
					r["headers"] = json.RawMessage(`{"If-None-Match": "*"}`)
				}
			}
			ingest := func(run string) *apitest.Response {
				return w.Do(ingestQuery, apitest.Vars{"run": run, "records": records})
			}
			for _, order := range [][]string{{"first", "second"}, {"second", "first"}} {
				if ingest("first").Int("r.entitiesCreated") == 0 {
					t.Fatal("the file creates nothing")
				}
				ingest("second").Want("r.entitiesCreated", "0").Want("r.aspectsChanged", "0")
				w.apply(rollback(order[0])).Want("r.deletedEntities.totalCount", "0")
				w.Check()
				w.apply(rollback(order[1]))
				w.wantEntities("status: ANY")
			}
		})
	}
}
