package gql_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/rs/zerolog"

	"winnow/graph"
	"winnow/internal/fault"
	"winnow/internal/gql"
	"winnow/internal/role"
	"winnow/internal/sqldb"
	"winnow/internal/testkit/apitest"
)

// There are far fewer database connections than this, and each dry run keeps one while its lists are read.
func TestManyDryRunsInOneRequest(t *testing.T) {
	s := startWithOrders(t)
	r := s.Do("mutation {" + numbered(50,
		`dVALUE: deleteEntity(input: {urn: "`+orders+`"}, dryRun: true) { entities { nodes totalCount } }`) + "}")
	r.Want("d49.entities", `{"nodes": ["`+orders+`"], "totalCount": 1}`)
}

func TestAFailedMutationStopsTheRest(t *testing.T) {
	s := startWithOrders(t)
	r := s.Try(`mutation { releaseHold(id: "1") { id } deleteEntity(input: {urn: "` + orders + `"}) { plan } }`)
	wantContains(t, string(r.Body), `"path":["releaseHold"]`)
	if r.Code() != fault.NotFound || !r.IsNull("") {
		t.Errorf("got %s", r.Body)
	}
	wantUntouched(s)
}

// An answer has one part, so deferred fields would be lost.
func TestDeferIsNotOffered(t *testing.T) {
	apitest.Start(t).Refused(fault.InvalidInput, `{ runs { ... @defer { totalCount } } }`)
}

func TestInternalDetailGoesToTheLogOnly(t *testing.T) {
	s := apitest.Start(t)
	err := s.App().Runner.DB.Write(t.Context(), sqldb.Exclusive, func(tx *sqldb.Tx) error {
		tx.Exec("DROP TABLE hold")
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if message := s.Refused(fault.Internal, `{ holds { totalCount } }`); strings.Contains(message, "hold") {
		t.Errorf("the caller was told %q", message)
	}
	if log := s.Log.String(); !strings.Contains(log, "no such table") && !strings.Contains(log, "does not exist") {
		t.Errorf("the log lacks the database's own words: %s", log)
	}
}

// serve runs a query on a handler of its own, and returns the answer and the log.
func serve(ctx context.Context, handler http.Handler, query string) (answer, log string) {
	var lines apitest.Buffer
	request := httptest.NewRequestWithContext(zerolog.New(&lines).WithContext(role.With(ctx, role.Reader)),
		http.MethodPost, "/graphql", strings.NewReader(`{"query":"`+query+`"}`))
	request.Header.Set("Content-Type", jsonType)
	recorder := httptest.NewRecorder()
	handler.ServeHTTP(recorder, request)
	return recorder.Body.String(), lines.String()
}

func TestAPanicGoesToTheLogOnly(t *testing.T) {
	answer, log := serve(t.Context(), gql.NewHandler(graph.NewSchema(nil), graph.Needs), "{ holds { totalCount } }")
	wantContains(t, answer, `"code":"INTERNAL"`)
	wantContains(t, log, "nil pointer")
	if strings.Contains(answer, "nil pointer") {
		t.Errorf("the caller was told %s", answer)
	}
}

func TestCancellationIsNoInternalError(t *testing.T) {
	handler := gql.NewHandler(graph.NewSchema(apitest.Start(t).App()), graph.Needs)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	answer, log := serve(ctx, handler, "{ holds { totalCount } }")
	wantContains(t, answer, `"code":"UNAVAILABLE"`)
	if log != "" {
		t.Errorf("logged %s", log)
	}
}

func BenchmarkPage(b *testing.B) {
	s := apitest.Start(b)
	ingest(s, strings.Fields(numbered(1000, record("urn:li:tag:VALUE", `{"n":1}`)))...)
	for name, fields := range map[string]string{"plain": "urn type name deleted", "aspects": "urn aspects { name value }"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s.In(b).Do(`{ entities(first: 1000) { nodes { ` + fields + ` } } }`)
			}
		})
	}
}
