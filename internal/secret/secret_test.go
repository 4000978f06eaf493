package secret_test

import (
	"io"
	"strings"
	"testing"

	"winnow/internal/secret"
)

func TestFilter(t *testing.T) {
	for line, want := range map[string]string{
		`{"error":"bad ` + secret.NewToken() + `"}`:            `{"error":"bad winnow_…"}`,
		"open blobs/00/17-" + strings.Repeat("a2", 13) + ": x": "open blobs/00/17-…: x",
		"postgres://ada:p@ss:w@db.example/winnow":              "postgres://ada:…@db.example/winnow",
		`{"url":"http://host:80","actor":"ada@example"}`:       `{"url":"http://host:80","actor":"ada@example"}`,
	} {
		var log strings.Builder
		if n, err := io.WriteString(secret.Filter(&log), line); n != len(line) || err != nil || log.String() != want {
			t.Errorf("%s became %s (%d bytes, %v)", line, &log, n, err)
		}
	}
}
