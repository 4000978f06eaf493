package gql_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tidwall/gjson"

	"winnow/internal/fault"
	"winnow/internal/gql"
	"winnow/internal/testkit/apitest"
)

const (
	jsonType     = "application/json"
	responseType = "application/graphql-response+json"
)

func TestMediaTypes(t *testing.T) {
	s := apitest.Start(t)
	for accept, want := range map[string]string{
		"":                                    jsonType,
		"*/*":                                 jsonType,
		jsonType:                              jsonType,
		responseType:                          responseType,
		jsonType + ", " + responseType:        responseType,
		responseType + ";q=0.5, " + jsonType:  jsonType,
		responseType + "; charset=utf-8, */*": responseType,
	} {
		send := func(query string) *apitest.Response {
			request := s.Request(http.MethodPost, "/graphql", strings.NewReader(`{"query":"`+query+`"}`))
			request.Header.Set("Accept", accept)
			return s.Send(request)
		}
		if got := send("{ __typename }").Header.Get("Content-Type"); got != want+"; charset=utf-8" {
			t.Errorf("Accept %q gave %s", accept, got)
		}
		status := map[string]int{jsonType: http.StatusOK, responseType: http.StatusBadRequest}[want]
		for _, query := range []string{"", "{", "{ nonsense }", "query($id: ID!) { run(id: $id) { id } }"} {
			r := send(query)
			if r.Status != status || r.Code() != fault.InvalidInput || gjson.GetBytes(r.Body, "data").Exists() {
				t.Errorf("Accept %q, query %q: status %d, %s", accept, query, r.Status, r.Body)
			}
		}
	}
}

func TestOnlyJSONIsAccepted(t *testing.T) {
	s := apitest.Start(t)
	for _, contentType := range []string{"", "text/plain", "application/x-www-form-urlencoded", jsonType + "; charset=utf-16"} {
		request := s.Request(http.MethodPost, "/graphql", strings.NewReader(`{"query":"{ __typename }"}`))
		request.Header.Set("Content-Type", contentType)
		if r := s.Send(request); r.Status != http.StatusUnsupportedMediaType || r.Code() != fault.InvalidInput {
			t.Errorf("%q: status %d, %s", contentType, r.Status, r.Body)
		}
	}
}

func TestMalformedBodiesAreNotEchoed(t *testing.T) {
	s := apitest.Start(t)
	const query = `"query":"{ __typename }"`
	for _, body := range []string{
		``, `SECRET`, `null`, `[{` + query + `}]`, `{}`, `{"query":null}`, `{"query":["SECRET"]}`,
		`{` + query, `{` + query + `,}`, `{` + query + `} SECRET`, `{` + query + `,` + query + `}`,
		`{` + query + `,"variables":"SECRET"}`, `{` + query + `,"variables":{"SECRET":SECRET}}`,
		`{` + query + `,"extensions":[]}`, `{` + query + `,"operationName":1}`, "{\"query\":\"SECRET\xff\"}",
	} {
		r := post(s, body)
		if r.Status != http.StatusBadRequest || r.Code() != fault.InvalidInput || strings.Contains(string(r.Body), "SECRET") {
			t.Errorf("%s: status %d, %s", body, r.Status, r.Body)
		}
	}
}

func TestMembersMayComeInAnyOrder(t *testing.T) {
	s := apitest.Start(t)
	const (
		one  = `"query":"query A($n: String!) { __type(name: $n) { name } }"`
		two  = `"query":"query B($n: ID!) { run(id: $n) { id } } query A($n: String!) { __type(name: $n) { name } }"`
		vars = `"variables":{"unused":[1],"n":"Hold"}`
		name = `"operationName":"A"`
	)
	for _, members := range [][]string{
		{one, vars}, {vars, one}, {two, vars, name}, {name, vars, two},
		{one, `"operationName":null`, `"extensions":{"a":1}`, `"other":1`, vars},
	} {
		post(s, "{"+strings.Join(members, ",")+"}").Want("__type.name", `"Hold"`)
	}
	wantContains(t, post(s, "{"+two+"}").Message(), "operationName")
	wantContains(t, post(s, "{"+one+`,"operationName":"C"}`).Message(), `no operation named "C"`)
}

func TestBodyLimit(t *testing.T) {
	s := apitest.Start(t)
	const query = `{"query":"{ __typename }"}`
	full := query + strings.Repeat(" ", gql.MaxBody-len(query))
	post(s, full).Want("__typename", `"Query"`)

	announced := s.Request(http.MethodPost, "/graphql", io.NopCloser(iotest.ErrReader(io.ErrNoProgress)))
	announced.ContentLength = gql.MaxBody + 1
	announced.Header.Set("Expect", "100-continue")
	chunked := s.Request(http.MethodPost, "/graphql", io.MultiReader(strings.NewReader(full), strings.NewReader(" ")))
	for name, request := range map[string]*http.Request{"never read": announced, "chunked": chunked} {
		if r := s.Send(request); r.Status != http.StatusRequestEntityTooLarge || r.Code() != fault.LimitExceeded {
			t.Errorf("%s: status %d, %s", name, r.Status, r.Body)
		}
	}
}
