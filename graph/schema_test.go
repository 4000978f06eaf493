package graph_test

import (
	"strings"
	"testing"

	"winnow/graph"
	"winnow/internal/fault"
	"winnow/internal/testkit/apitest"
)

// The playground shows the descriptions, and is the API's reference.
func TestEverythingIsDescribed(t *testing.T) {
	check := func(description string, path ...string) {
		if strings.TrimSpace(description) == "" {
			t.Errorf("%s has no description", strings.Join(path, "."))
		}
	}
	for name, definition := range graph.NewSchema(nil).Schema().Types {
		if definition.BuiltIn {
			continue
		}
		check(definition.Description, name)
		for _, value := range definition.EnumValues {
			check(value.Description, name, value.Name)
		}
		for _, field := range definition.Fields {
			if strings.HasPrefix(field.Name, "__") {
				continue
			}
			check(field.Description, name, field.Name)
			for _, argument := range field.Arguments {
				check(argument.Description, name, field.Name, argument.Name)
			}
		}
	}
}

func TestEveryOperationCanBeReadBackFromTheLog(t *testing.T) {
	s := apitest.Start(t)
	s.Do(`mutation {
		ingest(input: {runId: "r", records: [
			{entityUrn: "urn:li:tag:a", changeType: "UPSERT", aspectName: "tagProperties", aspect: {json: {name: "a"}}}
			{entityUrn: "urn:li:tag:b", changeType: "UPSERT", aspectName: "tagProperties", aspect: {json: {name: "b"}}}
		]}) { records }
		deleteEntity(input: {urn: "urn:li:tag:b"}) { plan }
		createCatalog(input: {id: "map", layers: [{id: "roads"}]}) { id }
		publish(input: {catalog: "map", changes: [{layer: "roads", partition: "a", data: "aGk="}]}) { id }
	}`)
	item := s.Do(`{ recycleBin { nodes { id } } }`).String("recycleBin.nodes.0.id")

	called := map[string]bool{}
	for _, call := range []string{
		`purge(items: ["` + item + `"]`,
		`deleteEntity(input: {urn: "urn:li:tag:a"}`,
		`restoreEntity(input: {urn: "urn:li:tag:a"}`,
		`deleteReferences(urn: "urn:li:tag:a"`,
		`rollbackRun(input: {runId: "r"}`,
		`setMinimumVersion(input: {catalog: "map", version: 1}`,
		`setAutomaticVersionDeletion(input: {catalog: "map", numberOfVersionsToKeep: 1}`,
		`setLifecyclePolicy(input: {dataDeletionMethod: DELETE_DIRECTLY, deleteMetadataAfterDays: 1}`,
		`clearLifecyclePolicy(store: "default"`,
		`sweep(asOf: null`,
	} {
		name, _, _ := strings.Cut(call, "(")
		called[name] = true
		const fields = `__typename plan summary`
		preview := s.Do(`mutation { r: `+call+`, dryRun: true) { `+fields+` operation { id } } }`).Want("r.operation", "null")
		applied := s.Do(`mutation($plan: ID) { r: `+call+`, options: {plan: $plan}) { operation { kind report { `+fields+` } } } }`,
			apitest.Vars{"plan": preview.String("r.plan")})
		applied.Want("r.operation.kind", `"`+name+`"`).Want("r.operation.report", preview.Get("r.{__typename,plan,summary}").Raw)
	}
	for _, field := range graph.NewSchema(nil).Schema().Mutation.Fields {
		if field.Arguments.ForName("dryRun") != nil && !called[field.Name] {
			t.Errorf("%s is missing from this test", field.Name)
		}
	}

	s.Do(`mutation { placeHold(input: {catalog: "map", version: 1, reason: "audit"}) { id } }`).Want("placeHold.id", `"1"`)
	s.Do(`{ operations(first: 1) { nodes { kind report { plan } } } }`).Want("operations.nodes", `[{"kind": "placeHold", "report": null}]`)
	s.Check()
}

func TestABlankRunIDIsRefused(t *testing.T) {
	s := apitest.Start(t)
	for _, id := range []string{"", " "} {
		s.Refused(fault.InvalidInput, `mutation($id: ID) { ingest(input: {runId: $id, records: []}) { records } }`, apitest.Vars{"id": id})
	}
}
