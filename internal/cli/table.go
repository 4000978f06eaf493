package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/tidwall/gjson"
)

// table lines up cells, and keeps their text from acting on the terminal or on the layout.
type table struct{ *tabwriter.Writer }

func newTable(w io.Writer) table { return table{tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)} }

func (t table) row(cells ...string) {
	for i, cell := range cells {
		cells[i] = printable(cell)
	}
	fmt.Fprintln(t, strings.Join(cells, "\t"))
}

// writeRows shows one value, with a row for each figure that has something to tell.
func writeRows(w io.Writer, indent string, figures []figure, value gjson.Result) error {
	t := newTable(w)
	for _, f := range figures {
		label := indent + f.label
		for _, line := range f.show(value.Get(f.field)) {
			t.row(label, line)
			label = ""
		}
	}
	return t.Flush()
}

// writeColumns shows several values, with a column for each figure.
func writeColumns(w io.Writer, figures []figure, values []gjson.Result) error {
	t, cells := newTable(w), make([]string, len(figures))
	for i, f := range figures {
		cells[i] = strings.ToUpper(f.label)
	}
	t.row(cells...)
	for _, value := range values {
		for i, f := range figures {
			cells[i] = cmp.Or(strings.Join(f.show(value.Get(f.field)), "; "), "-")
		}
		t.row(cells...)
	}
	return t.Flush()
}
