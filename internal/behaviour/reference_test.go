package behaviour

import (
	"fmt"
	"testing"
)

func (w *world) wantReferrers(urn string, sources ...string) {
	w.t.Helper()
	w.entity(urn, "referencedBy"+referencePage).
		Want("e.referencedBy.nodes.#.source", list(sources...)).Want("e.referencedBy.totalCount", fmt.Sprint(len(sources)))
}

func TestOnlyLiveEntitiesCountAsReferrers(t *testing.T) {
	w := start(t)
	w.ingest("first", defined(a), fedBy(b, a), fedBy(c, a), fedBy(d, a))
	w.apply(soft(b))
	w.apply(hard(c))
	w.wantReferrers(a, d)
	w.Do(hard(a).dry()).Want("r.references.nodes.#.source", list(d)).Want("r.references.totalCount", "1")
	w.apply(restore(b))
	w.wantReferrers(a, b, d)
}

func TestAReferenceIsOneSourceAspectAndTargetInACurrentValue(t *testing.T) {
	w := start(t)
	w.ingest("first", defined(pii), tagged(b, pii), put(c, "datasetProperties", `{"description": %q}`, pii),
		put(a, "editableSchemaMetadata", `{"editableSchemaFieldInfo": [
			{"fieldPath": "id", "globalTags": %s}, {"fieldPath": "name", "globalTags": %[1]s}]}`, tagsJSON(pii)))
	w.ingest("second", tagged(b, gold))
	w.wantReferrers(pii, a)
}

func TestAHardDeleteLeavesReferencesUnlessAsked(t *testing.T) {
	w := start(t)
	w.ingest("first", defined(pii), defined(gold), tagged(a, pii, gold))
	w.apply(hard(pii)).Want("r.references.totalCount", "1").Want("r.referencesRemoved", "0")
	w.wantTags(a, pii, gold)
	w.apply(deletion("urn: %q, mode: HARD, removeReferences: true", gold)).Want("r.referencesRemoved", "1")
	w.wantTags(a, pii)
	w.apply(unlink(pii)).Want("r.references.nodes.#.source", list(a))
	w.wantTags(a)
}

func TestWhatTheRemovalOfAReferenceTakesOut(t *testing.T) {
	const parent, domain = "urn:li:container:sales", "urn:li:domain:sales"
	w := start(t)
	for name, test := range map[string]struct {
		target     string
		source     record
		path, want string
	}{
		"an element": {b, fedBy(a, b, c), "e.a.value.upstreams.#.dataset", list(c)},
		"a URN in an array": {
			domain + "1", put(a, "domains", `{"domains": [%q, %q]}`, domain+"1", domain+"2"), "e.a.value.domains", list(domain + "2"),
		},
		"an optional field": {
			domain, put(domain+".retail", "domainProperties", `{"name": "retail", "parentDomain": %q}`, domain), "e.a.value", `{"name": "retail"}`,
		},
		"the aspect": {parent, inside(a, parent), "e.a", "null"},
	} {
		w.run(name, func(w *world) {
			w.ingest("first", test.source)
			w.apply(unlink(test.target)).Want("r.references.totalCount", "1")
			w.aspect(fmt.Sprint(test.source["entityUrn"]), fmt.Sprint(test.source["aspectName"])).Want(test.path, test.want)
		})
	}
}

func TestARemovedReferenceNeverComesBack(t *testing.T) {
	w := start(t)
	w.create(a, b, c, d, pii)
	w.ingest("first", tagged(a, pii, gold), tagged(b, pii), tagged(c, gold), addTag(c, pii), tagged(d, pii))
	w.ingest("second", tagged(a, gold), tagged(b, gold, pii), tagged(c))
	w.apply(soft(d))
	w.apply(unlink(pii)).Want("r.references.nodes.#.source", list(b, d))
	w.apply(rollback("second"))
	w.apply(restore(d))
	w.wantTags(a, gold)
	w.wantTags(b)
	w.wantTags(c, gold)
	w.wantTags(d)
	w.wantReferrers(pii)
}

func TestRemovingAReferenceIsNotAnEdit(t *testing.T) {
	w := start(t)
	w.ingest("first", defined(a), tagged(a, pii, gold))
	w.apply(unlink(pii))
	w.aspect(a, "globalTags").Want("e.a.history.#.runId", `["first"]`)
	w.wantList(w.Do(soft(a).dry()), "editedEntities")
	w.wantList(w.apply(rollback("first")), "deletedEntities", a)
}
