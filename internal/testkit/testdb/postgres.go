package testdb

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

const (
	// serverVariable holds the URL of a PostgreSQL database in which tests may create schemas.
	serverVariable = "WINNOW_TEST_POSTGRES"
	// engineVariable is "postgres" to run there the tests that work on either engine.
	engineVariable = "WINNOW_TEST_ENGINE"
)

// URL returns what Postgres does if the tests are running on that engine, and nothing if they are on SQLite.
func URL(t testing.TB) string {
	t.Helper()
	if os.Getenv(engineVariable) != "postgres" {
		return ""
	}
	if os.Getenv(serverVariable) == "" {
		t.Fatalf("%s=postgres needs %s", engineVariable, serverVariable)
	}
	return Postgres(t)
}

// Postgres returns the URL of a new, empty schema, which is dropped when the test ends.
// Without a server, it skips the test, or in CI fails it.
func Postgres(t testing.TB) string {
	t.Helper()
	server := os.Getenv(serverVariable)
	if server == "" {
		Lack(t, "needs PostgreSQL: set "+serverVariable+" to a postgres:// URL")
	}
	address, err := url.Parse(server)
	if err != nil {
		t.Fatal(err)
	}
	schema := "test_" + strings.ToLower(rand.Text())
	administer(t, server, "CREATE SCHEMA "+schema)
	t.Cleanup(func() { administer(t, server, "DROP SCHEMA "+schema+" CASCADE") })
	query := address.Query()
	query.Set("search_path", schema)
	query.Set("application_name", schema) // RowsRead tells the schema's connections by it.
	address.RawQuery = query.Encode()
	return address.String()
}

// Lack ends a test for which a service is missing. That is a skip, except in .ci/run, which starts them all.
func Lack(t testing.TB, message string) {
	t.Helper()
	if os.Getenv("WINNOW_TEST_STRICT") != "" {
		t.Fatal(message)
	}
	t.Skip(message)
}

func administer(t testing.TB, server, statement string) {
	t.Helper()
	ctx := context.Background() // The test's own has ended by the time of a cleanup.
	conn, err := pgx.Connect(ctx, server)
	if err == nil {
		_, err = conn.Exec(ctx, statement)
		err = errors.Join(err, conn.Close(ctx))
	}
	if err != nil {
		t.Fatal(err)
	}
}
