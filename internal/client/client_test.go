package client_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"testing"

	"winnow/internal/client"
	"winnow/internal/demo"
	"winnow/internal/fault"
	"winnow/internal/testkit/apitest"
)

func newClient(t *testing.T, address, token string) *client.Client {
	t.Helper()
	base, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return client.New(base, token)
}

func TestPagesReadsEveryPage(t *testing.T) {
	s := apitest.Start(t)
	if err := demo.Load(t.Context(), s.App(), s.StoreDir("default")); err != nil {
		t.Fatal(err)
	}
	const query = `query($id: ID!, $first: Int!, $after: String) {
		run(id: $id) { entities(first: $first, after: $after) { nodes pageInfo { hasNextPage endCursor } } } }`
	read := func(id string) (urns []string, err error) {
		for nodes, err := range client.Pages[string](t.Context(), newClient(t, s.URL(), s.Token()), query, client.Vars{"id": id}, "run.entities", 4) {
			if err != nil {
				return nil, err
			}
			urns = append(urns, nodes...)
		}
		return urns, nil
	}
	want := s.Do(`{ run(id: "nightly") { entities { nodes } } }`).Strings("run.entities.nodes")
	if got, err := read("nightly"); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	if _, err := read("nonsense"); !fault.Is(err, fault.NotFound) {
		t.Errorf("an unknown run gives %v", err)
	}
}

func TestFitHalvesDownToOne(t *testing.T) {
	for limit, want := range map[int]int{200: 200, 60: 50, 0: 1} {
		size := 200
		_, err := client.Fit(&size, func() (any, error) {
			if size > limit {
				return nil, fault.New(fault.LimitExceeded, "too much")
			}
			return size, nil
		})
		if size != want || (err != nil) != (limit == 0) {
			t.Errorf("a limit of %d gives %d, %v", limit, size, err)
		}
	}
}

func TestErrorsHaveCodes(t *testing.T) {
	s := apitest.Start(t)
	redirecting := httptest.NewServer(http.RedirectHandler(s.URL()+"/graphql", http.StatusTemporaryRedirect))
	defer redirecting.Close()
	hangingUp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer hangingUp.Close()
	for _, c := range []struct {
		name, address, token string
		want                 fault.Code
	}{
		{"a refusal", s.URL() + "/", s.Token(), fault.NotFound},
		{"a wrong token", s.URL(), "wrong", fault.Unauthenticated},
		{"a redirect", redirecting.URL, s.Token(), fault.Unavailable},
		{"no answer", hangingUp.URL, s.Token(), fault.Unavailable},
	} {
		err := newClient(t, c.address, c.token).Do(t.Context(), `mutation { releaseHold(id: "7") { id } }`, nil, nil)
		if !fault.Is(err, c.want) {
			t.Errorf("%s gives %v, want %s", c.name, err, c.want)
		}
	}
}
