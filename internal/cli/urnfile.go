package cli

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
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

var (
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	// headerPattern captures the empty cells that a spreadsheet may have put after the header, and any other columns.
	headerPattern = regexp.MustCompile(`(?i)^"?` + csvHeader + `"?(?:([,;]*)|[,;\t](.+))$`)
)

// parseURNs reads one URN a line. It is not a CSV reader, since most URNs hold commas and few people quote them.
func parseURNs(text string) ([]string, error) {
	var urns []string
	var emptyCells string
	for i, line := range strings.Split(lineEnds.Replace(text), "\n") {
		line = strings.TrimSpace(line)
		if header := headerPattern.FindStringSubmatch(line); header != nil {
			if header[2] != "" {
				// Such a column may well say "keep", and passing over it would delete that row too.
				return nil, fault.Invalid("line %d: there are other columns (%s); leave only the column urn, and only the rows to act on",
					i+1, fault.Clip(header[2]))
			}
			emptyCells = header[1]
			continue
		}
		if line = unquote(strings.TrimSuffix(line, emptyCells)); line == "" {
			continue
		}
		if _, err := urn.Parse(line); err != nil {
			return nil, fault.Invalid("line %d: %v", i+1, err)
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
