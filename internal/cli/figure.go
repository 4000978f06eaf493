package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/tidwall/gjson"

	"winnow/internal/operation"
)

// A figure is one field of an answer: how to ask for it, and how to show it as a row or a column of a table.
type figure struct {
	label, field string
	format
}

// A format is what the fields of one GraphQL type have in common.
type format struct {
	// selection follows the field's name in a query.
	selection string
	// show gives the lines for a value, and none if there is nothing to tell.
	show func(gjson.Result) []string
}

// sampleSize is how many members of a list are shown.
const sampleSize = 10

var (
	asText       = format{"", showText}
	asWord       = format{"", showWord}
	asTime       = format{"", showTime}
	asNumber     = format{"", showNumber}
	asNames      = format{"", showNames}
	asCounts     = format{"{ name count }", showCounts}
	asSize       = format{"{ objects bytes }", showSize}
	asPolicy     = format{"{ dataDeletionMethod deleteDataAfterDays deleteMetadataAfterDays }", showPolicy}
	asTotal      = format{"(first: 0) { totalCount }", func(v gjson.Result) []string { return showNumber(v.Get("totalCount")) }}
	asURNs       = connectionOf("", gjson.Result.String)
	asReferences = connectionOf("{ source aspect relationship target }", func(v gjson.Result) string {
		return fmt.Sprintf("%s (%s)", v.Get("source"), v.Get("relationship"))
	})
)

// selection returns the part of a query that asks for the figures.
func selection(figures []figure) string {
	var b strings.Builder
	for _, f := range figures {
		fmt.Fprintf(&b, "%s%s ", f.field, f.selection)
	}
	return b.String()
}

func connectionOf(nodeSelection string, line func(gjson.Result) string) format {
	return format{
		selection: fmt.Sprintf("(first: %d) { totalCount nodes %s }", sampleSize, nodeSelection),
		show:      func(v gjson.Result) []string { return sample(v.Get("totalCount").Int(), v.Get("nodes").Array(), line) },
	}
}

// sample shows the length of a list, and its first members.
func sample(total int64, members []gjson.Result, line func(gjson.Result) string) []string {
	if total == 0 {
		return nil
	}
	members = members[:min(len(members), sampleSize)]
	lines := []string{humanize.Comma(total)}
	for _, member := range members {
		lines = append(lines, line(member))
	}
	if more := total - int64(len(members)); more > 0 {
		lines = append(lines, "… and "+humanize.Comma(more)+" more")
	}
	return lines
}

func showText(v gjson.Result) []string {
	if v.String() == "" {
		return nil
	}
	return []string{v.String()}
}

// showWord shows an enum's value, unless it says that there is none.
func showWord(v gjson.Result) []string {
	if v.Str == "" || v.Str == "NONE" {
		return nil
	}
	return []string{strings.ToLower(strings.ReplaceAll(v.Str, "_", " "))}
}

func showTime(v gjson.Result) []string {
	if v.Str == "" {
		return nil
	}
	return []string{formatTime(v.Time().Truncate(time.Second))}
}

func showNumber(v gjson.Result) []string {
	if v.Int() == 0 {
		return nil
	}
	return []string{humanize.Comma(v.Int())}
}

func showNames(v gjson.Result) []string {
	names := v.Array()
	return sample(int64(len(names)), names, gjson.Result.String)
}

// showCounts fills lines with a breakdown.
func showCounts(v gjson.Result) []string {
	const width = 80
	var lines []string
	for _, count := range v.Array() {
		item := fmt.Sprintf("%s (%s)", count.Get("name"), humanize.Comma(count.Get("count").Int()))
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(item) < width {
			lines[last] += ", " + item
		} else {
			lines = append(lines, item)
		}
	}
	return lines
}

func showSize(v gjson.Result) []string {
	objects := v.Get("objects").Int()
	if objects == 0 {
		return nil
	}
	return []string{operation.Plural(objects, "object") + ", " + humanize.IBytes(v.Get("bytes").Uint())}
}

func showPolicy(v gjson.Result) []string {
	if !v.IsObject() {
		return []string{"none: nothing expires"}
	}
	data := "erased at once"
	if days := v.Get("deleteDataAfterDays").Int(); days == forever {
		data = "kept in the recycle bin for ever"
	} else if days > 0 {
		data = "kept in the recycle bin for " + operation.Plural(days, "day")
	}
	kept := operation.Plural(v.Get("deleteMetadataAfterDays").Int(), "day")
	return []string{"deleted data is " + data, "soft-deleted entities are kept for " + kept}
}
