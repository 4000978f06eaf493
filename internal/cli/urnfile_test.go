package cli

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const chart, tag = "urn:li:chart:(looker,a)", "urn:li:tag:café"

func readURNs(text string) ([]string, error) {
	return (&session{stdin: strings.NewReader(text)}).readURNFile("-")
}

func TestURNFilesAsPeopleSaveThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(chart + "\r\n" + tag + "\r\n")
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"clean":           chart + "\n" + tag + "\n",
		"byte order mark": "\ufeff" + chart + "\r\n" + tag,
		"UTF-16":          utf16,
		"spaces":          "\n  " + chart + "\t\r\r" + tag + "\u00a0\n\n",
		"quotes":          `"` + chart + `"` + "\n'" + tag + "'",
		"CSV":             "urn\n\"" + chart + "\"\n" + tag,
		"empty cells":     "URN;;\n" + chart + ";;\n;;\n" + tag + ";;",
	} {
		if got, err := readURNs(text); err != nil || !slices.Equal(got, []string{chart, tag}) {
			t.Errorf("%s gives %q, %v", name, got, err)
		}
	}
}

func TestBadURNFilesAreExplained(t *testing.T) {
	for text, want := range map[string]string{
		"":                         "no URNs",
		"urn\n\n":                  "no URNs",
		tag + "\r\n\r\nnonsense":   "line 3",
		"urn,keep\n" + tag + ",no": "other columns (keep)",
		"urn:li:tag:caf\xe9":       "UTF-8",
	} {
		if got, err := readURNs(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %q, %v; want an error with %q", text, got, err, want)
		}
	}
}

func TestOurCSVReadsBack(t *testing.T) {
	urns := []string{chart, `urn:li:tag:say "hi"`}
	var file strings.Builder
	if err := writeURNsAsCSV(&file, strings.Join(urns, "\n")+"\n"); err != nil {
		t.Fatal(err)
	}
	if got, err := readURNs(file.String()); err != nil || !slices.Equal(got, urns) {
		t.Errorf("%q gives %q, %v", &file, got, err)
	}
}
