package server_test

import (
	"net/http"
	"testing"

	"winnow/internal/entity"
	"winnow/internal/fault"
	"winnow/internal/operation"
	"winnow/internal/role"
	"winnow/internal/testkit/apitest"
)

const ingestTag = `mutation { ingest(input: {runId: "r", records: [
	{entityUrn: "urn:li:tag:a", changeType: "UPSERT", aspectName: "tagProperties", aspect: {json: {name: "a"}}}]}) { records } }`

func TestAWriterDestroysNothing(t *testing.T) {
	s := apitest.Start(t)
	w := newCaller(s, "connector", writer)
	w.try(ingestTag).Want("ingest.records", "1")

	const hard = `deleteEntity(input: {urn: "urn:li:tag:a", mode: HARD}, options: {force: true}) { plan }`
	const soft = `deleteEntity(input: {urn: "urn:li:tag:a"}) { plan }`
	for _, query := range []string{
		`mutation { ` + hard + ` }`,
		`mutation { first: ` + soft + ` second: ` + hard + ` }`,
		`mutation { ...f } fragment f on Mutation { ... { viewer: ` + hard + ` } }`,
		`mutation { deleteEntity(input: {urns: ["urn:li:tag:absent"], mode: HARD}) { plan } }`,
		`mutation { deleteEntity(input: {urn: "urn:li:tag:a", deleteData: true}) { plan } }`,
		`mutation($mode: DeleteMode = HARD) { deleteEntity(input: {urn: "urn:li:tag:a", mode: $mode}) { plan } }`,
		`mutation($in: DeleteEntityInput = {urn: "urn:li:tag:a", mode: HARD}) { deleteEntity(input: $in) { plan } }`,
		`mutation($given: DeleteEntityInput!) { deleteEntity(input: $given) { plan } }`,
		`mutation($absent: Boolean) { sweep(dryRun: $absent) { plan } }`,
		`mutation { createCatalog(input: {id: "map", layers: [], numberOfVersionsToKeep: 1}) { id } }`,
	} {
		r := w.post("/graphql", query, apitest.Vars{"given": apitest.Vars{"urn": "urn:li:tag:a", "mode": "HARD"}})
		wantRefusal(t, r, http.StatusForbidden, fault.Forbidden)
	}
	s.Do(`{ entities { totalCount } catalogs { totalCount } operations { nodes { kind } } }`).
		Want("", `{"entities": {"totalCount": 1}, "catalogs": {"totalCount": 0}, "operations": {"nodes": [{"kind": "createToken"}]}}`)

	w.try(`mutation { deleteEntity(input: {urn: "urn:li:tag:a"}) { operation { actor } } }`).
		Want("deleteEntity.operation.actor", `"connector"`)
	w.try(`mutation { restoreEntity(input: {urn: "urn:li:tag:a"}) { entities { totalCount } } }`).
		Want("restoreEntity.entities.totalCount", "1")
}

func TestAnIrreversiblePlanNeedsAnOperatorWhateverItsRoute(t *testing.T) {
	s := apitest.Start(t)
	s.Do(ingestTag)
	erase := func(r role.Role) error {
		in := entity.DeleteInput{Selector: entity.Selector{URNs: []string{"urn:li:tag:a"}}, Mode: entity.Hard}
		_, err := s.App().Lifecycle.Delete(role.With(t.Context(), r), in, operation.Options{Force: true, IdempotencyKey: new("key")})
		return err
	}
	if err := erase(writer); !fault.Is(err, fault.Forbidden) {
		t.Errorf("a writer's call: %v", err)
	}
	s.Do(`{ entities { totalCount } }`).Want("entities.totalCount", "1")
	if err := erase(operator); err != nil {
		t.Fatal(err)
	}
	if err := erase(writer); !fault.Is(err, fault.Forbidden) {
		t.Errorf("a writer's repeat of an operator's call: %v", err)
	}
}
