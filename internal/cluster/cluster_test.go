package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"

	"winnow/internal/client"
	"winnow/internal/server"
	"winnow/internal/testkit/apitest"
	"winnow/internal/testkit/process"
	"winnow/internal/testkit/testdb"
)

func TestMain(m *testing.M) { process.Main(m) }

// cluster is a test's own database, and a folder for its servers' default store.
type cluster struct {
	t               *testing.T
	database, store string
}

func newCluster(t *testing.T) *cluster {
	t.Helper()
	t.Parallel()
	return &cluster{t: t, database: testdb.Postgres(t), store: t.TempDir()}
}

// serve starts a server in this process, whose janitor runs only when told to.
func (c *cluster) serve() *apitest.Server {
	c.t.Helper()
	return serveOn(c.t, c.database, c.store)
}

// serveOn starts a server whose default store is the given folder or, without one, in its own data folder.
func serveOn(t *testing.T, database, store string) *apitest.Server {
	t.Helper()
	return apitest.Start(t, apitest.WithConfig(func(config *server.Config) {
		if config.Database = database; store != "" {
			config.Stores["default"] = apitest.FileURL(store)
		}
	}))
}

// launch starts a server in a process of its own, and does not wait for it.
func (c *cluster) launch() *process.Server {
	c.t.Helper()
	return process.Launch(c.t, "--data-dir", c.t.TempDir(), "--database", c.database, "--store", "default="+apitest.FileURL(c.store))
}

func connect(t *testing.T, database string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), database)
	must(t, err)
	t.Cleanup(func() { must(t, conn.Close(context.WithoutCancel(t.Context()))) })
	return conn
}

func execute(t *testing.T, conn *pgx.Conn, statement string) {
	t.Helper()
	_, err := conn.Exec(t.Context(), statement)
	must(t, err)
}

func count(t *testing.T, conn *pgx.Conn, query string, args ...any) (n int) {
	t.Helper()
	must(t, conn.QueryRow(t.Context(), query, args...).Scan(&n))
	return n
}

// gate is an open transaction, whose locks stop a server's transaction half way.
type gate struct {
	t               *testing.T
	holder, watcher *pgx.Conn
}

// closeGate takes the locks of a statement. Call it after starting the servers, so that it opens before they stop.
func (c *cluster) closeGate(statement string) *gate {
	c.t.Helper()
	g := &gate{c.t, connect(c.t, c.database), connect(c.t, c.database)}
	execute(c.t, g.holder, "BEGIN; "+statement)
	return g
}

// awaitQueue waits until n transactions are held up by the gate, or by one that is.
func (g *gate) awaitQueue(n int) {
	g.t.Helper()
	process.Until(g.t, fmt.Sprint(n, " transactions wait"), func() bool {
		return n == count(g.t, g.watcher, `WITH RECURSIVE queue (pid) AS (SELECT $1::INT
			UNION SELECT l.pid FROM pg_locks l, queue q WHERE NOT l.granted AND q.pid = ANY (pg_blocking_pids(l.pid)))
			SELECT COUNT(*) - 1 FROM queue`, int(g.holder.PgConn().PID()))
	})
}

func (g *gate) open() { execute(g.t, g.holder, "ROLLBACK") }

// begin sends a query, and returns the function that waits for its answer.
func begin(t *testing.T, s *apitest.Server, query string) func() (gjson.Result, error) {
	t.Helper()
	address, err := url.Parse(s.URL())
	must(t, err)
	var data json.RawMessage
	done := make(chan error, 1)
	go func() { done <- client.New(address, s.Token()).Do(t.Context(), query, nil, &data) }()
	return func() (gjson.Result, error) {
		err := <-done
		return gjson.ParseBytes(data), err
	}
}

func finish(t *testing.T, answer func() (gjson.Result, error)) gjson.Result {
	t.Helper()
	data, err := answer()
	must(t, err)
	return data
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func contains(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("%q is not in %q", want, text)
	}
}

// attachFile creates a table whose data is one file in a store's folder, and returns the file's path.
func attachFile(t *testing.T, s *apitest.Server, store, name string) string {
	t.Helper()
	path := filepath.Join(store, name, "part-0")
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(name), 0o600))
	s.Do(ingest("setup", "first", name))
	s.Do(fmt.Sprintf(`mutation { attachData(urn: %q, prefix: %q) { urn } }`, table(name), name))
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
