package cli_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"winnow/internal/cli"
	"winnow/internal/testkit/apitest"
)

// pipeThrough runs a client command against a server, and fails the test unless it exits with the given status.
func pipeThrough(t *testing.T, s *apitest.Server, status int, stdin string, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	args = append([]string{args[0], "--server", s.URL(), "--data-dir", s.Config.DataDir}, args[1:]...)
	if got := cli.Run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr); got != status {
		t.Fatalf("exit status %d, want %d: %s", got, status, &stderr)
	}
	return stdout.String()
}

// largeRecord is a line of which two fill a batch.
func largeRecord(tag, change, name string) string {
	return fmt.Sprintf(`{"entityUrn":"urn:li:tag:%s","changeType":%q,"aspectName":"tagProperties","aspect":{"json":{"name":%q,"description":"%s"}}}`+"\n",
		tag, change, name, strings.Repeat("x", 2_250_000))
}

func largeRecords(tags ...string) string {
	var lines strings.Builder
	for i, tag := range tags {
		lines.WriteString(largeRecord(tag, "UPSERT", fmt.Sprint("value ", i)))
	}
	return lines.String()
}

func wantFields(t *testing.T, output, path, want string) {
	t.Helper()
	if got := gjson.Get(output, path).Raw; got != want {
		t.Errorf("%s is %s, want %s", path, got, want)
	}
}

func wantMessage(t *testing.T, output string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if message := gjson.Get(output, "error.message").Str; !strings.Contains(message, part) {
			t.Errorf("the message lacks %q: %s", part, message)
		}
	}
}

func TestIngestKeepsEachEntitysOrderAcrossBatches(t *testing.T) {
	s := apitest.Start(t)
	output := pipeThrough(t, s, 0, largeRecords("a", "b", "c", "d", "c", "e", "a"), "ingest", "--json", "-")
	wantFields(t, output, "[records,entitiesCreated]", "[7,5]")
	s.Do(`{ entities { nodes { name } } }`).Want("entities.nodes.#.name", `["value 6", "value 1", "value 4", "value 3", "value 5"]`)
	s.Check()
}

func TestIngestingAgainChangesNothingAtABatchsEnd(t *testing.T) {
	s, records := apitest.Start(t), largeRecords("a", "b", "b", "c")
	pipeThrough(t, s, 0, records, "ingest", "-")
	wantFields(t, pipeThrough(t, s, 0, records, "ingest", "--json", "-"), "[aspectsChanged,aspectsUnchanged]", "[0,3]")
}

func TestIngestChecksTheLastBatchBeforeItSendsTheFirst(t *testing.T) {
	s := apitest.Start(t)
	output := pipeThrough(t, s, 2, largeRecords("a", "b", "c", "d")+largeRecord("e", "UPSET", ""), "ingest", "--json", "-")
	wantMessage(t, output, "standard input, line 5, record 5 (urn:li:tag:e): changeType", "Nothing was written")
	s.Do(`{ entities { totalCount } }`).Want("entities.totalCount", "0")
}

func TestIngestSaysHowFarItGotBeforeARefusal(t *testing.T) {
	s := apitest.Start(t)
	records := largeRecords("a", "b", "c") + largeRecord("a", "CREATE", "again") + largeRecords("c")
	output := pipeThrough(t, s, 7, records, "ingest", "--json", "--run-id", "r", "-")
	wantMessage(t, output, "line 4, record 4 (urn:li:tag:a): the aspect tagProperties already exists",
		"Written: 2 of 5 records", "begins at standard input, line 3", `winnow ingest rollback --run-id "r"`)
	wantFields(t, output, "error.report.[runId,records]", `["r",2]`)
	s.Do(`{ entities { totalCount } }`).Want("entities.totalCount", "2")
}

// proxy passes requests on to a server, but first gives to meddle each one whose body holds a text.
func proxy(t *testing.T, s *apitest.Server, text string, meddle func(*http.Request)) (address string) {
	t.Helper()
	target, err := url.Parse(s.URL())
	if err != nil {
		t.Fatal(err)
	}
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			panic(http.ErrAbortHandler)
		}
		if bytes.Contains(body, []byte(text)) {
			meddle(r)
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	return front.URL
}

func TestIngestSaysWhatIsInDoubtWhenTheConnectionFails(t *testing.T) {
	s := apitest.Start(t)
	flaky := proxy(t, s, "urn:li:tag:c", func(*http.Request) { panic(http.ErrAbortHandler) })
	output := pipeThrough(t, s, 9, largeRecords("a", "b", "c", "d"), "ingest", "--json", "--server", flaky, "-")
	wantMessage(t, output, "Written: 2 of 4 records", "Another 2 records went unconfirmed", `rollback --run-id "file-`, "server is running")
}

func TestIngestSaysHowFarItGotBeforeItsTokenWasRevoked(t *testing.T) {
	s := apitest.Start(t)
	revoking := proxy(t, s, "urn:li:tag:c", func(r *http.Request) { r.Header.Set("Authorization", "Bearer revoked") })
	output := pipeThrough(t, s, 8, largeRecords("a", "b", "c"), "ingest", "--json", "--run-id", "r", "--server", revoking, "-")
	wantMessage(t, output, "revoked", "Written: 2 of 3 records", `rollback --run-id "r"`, "WINNOW_TOKEN")
	wantFields(t, output, "error.report.[runId,records]", `["r",2]`)
}
