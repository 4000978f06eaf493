package limit_test

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"winnow/internal/fault"
	"winnow/internal/testkit/process"
)

func TestMain(m *testing.M) { process.Main(m) }

const (
	memoryCap = 512 * mebibyte

	ingestion = `{"query":"mutation($r: [JSON!]!) { ingest(input: {records: $r}) { records } }","variables":{"r":[%s]}}`
	deletion  = `{"query":"mutation($u: [String!]) { deleteEntity(input: {urns: $u}, dryRun: true) { plan } }","variables":{"u":[%s]}}`
)

// record is a proposal for an aspect that is stored as it is. Its number is left as a #.
func record(value string) string {
	return `{"entityUrn":"urn:li:tag:#","changeType":"UPSERT","aspectName":"notes","aspect":{"json":` + value + `}}`
}

func text(size int) string { return `{"text":"` + strings.Repeat("x", size) + `"}` }

// body fills a frame's %s with numbered copies of an item, up to about the given size.
func body(frame, item string, size int) []byte {
	var items []byte
	for i := 0; len(items) < size; i++ {
		items = append(append(items, ','), strings.Replace(item, "#", strconv.Itoa(i), 1)...)
	}
	return fmt.Appendf(nil, frame, items[1:])
}

// post returns the answer's first error code, and its message.
func post(t *testing.T, s *process.Server, path string, body io.Reader) (fault.Code, string) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, s.URL()+path, body)
	if err != nil {
		return fault.Internal, err.Error()
	}
	request.Header.Set("Authorization", "Bearer "+process.Token)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Expect", "100-continue")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return fault.Internal, err.Error()
	}
	defer response.Body.Close()
	// Errors come first, so the start of an answer is enough.
	var start strings.Builder
	_, _ = io.CopyN(&start, response.Body, 8<<10)
	if _, err := io.Copy(io.Discard, response.Body); err != nil {
		return fault.Internal, err.Error()
	}
	first := gjson.Get(start.String(), "errors.0")
	return fault.Code(first.Get("extensions.code").Str), first.Get("message").Str
}

func peakMemory(t *testing.T, s *process.Server) int {
	t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.PID()))
	if err != nil {
		t.Fatal(err)
	}
	kibibytes, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
	if err != nil {
		t.Fatal(err)
	}
	return kibibytes << 10
}

func TestMemoryStaysBounded(t *testing.T) {
	if testing.Short() || raceDetector() {
		t.Skip("it sends gigabytes, and the race detector multiplies memory")
	}
	const large, refused = 60 * mebibyte, fault.LimitExceeded
	const page = `{"query":"{ entities(first: %d) { nodes { aspects { %%s } } } }"}`
	snapshot := `{"proposedSnapshot":{"a.TagSnapshot":{"urn":"urn:li:tag:#","aspects":[` + strings.Repeat(`{"a.Notes":{}},`, 99) + `{"a.Notes":{}}]}}}`
	for name, c := range map[string]struct {
		path, frame, item string
		size, clients     int
		// stored is how many bytes of large aspects are there first.
		stored int
		want   fault.Code
	}{
		"many ingestions":      {frame: ingestion, item: record(text(8 << 10)), size: large, clients: 16},
		"many DataHub batches": {path: "/aspects?action=ingestProposalBatch", frame: `{"proposals":[%s]}`, item: record(text(8 << 10)), size: large, clients: 4},
		"the most records":     {frame: ingestion, item: record(text(480)), size: 54 * mebibyte},
		"tiny records":         {frame: ingestion, item: record("{}"), size: large, want: refused},
		"tiny aspects":         {frame: ingestion, item: snapshot, size: large, want: refused},
		"one wide snapshot":    {frame: fmt.Sprintf(ingestion, `{"proposedSnapshot":{"a.TagSnapshot":{"urn":"urn:li:tag:a","aspects":[%s]}}}`), item: `{"a.Notes":{}}`, size: large, want: refused},
		"one wide value":       {frame: fmt.Sprintf(ingestion, record("{%s}")), item: `"#":0`, size: large, want: refused},
		"tiny values":          {frame: ingestion, item: record(`{"a":[0` + strings.Repeat(",0", 7*mebibyte) + `]}`), size: 50 * mebibyte},
		"the most URNs":        {frame: deletion, item: `"urn:li:tag:` + strings.Repeat("x", 44) + `#"`, size: large},
		"tiny URNs":            {frame: deletion, item: `"urn:li:tag:#"`, size: large, want: refused},
		"tiny DataHub items":   {path: "/aspects?action=ingestProposalBatch", frame: `{"proposals":[%s]}`, item: "0", size: large, want: refused},
		"a body too large":     {frame: ingestion, item: record(text(mebibyte)), size: 65 * mebibyte, clients: 16, want: refused},
		"an aspect too large":  {frame: ingestion, item: record(text(large)), size: 1, want: refused},
		"a URN too long":       {frame: deletion, item: `"urn:li:tag:` + strings.Repeat("x", large) + `"`, size: 1, want: refused},
		"a value too deep":     {frame: ingestion, item: record(strings.Repeat(`{"a":`, 101) + "0" + strings.Repeat("}", 101)), size: 1, want: refused},
		"a query too long":     {frame: `{"query":"{ %s }"}`, item: "a#", size: large, want: refused},
		"many large pages":     {frame: fmt.Sprintf(page, 7), item: "value", size: 1, clients: 16, stored: 50 * mebibyte},
		"a page too large":     {frame: fmt.Sprintf(page, 100), item: "value", size: 1, clients: 16, stored: 100 * mebibyte, want: refused},
		"a value many times":   {frame: fmt.Sprintf(page, 1), item: "a#: value", size: 4 << 10, stored: 1, want: refused},
	} {
		t.Run(name, func(t *testing.T) {
			s := process.Start(t, "--data-dir", t.TempDir())
			for i, left := 0, c.stored; left > 0; i, left = i+1, left-8*mebibyte {
				item := strings.Replace(record(text(8*mebibyte)), "#", strconv.Itoa(i), 1)
				if code, message := post(t, s, "/graphql", strings.NewReader(fmt.Sprintf(ingestion, item))); code != "" {
					t.Fatal(message)
				}
			}
			sent := body(c.frame, c.item, c.size)
			var clients sync.WaitGroup
			for range max(c.clients, 1) {
				clients.Go(func() {
					if code, message := post(t, s, cmp.Or(c.path, "/graphql"), bytes.NewReader(sent)); code != c.want {
						t.Errorf("got %q, want %q: %s", code, c.want, fault.Clip(message))
					}
				})
			}
			clients.Wait()
			peak := peakMemory(t, s)
			if t.Logf("the server's peak was %d MiB", peak/mebibyte); peak > memoryCap {
				t.Errorf("that is more than %d MiB", memoryCap/mebibyte)
			}
		})
	}
}

func raceDetector() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
