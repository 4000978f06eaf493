package cluster

import (
	"net"
	"strings"
	"testing"

	"winnow/internal/testkit/process"
)

func TestServersThatStartTogetherMigrateOnce(t *testing.T) {
	c := newCluster(t)
	servers := []*process.Server{c.launch(), c.launch(), c.launch()}
	for _, s := range servers {
		s.Await()
		s.Check()
	}
	conn := connect(t, c.database)
	equal(t, "the migrations that ran", count(t, conn, "SELECT COUNT(*) FROM schema_version WHERE version_id > 0"),
		count(t, conn, "SELECT MAX(version_id) FROM schema_version"))
}

func TestANewerDatabaseIsRefused(t *testing.T) {
	c := newCluster(t)
	c.serve().Stop()
	execute(t, connect(t, c.database), "INSERT INTO schema_version (version_id, is_applied) VALUES (9999, TRUE)")
	result := process.Run(t, "serve", "--listen", "127.0.0.1:0", "--data-dir", t.TempDir(), "--database", c.database)
	equal(t, "the exit status", result.Status, 1)
	contains(t, result.Stderr, "run a newer winnow")
}

func TestAPasswordIsNeverPrinted(t *testing.T) {
	t.Parallel()
	host, dataDir := listen(t, func(conn net.Conn) { _ = conn.Close() }), t.TempDir()
	url := "postgres://winnow:hunter2@" + host + "/winnow"
	for _, args := range [][]string{
		{"serve", "--database", url},
		{"serve", "--database", url + "?sslmode=mistyped"},
		{"serve", "--database", "postgres://" + host + "/winnow?password=hunter2"},
		{"serve", "--database", "postgres://" + host + "/hunter2@" + host + "/winnow"},
		{"serve", "--database", "host=" + host + " password=hunter2"},
		{"serve", "--database", url, "--help"},
		{"serve", "-database=" + url},
		{"migrate", url, "--json"},
	} {
		result := process.Run(t, append(args, "--data-dir", dataDir)...)
		if output := result.Stdout + result.Stderr; output == "" || strings.Contains(output, "hunter2") {
			t.Errorf("%q printed %q", args, output)
		}
	}
}
