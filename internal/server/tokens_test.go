package server_test

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"winnow/internal/fault"
	"winnow/internal/server"
	"winnow/internal/testkit/apitest"
)

const (
	createToken = `mutation($name: String!) { createToken(name: $name, role: READER) { secret } }`
	revokeToken = `mutation($name: String!) { revokeToken(name: $name) { revokedAt } }`
	viewer      = `{ viewer { name role } }`
)

func TestATokensLife(t *testing.T) {
	s := apitest.Start(t)
	s.Do(viewer).Want("viewer", `{"name": "admin", "role": "ADMIN"}`)
	ada, name := newCaller(s, "ada", operator), apitest.Vars{"name": "ada"}
	newCaller(s, "bob", reader)
	s.Restart()
	ada.try(viewer).Want("viewer", `{"name": "ada", "role": "OPERATOR"}`)

	revoked := s.Do(revokeToken, name).Get("revokeToken.revokedAt").Raw
	wantRefusal(t, ada.try(viewer), http.StatusUnauthorized, fault.Unauthenticated)
	s.Do(revokeToken, name).Want("revokeToken.revokedAt", revoked)
	s.Refused(fault.AlreadyExists, createToken, name)
	s.Refused(fault.NotFound, revokeToken, apitest.Vars{"name": "eve"})

	first := s.Do(`{ tokens(first: 1) { totalCount nodes { name role createdBy revokedAt } pageInfo { endCursor } } }`).
		Want("tokens.totalCount", "2").
		Want("tokens.nodes", `[{"name": "ada", "role": "OPERATOR", "createdBy": "admin", "revokedAt": `+revoked+`}]`)
	s.Do(`query($after: String) { tokens(after: $after) { nodes { name revokedAt } } }`,
		apitest.Vars{"after": first.String("tokens.pageInfo.endCursor")}).Want("tokens.nodes", `[{"name": "bob", "revokedAt": null}]`)
	s.Do(`{ operations { nodes { kind actor input } } }`).Want("operations.nodes", `[
		{"kind": "revokeToken", "actor": "admin", "input": {"name": "ada"}},
		{"kind": "createToken", "actor": "admin", "input": {"name": "bob", "role": "READER"}},
		{"kind": "createToken", "actor": "admin", "input": {"name": "ada", "role": "OPERATOR"}}]`)
}

func TestARevocationReachesEveryServer(t *testing.T) {
	s := apitest.Start(t)
	if s.Config.Database == "" {
		t.Skip("only PostgreSQL has several servers")
	}
	other := apitest.Start(t, apitest.WithConfig(func(c *server.Config) { c.Database = s.Config.Database }))
	ada := caller{other, newCaller(s, "ada", reader).token}
	ada.try(viewer).Want("viewer.name", `"ada"`)
	s.Do(revokeToken, apitest.Vars{"name": "ada"})
	wantRefusal(t, ada.try(viewer), http.StatusUnauthorized, fault.Unauthenticated)
}

func TestBadTokenNames(t *testing.T) {
	s := apitest.Start(t)
	for _, name := range []string{"admin", "janitor", "anonymous", "Admin", "\u0430dmin", "admin ", "", "-a", strings.Repeat("a", 65)} {
		s.Refused(fault.InvalidInput, createToken, apitest.Vars{"name": name})
	}
}

func TestSecretsAreWrittenNowhere(t *testing.T) {
	s := apitest.Start(t, onSQLite)
	ada, handle := newCaller(s, "ada", reader), s.Upload("default", []byte("data"))
	if r := ada.send(http.MethodGet, "/blobs/"+handle, ""); string(r.Body) != "data" {
		t.Fatalf("the download gave %s", r.Body)
	}
	var written []byte
	for _, r := range []*apitest.Response{
		ada.send(http.MethodGet, "/blobs/9"+handle, ""),
		ada.send(http.MethodGet, "/"+ada.token+"?token="+ada.token, ""),
		caller{s, ada.token + "x"}.try(viewer),
		s.Try(createToken, apitest.Vars{"name": ada.token}),
		s.Try(revokeToken, apitest.Vars{"name": ada.token}),
		s.Try(`{ ` + s.Token() + ` }`),
		s.Do(`{ tokens { nodes { name } } operations { nodes { input summary reason } } }`),
	} {
		written = append(written, r.Body...)
	}
	s.Stop()
	written = append(written, s.Log.String()...)
	for _, secret := range []string{ada.token, s.Token(), handle} {
		if bytes.Contains(written, []byte(secret)) {
			t.Errorf("%s is in an answer or the log:\n%s", secret, written)
		}
	}
	database, err := os.ReadFile(filepath.Join(s.Config.DataDir, server.DatabaseFile))
	if err != nil || !bytes.Contains(database, []byte("Creates the token ada")) || bytes.Contains(database, []byte(ada.token)) {
		t.Errorf("the database must have the token's record and not its secret (%v)", err)
	}
}
