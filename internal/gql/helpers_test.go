package gql_test

import (
	"net/http"
	"strconv"
	"strings"
	"testing"

	"winnow/internal/testkit/apitest"
)

const orders = "urn:li:dataset:(urn:li:dataPlatform:hive,shop.orders,PROD)"

// record is a proposal for an aspect that no model knows, and that is therefore stored as it is.
func record(urn, value string) string {
	return `{"entityUrn":"` + urn + `","changeType":"UPSERT","aspectName":"notes","aspect":{"json":` + value + `}}`
}

// startWithOrders starts a server that holds one entity.
func startWithOrders(t *testing.T) *apitest.Server {
	t.Helper()
	s := apitest.Start(t)
	ingest(s, record(orders, `{"n":1}`)).Want("ingest.entitiesCreated", "1")
	return s
}

func ingest(s *apitest.Server, records ...string) *apitest.Response {
	return post(s, `{"query":"mutation($r: [JSON!]!) { ingest(input: {runId: \"r\", records: $r}) { entitiesCreated } }",
		"variables":{"r":[`+strings.Join(records, ",")+`]}}`)
}

// post sends a body exactly as it is given.
func post(s *apitest.Server, body string) *apitest.Response {
	return s.Send(s.Request(http.MethodPost, "/graphql", strings.NewReader(body)))
}

// wantUntouched checks that the entity of startWithOrders is live, and that nothing has been recorded.
func wantUntouched(s *apitest.Server) {
	s.Do(`{ entities { totalCount } operations { totalCount } }`).
		Want("", `{"entities": {"totalCount": 1}, "operations": {"totalCount": 0}}`)
}

func wantContains(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q is not in %q", part, text)
	}
}

// fill puts a value in the place of the word VALUE.
func fill(template, value string) string { return strings.ReplaceAll(template, "VALUE", value) }

// numbered joins n copies of a template, each filled with its number.
func numbered(n int, template string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(fill(template, strconv.Itoa(i)) + " ")
	}
	return text.String()
}
