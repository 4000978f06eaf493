package gql_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql/introspection"

	"winnow/internal/fault"
	"winnow/internal/testkit/apitest"
)

func TestDepth(t *testing.T) {
	s := apitest.Start(t)
	nested := func(depth int) string {
		return `{ __type(name: "Hold") { ...F } } fragment F on __Type { ` +
			strings.Repeat("ofType { ", depth-2) + "name" + strings.Repeat(" }", depth-1)
	}
	s.Do(nested(15))
	s.Refused(fault.LimitExceeded, nested(16))
	s.Do(introspection.Query).Want("__schema.queryType.name", `"Query"`)
}

func TestCost(t *testing.T) {
	s := apitest.Start(t)
	s.Do(`{ entities(first: 1000) { totalCount pageInfo { hasNextPage endCursor } nodes {
		__typename urn type name platform env deleted deletedAt data { store prefix }
		aspects { __typename name value runId writtenAt history { __typename value runId writtenAt } } } } }`)

	const nested = `query($n: Int!) { entities(first: 1000) { nodes { referencedBy(first: $n) { nodes { source } } } } }`
	s.Do(nested, apitest.Vars{"n": 100})
	s.Refused(fault.LimitExceeded, nested, apitest.Vars{"n": 1000})
	s.Refused(fault.LimitExceeded, "{"+numbered(2400, "aVALUE: check { ok }")+"}")
}

func TestFragmentsThatDoubleAreMeasuredOnce(t *testing.T) {
	query := "{ ...F0 } fragment F40 on Query { __typename }"
	for i := range 40 {
		query += fmt.Sprintf(" fragment F%d on Query { ...F%d ... { ...F%[2]d } }", i, i+1)
	}
	s := apitest.Start(t)
	wantContains(t, s.Refused(fault.LimitExceeded, query), "cost")
	s.Refused(fault.InvalidInput, "{ ...F } fragment F on Query { ...F }")
}

func TestQueriesThatAreHardToValidate(t *testing.T) {
	s := apitest.Start(t)
	s.Do("{" + numbered(1000, `aVALUE: run(id: "VALUE") { ...F }`) + "} fragment F on Run { id status startedAt }")
	for _, query := range []string{
		"{" + numbered(2000, `a: run(id: "VALUE") { id }`) + "}",
		"{" + numbered(2000, `... { a: run(id: "VALUE") { id } }`) + "}",
		"{" + numbered(2000, "...FVALUE") + "}" + numbered(2000, "fragment FVALUE on Query { aVALUE: __typename }"),
		"query(" + numbered(6000, "$vVALUE: Int") + ") { __typename }",
		`{ __type(name: "Run") { ...F } } fragment F on __Type { ofType { ...F } }`,
	} {
		wantContains(t, s.Refused(fault.LimitExceeded, query), "too many")
	}
}

func TestParserLimits(t *testing.T) {
	s := apitest.Start(t)
	urns := func(n int) string {
		return `mutation { deleteEntity(input: {urns: [` + numbered(n, `"urn:li:tag:VALUE"`) + `]}, dryRun: true) { notFound } }`
	}
	s.Do(urns(25_000)).Want("deleteEntity.notFound.#", "25000")
	s.Refused(fault.LimitExceeded, urns(500_000))
	s.Refused(fault.LimitExceeded, strings.Repeat("{a", 3_000_000))
	s.Refused(fault.LimitExceeded, "{ run(id: "+strings.Repeat("[", 3_000_000))
	if r := ingest(s, strings.Repeat("[", 3_000_000)); r.Code() != fault.LimitExceeded {
		t.Errorf("deep variables: %s", r.Body)
	}
}

func TestErrorsStayShort(t *testing.T) {
	s := apitest.Start(t)
	for _, query := range []string{
		`{ runs(first: "` + strings.Repeat("x", 1<<20) + `") { totalCount } }`,
		"{" + numbered(2000, "unknownVALUE") + "}",
	} {
		if r := s.Try(query); r.Code() != fault.InvalidInput || len(r.Body) > 8<<10 {
			t.Errorf("code %s, %d bytes", r.Code(), len(r.Body))
		}
	}
}

func TestBadPagingNeverCommits(t *testing.T) {
	s := startWithOrders(t)
	const call = `deleteEntity(input: {urn: "` + orders + `"}, dryRun: $dry)`
	vars := apitest.Vars{"dry": true}
	vars["after"] = s.Do(`mutation($dry: Boolean!) { `+call+` { entities { pageInfo { endCursor } } } }`, vars).
		String("deleteEntity.entities.pageInfo.endCursor")

	const resume = `mutation($dry: Boolean!, $after: String) { ` + call + ` { ...F } }
		fragment F on DeleteEntityReport { entities(after: $after) { nodes } }`
	s.Do(resume, vars).Want("deleteEntity.entities.nodes", "[]")
	vars["dry"] = false
	s.Refused(fault.InvalidInput, resume, vars)
	s.Refused(fault.InvalidInput, `mutation($dry: Boolean!) { `+call+` { entities(first: 1001) { nodes } } }`, vars)
	s.Refused(fault.InvalidInput, `mutation($dry: Boolean!) { `+call+` { plan } sweep { entities(first: -1) { nodes } } }`, vars)
	wantUntouched(s)

	s.Do(`mutation($dry: Boolean!, $after: String) { `+call+` {
		rest: entities(after: $after) @include(if: $dry) { nodes } entities(after: null) { nodes } } }`, vars).
		Want("deleteEntity", `{"entities": {"nodes": ["`+orders+`"]}}`)
}
