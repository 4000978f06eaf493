package cli

import (
	"encoding/csv"
	"fmt"
	"io"
	"strings"

	"winnow/internal/fault"
	"winnow/internal/textfile"
	"winnow/internal/urn"
)

// csvHeader heads the one column of a CSV file of URNs.
const csvHeader = "urn"

// readURNFile reads a file, or standard input for "-".
func (s *session) readURNFile(path string) ([]string, error) {
	file, err := s.open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if path == "-" {
		path = "standard input"
	}
	text, err := io.ReadAll(textfile.NewReader(file))
	if err != nil {
		return nil, fault.Invalid("read %s: %v", path, err)
	}
	urns, err := parseURNs(string(text))
	return urns, fault.At(err, "%s", path)
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// parseURNs reads one URN a line. It is not a CSV reader, since most URNs hold commas and few people quote them.
func parseURNs(text string) ([]string, error) {
	var urns []string
	for i, line := range strings.Split(lineEnds.Replace(text), "\n") {
		line = unquote(strings.TrimSpace(line))
		if line == "" || len(urns) == 0 && strings.EqualFold(line, csvHeader) {
			continue
		}
		if _, err := urn.Parse(line); err != nil {
			return nil, fault.Invalid("line %d: %v\nA URN file has one URN a line, and no other columns.", i+1, err)
		}
		urns = append(urns, line)
	}
	if len(urns) == 0 {
		return nil, fault.Invalid("it holds no URNs")
	}
	return urns, nil
}

// unquote takes off a pair of quotes. Inside double ones, a doubled quote stands for one, as in CSV.
func unquote(line string) string {
	if len(line) < 2 || line[0] != line[len(line)-1] {
		return line
	}
	inner := strings.TrimSpace(line[1 : len(line)-1])
	switch {
	case line[0] == '\'':
		return inner
	case line[0] == '"' && !strings.Contains(strings.ReplaceAll(inner, `""`, ""), `"`):
		return strings.ReplaceAll(inner, `""`, `"`)
	}
	return line
}

// writeURNsAsCSV converts a URN file. Each cell begins with "urn:", so a spreadsheet takes none for a formula.
func writeURNsAsCSV(w io.Writer, urnFile string) error {
	rows := [][]string{{csvHeader}}
	for line := range strings.Lines(urnFile) {
		if !urn.HasPrefix(line) {
			return fmt.Errorf("the server listed %q, which is not a URN", fault.Clip(line))
		}
		rows = append(rows, []string{strings.TrimSuffix(line, "\n")})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
