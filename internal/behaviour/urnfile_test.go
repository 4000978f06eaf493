package behaviour

import (
	"slices"
	"strings"
	"testing"

	"winnow/internal/fault"
)

func TestURNFileHoldsTheWholeList(t *testing.T) {
	w := start(t)
	urns := tables("t", 2500)
	w.ingest("first", each(urns, defined)...)
	want := strings.Join(slices.Sorted(slices.Values(urns)), "\n") + "\n"

	preview := w.Do(`mutation { report: deleteEntity(input: {filter: {platform: "hive"}}, dryRun: true) {
		entities(first: 1) { urnFile } editedEntities { urnFile } } }`)
	w.equal("the dry run's list", preview.String("report.entities.urnFile"), want)
	w.equal("an empty list", preview.String("report.editedEntities.urnFile"), "")
	w.equal("the run's list", w.Do(`{ run(id: "first") { entities { urnFile } } }`).String("run.entities.urnFile"), want)
	w.Refused(fault.LimitExceeded, `{ runs { nodes { entities { urnFile } } } }`)
}
