package behaviour

import (
	"slices"
	"strings"
	"testing"

	"winnow/internal/fault"
	"winnow/internal/testkit/apitest"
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

func TestTSVFileHoldsEveryReference(t *testing.T) {
	w := start(t)
	source, readers := table("source"), tables("t", 1200)
	w.create(source)
	w.ingest("lineage", each(readers, func(urn string) record { return fedBy(urn, source) })...)
	var want strings.Builder
	for _, urn := range slices.Sorted(slices.Values(readers)) {
		want.WriteString(urn + "\tupstreamLineage\tDownstreamOf\t" + source + "\n")
	}
	preview := w.Do(`mutation($urn: String) { deleteEntity(input: {urn: $urn}, dryRun: true) { references { tsvFile } } }`,
		apitest.Vars{"urn": source})
	w.equal("the references", preview.String("deleteEntity.references.tsvFile"), want.String())
}
