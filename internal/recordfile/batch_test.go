package recordfile_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"winnow/internal/fault"
	"winnow/internal/recordfile"
)

func spool(t *testing.T, contents ...string) []*recordfile.File {
	t.Helper()
	var files []*recordfile.File
	for i, content := range contents {
		f, err := recordfile.Spool(t.Context(), fmt.Sprint("f", i), strings.NewReader(content))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { f.Close() })
		files = append(files, f)
	}
	return files
}

func read(t *testing.T, contents ...string) (batches []*recordfile.Batch, err error) {
	t.Helper()
	for batch, err := range recordfile.Batches(t.Context(), spool(t, contents...)) {
		if err != nil {
			return batches, err
		}
		batches = append(batches, batch)
	}
	return batches, nil
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const a, b = `{"n": "é"}`, "{\n  \"n\": 1.50\n}"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("[" + a + ",\r\n" + b + "]\r\n")
	if err != nil {
		t.Fatal(err)
	}
	for name, files := range map[string][]string{
		"an array":             {"[" + a + "," + b + "]"},
		"lines":                {a + "\n" + b + "\n"},
		"CRLF and blank lines": {"\r\n" + a + "\r\n \r\n" + b + "\r\n\r\n"},
		"a byte order mark":    {"\ufeff[" + a + "," + b + "]"},
		"UTF-16":               {utf16},
		"joined arrays":        {"[" + a + "]\n[][" + b + "]"},
		"several files":        {a, "[]", b},
	} {
		batches, err := read(t, files...)
		if err != nil || len(batches) != 1 {
			t.Fatalf("%s: got %d batches, %v", name, len(batches), err)
		}
		if diff := cmp.Diff([][]byte{[]byte(a), []byte(b)}, batches[0].Records); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestWhatCannotBeReadIsExplained(t *testing.T) {
	for content, want := range map[string]string{
		"":                           "f0 is empty",
		" \r\n":                      "f0 is empty",
		"[\n{},\n]":                  "line 2, column 3: not valid JSON: remove the trailing comma",
		"{}\n{\"a\": 1,\n}":          "not valid JSON: remove the trailing comma",
		"{},\n{}":                    "line 1, column 3: not valid JSON: records with commas between them need [ and ]",
		"[{}\n{}]":                   "line 2, column 1: not valid JSON",
		"{}]":                        "line 1, column 3: not valid JSON",
		"[\n// tags\n{}]":            "line 2, column 1: not valid JSON: remove the comment",
		"[{},\n{\"a\": \"b":          "line 2, column 9: the file ends inside",
		"[{}":                        "it has been cut short",
		"[{},":                       "it has been cut short",
		"[{},\n [{}]]":               "line 2, column 2: a record must be a JSON object",
		"{}\n{\"é\": \"caf\xe9\"}":   "line 2, column 11: the text is not valid UTF-8",
		"\x1f\x8b\x08\x00":           "f0 is compressed with gzip",
		"PK\x03\x04\x14\x00":         "f0 is a zip archive",
		"[\x00{\x00}\x00]\x00":       "UTF-16 with a byte order mark",
		"# x\nsource:\n  type: s3\n": "f0 is a DataHub recipe",
	} {
		if _, err := read(t, content); !fault.Is(err, fault.InvalidInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func record(entity string, size int) string {
	return fmt.Sprintf(`{"entityUrn":%q,"note":"%s"}`, entity, strings.Repeat("x", size))
}

func TestARecordThatNoServerTakesIsNotReadWhole(t *testing.T) {
	if _, err := read(t, record("a", 64<<20)); !fault.Is(err, fault.LimitExceeded) {
		t.Errorf("got %v, want LIMIT_EXCEEDED", err)
	}
}

func TestBatchesEndBetweenEntities(t *testing.T) {
	const size = 2_250_000
	a, b, c, huge := record("a", size), record("b", size), record("c", size), record("c", 6*size)
	content := strings.Join([]string{a, a, a, b, b, b, b, b, b, c, huge, c}, "\n")
	batches, err := read(t, content)
	if err != nil {
		t.Fatal(err)
	}
	var counts []int
	for _, batch := range batches {
		counts = append(counts, len(batch.Records))
	}
	if want := []int{3, 5, 2, 1, 1}; !slices.Equal(counts, want) {
		t.Errorf("the batches have %v records, want %v", counts, want)
	}
	if got := batches[len(batches)-1].Progress; got != int64(len(content)) {
		t.Errorf("progress ends at %d of %d", got, len(content))
	}
}

func TestLocate(t *testing.T) {
	batches, err := read(t, "{}", "[\n  {},\n\n  {}\n]")
	if err != nil {
		t.Fatal(err)
	}
	for message, want := range map[string]string{
		"records[2] (urn:li:tag:a): it exists": "f1, line 4, record 2 (urn:li:tag:a): it exists",
		"records[3]: it exists":                "records[3]: it exists",
		"it exists":                            "it exists",
	} {
		got := batches[0].Locate(fault.New(fault.AlreadyExists, "%s", message))
		if !fault.Is(got, fault.AlreadyExists) || got.Error() != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestAnInterruptedSpoolLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	silent, w := io.Pipe()
	defer w.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := recordfile.Spool(ctx, "pipe", silent); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancellation", err)
	}
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("the folder holds %v, %v", left, err)
	}
}
