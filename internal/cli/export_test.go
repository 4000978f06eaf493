package cli_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"winnow/internal/testkit/apitest"
	"winnow/internal/testkit/samples"
)

// roundTrip exports a server, and checks that an empty one which ingests that exports the same.
func roundTrip(t *testing.T, s *apitest.Server) (exported, report string) {
	t.Helper()
	exported, other := pipeThrough(t, s, 0, "", "export", "--include-soft-deleted"), apitest.Start(t)
	report = pipeThrough(t, other, 0, exported, "ingest", "--json", "-")
	if diff := cmp.Diff(exported, pipeThrough(t, other, 0, "", "export", "--include-soft-deleted")); diff != "" {
		t.Errorf("the second export differs: %.2000s", diff)
	}
	return exported, report
}

func TestExportOfEverySampleSurvivesARoundTrip(t *testing.T) {
	paths, err := filepath.Glob(samples.Path(t, "files", "*.json"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no sample files: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			s := apitest.Start(t)
			first := pipeThrough(t, s, 0, "", "ingest", "--json", path)
			_, second := roundTrip(t, s)
			const figures = "[entitiesCreated,aspectsChanged,timeseriesValues]"
			wantFields(t, second, figures, gjson.Get(first, figures).Raw)
		})
	}
}

func TestExportReadsEveryPage(t *testing.T) {
	var records strings.Builder
	for i := range 1045 {
		fmt.Fprintf(&records, `{"entityUrn":"urn:li:tag:t%d","aspectName":"tagProperties","aspect":{"json":{"name":"é😀"}}}
			{"entityUrn":"urn:li:tag:t7","aspectName":"operation","aspect":{"json":{"timestampMillis":%[1]d}}}`, i)
	}
	s := apitest.Start(t)
	pipeThrough(t, s, 0, records.String(), "ingest", "-")
	exported, report := roundTrip(t, s)
	wantFields(t, report, "[records,entitiesCreated,timeseriesValues]", "[2090,1045,1045]")
	wantFields(t, exported, "0.aspect.value", `"{\"name\":\"\\u00e9\\ud83d\\ude00\"}"`)
}

// seriesRecords gives each of 200 entities one value of every named time series. The URNs need escapes in a query.
func seriesRecords(names ...string) string {
	var records strings.Builder
	for i := range 200 {
		for _, name := range names {
			fmt.Fprintf(&records, `{"entityUrn":"urn:li:tag:\"é😀\\<%d","aspectName":%q,"aspect":{"json":{"timestampMillis":%[1]d}}}`+"\n", i, name)
		}
	}
	return records.String()
}

func TestExportReadsShortTimeSeriesTogether(t *testing.T) {
	names := []string{"operation", "datasetProfile", "datasetUsageStatistics", "assertionRunEvent", "chartUsageStatistics"}
	// Five series for each entity cost too much for one call.
	for series, wantCalls := range map[int]int64{1: 1, 4: 1, 5: 1001} {
		s := apitest.Start(t)
		pipeThrough(t, s, 0, seriesRecords(names[:series]...), "ingest", "-")
		var calls atomic.Int64
		counting := proxy(t, s, "timeseries(", func(*http.Request) { calls.Add(1) })
		wantFields(t, pipeThrough(t, s, 0, "", "export", "--server", counting), "#", fmt.Sprint(200*series))
		if calls.Load() != wantCalls {
			t.Errorf("%d series for each entity took %d calls, want %d", series, calls.Load(), wantCalls)
		}
	}
}

func TestNoCallAsksForWhatIsNotShown(t *testing.T) {
	s := apitest.Start(t)
	pipeThrough(t, s, 0, `{"entityUrn":"urn:li:tag:a","aspectName":"tagProperties","aspect":{"json":{}}}`, "ingest", "-")
	for command, field := range map[string]string{"export": "timeseries(", "list": "platform"} {
		watching := proxy(t, s, field, func(*http.Request) { t.Errorf("%s asks for %s", command, field) })
		pipeThrough(t, s, 0, "", command, "--server", watching)
	}
}
