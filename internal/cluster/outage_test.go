package cluster

import (
	"net/http"
	"strings"
	"testing"

	"winnow/internal/fault"
	"winnow/internal/testkit/apitest"
	"winnow/internal/testkit/process"
)

func readiness(s *apitest.Server) int {
	return s.Send(s.Request(http.MethodGet, "/readyz", nil)).Status
}

// retry repeats a call for as long as it is UNAVAILABLE, as it may be once for each broken connection in a pool.
func retry(t *testing.T, s *apitest.Server, query string) (r *apitest.Response) {
	t.Helper()
	process.Until(t, "the server recovers", func() bool {
		r = s.Try(query)
		return r.Code() != fault.Unavailable
	})
	equal(t, "the code after recovery", r.Code(), "")
	return r
}

func TestAServerOutlastsALostConnection(t *testing.T) {
	c := newCluster(t)
	link := newProxy(t, c.database)
	s := serveOn(t, link.url, c.store)
	s.Do(ingest("run", "first", "a"))

	gate := c.closeGate(headOfA)
	interrupted := begin(t, s, ingest("run", "lost", "a", "b"))
	gate.awaitQueue(1)
	link.cut()
	if _, err := interrupted(); !fault.Is(err, fault.Unavailable) {
		t.Errorf("the call that was under way: %v", err)
	}
	gate.open()

	for _, query := range []string{allURNs, ingest("run", "lost", "c"), rollback("run"), createCatalog("north"), `{ check { ok } }`} {
		s.Refused(fault.Unavailable, query)
	}
	equal(t, "/readyz", readiness(s), http.StatusServiceUnavailable)
	equal(t, "/healthz", s.Send(s.Request(http.MethodGet, "/healthz", nil)).Status, http.StatusOK)

	link.mend(0)
	process.Until(t, "the server is ready", func() bool { return readiness(s) == http.StatusOK })
	retry(t, s, ingest("run", "second", "a"))
	equal(t, "the entities", retry(t, s, allURNs).Strings("r.nodes.#.urn"), []string{table("a")})
	retry(t, s, `{ check { ok } }`).Want("check.ok", "true")
}

// TestAnyReplyMayBeLost loses the database's first reply to a call, then its second, and so on past the commit.
func TestAnyReplyMayBeLost(t *testing.T) {
	for name, test := range map[string]struct{ call, query, want string }{
		"ingestion": {ingest("run", "second", "b"), `{ r: entities { totalCount } }`, `{"totalCount": 2}`},
		"operation": {trash("a", `idempotencyKey: "once"`), `{ r: recycleBin { nodes { data { objects } } } }`, `{"nodes": [{"data": {"objects": 1}}]}`},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t)
			link := newProxy(t, c.database)
			direct, s := c.serve(), serveOn(t, link.url, c.store)
			attachFile(t, direct, c.store, "a")
			for fuse, done := 1, false; !done; {
				link.mend(fuse)
				code := s.Try(test.call).Code()
				if code != "" && code != fault.Unavailable {
					t.Fatalf("with reply %d lost, the code is %s", fuse, code)
				}
				if link.mend(0) {
					fuse++
				} else {
					done = code == ""
				}
			}
			if strings.Contains(s.Log.String(), "internal error") {
				t.Error("the log has an internal error")
			}
			direct.Tend()
			direct.Do(test.query).Want("r", test.want)
			direct.Check()
		})
	}
}
