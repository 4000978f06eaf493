package stress

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"winnow/internal/fault"
	"winnow/internal/server"
	"winnow/internal/testkit/apitest"
	"winnow/internal/testkit/process"
)

// furnish gives a server something to lose: tables, attached data and a catalog version.
func furnish(t *testing.T, s *process.Server, store string) {
	writeFiles(t, store, "sales", 10)
	s.Do(ingest("setup", described("sales", "has data"), many("t", 20, describedAs("first"))))
	s.Do(attach("sales"))
	s.Do(createCatalog("maps"))
	s.Do(publish("maps", 3, "one"))
}

// unavailable sends a query that must be refused as UNAVAILABLE, and returns the message.
func unavailable(t *testing.T, s *process.Server, query string) string {
	t.Helper()
	_, err := s.Call(t.Context(), query)
	if !fault.Is(err, fault.Unavailable) {
		t.Fatalf("want UNAVAILABLE, got %v\nin %s", err, fault.Clip(query))
	}
	return err.Error()
}

// upload sends a blob, and returns the code of the refusal, or "" if it is accepted, or else what went wrong.
func upload(ctx context.Context, s *process.Server, data io.Reader) string {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.URL()+"/blobs", data)
	if err != nil {
		return err.Error()
	}
	request.Header.Set("Authorization", "Bearer "+process.Token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return err.Error()
	}
	return gjson.GetBytes(body, "errors.0.extensions.code").Str
}

func TestAMissingStoreLosesNothing(t *testing.T) {
	t.Parallel()
	store, away := t.TempDir(), filepath.Join(t.TempDir(), "away")
	s := process.Start(t, "--data-dir", t.TempDir(), "--store", "default="+apitest.FileURL(store))
	furnish(t, s, store)
	s.Do(publish("maps", 3, "two"))
	before := stateOf(t, s, store)

	// An empty folder in the store's place is what a lost mount looks like.
	must(t, os.Rename(store, away))
	must(t, os.Mkdir(store, 0o700))
	unavailable(t, s, trash("sales").forced())
	unavailable(t, s, publish("maps", 3, "three"))
	equal(t, "the answer to an upload", upload(t.Context(), s, strings.NewReader("more")), string(fault.Unavailable))
	equal(t, "the state without the store", stateOf(t, s, away), before)
	equal(t, "a deletion of versions", s.Do(minimum(`catalog: "maps", version: 2`).forced()).Get("r.operation.status").Str, "RECLAIMING")

	must(t, os.Remove(store))
	must(t, os.Rename(away, store))
	s.Do(sweep.forced()) // Any operation wakes the janitor.
	settle(t, s)
	files, blobs := contents(t, store)
	equal(t, "the files", files, before.Files)
	equal(t, "the blobs", blobs, []string{"two0", "two1", "two2"})
	s.Check()
}

func TestADeleteWhoseClientHangsUpIsWholeOrAbsent(t *testing.T) {
	t.Parallel()
	const tables, rounds = 1000, 6
	s := process.Start(t, "--data-dir", t.TempDir())
	left := func() int64 { return s.Do(count("big", "ANY")).Get("r.totalCount").Int() }
	// The first round is not cut short, and shows over what time to spread the others.
	patience := time.Minute
	var took time.Duration
	for round := range rounds {
		s.Do(ingest("load", many("big", tables, describedAs("large"))))
		query := eraseAll("big").with(`idempotencyKey: "round %d"`, round)
		ctx, hangUp := context.WithTimeout(t.Context(), patience)
		began := time.Now()
		_, err := s.Call(ctx, query)
		if err != nil && ctx.Err() == nil {
			t.Fatal(err)
		}
		hangUp()
		if round == 0 {
			took = time.Since(began)
		}
		patience = took * time.Duration(round+1) / rounds
		if n := left(); n != 0 && (n != tables || err == nil) {
			t.Fatalf("%d tables are left after the answer %v", n, err)
		}
		s.Do(query)
		equal(t, "the tables left after a repeat", left(), int64(0))
	}
	equal(t, "the number of operations", s.Do(`{ r: operations { totalCount } }`).Get("r.totalCount").Int(), int64(rounds))
	s.Check()
}

func TestAnUploadWhoseClientHangsUpLeavesNoFile(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	s := process.Start(t, "--data-dir", folder)
	// Unlike a walk, a pattern does not mind files that go meanwhile.
	blobs := func(n int) func() bool {
		return func() bool {
			paths, err := filepath.Glob(filepath.Join(storeIn(folder), "*", "*", "*"))
			return err == nil && len(paths) == n
		}
	}
	ctx, hangUp := context.WithCancel(t.Context())
	body, sender := io.Pipe()
	var sending sync.WaitGroup
	sending.Go(func() { upload(ctx, s, body) })
	_, err := sender.Write(make([]byte, 1<<20))
	must(t, err)
	process.Until(t, "the upload has begun", blobs(1))
	hangUp()
	sender.CloseWithError(ctx.Err())
	sending.Wait()
	process.Until(t, "the part that arrived has gone", blobs(0))
	equal(t, "the refusal of the next upload", upload(t.Context(), s, strings.NewReader("whole")), "")
	s.Check()
}

func TestARestoreThatBeatsExpiryIsNeverPurged(t *testing.T) {
	t.Parallel()
	folder, random := t.TempDir(), rand.New(rand.NewPCG(*seed, 1))
	s := apitest.Start(t, onSQLite(folder))
	s.Do(keepDays(1).forced())
	const rounds = 30
	won := 0
	for round := range rounds {
		name := fmt.Sprint("t", round)
		writeFiles(t, storeIn(folder), name, 5)
		s.Do(ingest("setup", described(name, "has data")))
		s.Do(attach(name))
		want, _ := contents(t, storeIn(folder))
		s.Do(trash(name).forced())
		s.Clock.Advance(2 * day)

		var janitor sync.WaitGroup
		lead := time.Duration(random.NormFloat64() * float64(2*time.Millisecond))
		janitor.Go(func() {
			time.Sleep(lead)
			if err := s.App().Tend(t.Context()); err != nil {
				t.Error(err)
			}
		})
		time.Sleep(-lead)
		r := s.Try(restore(name).with("wait: %t", round%2 == 0))
		janitor.Wait()
		s.Clock.Advance(2 * day)
		s.Tend()

		files, _ := contents(t, storeIn(folder))
		if r.Code() == "" {
			won++
			equal(t, "the files after a restore", files, want)
		} else {
			equal(t, "the refusal of a late restore", r.Code(), fault.NotFound)
			equal(t, "the number of files after expiry", len(files), len(want)-5)
		}
		s.Do(`{ r: entities(status: ANY) { totalCount } }`).Want("r.totalCount", fmt.Sprint(won))
	}
	t.Logf("the restore won %d of %d races", won, rounds)
	s.Check()
}

// refusesToServe runs the real command, which must fail and say why.
func refusesToServe(t *testing.T, folder, why string) {
	t.Helper()
	result := process.Run(t, "serve", "--listen", "127.0.0.1:0", "--data-dir", folder)
	if result.Status == 0 || !strings.Contains(result.Stderr, why) {
		t.Errorf("want a failure that says %q, got %+v", why, result)
	}
}

func TestASecondServerOnAFolderIsRefused(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	s := process.Start(t, "--data-dir", folder)
	furnish(t, s, storeIn(folder))
	before := stateOf(t, s, storeIn(folder))
	refusesToServe(t, folder, "another winnow server is using")
	equal(t, "the first server's state", stateOf(t, s, storeIn(folder)), before)
	s.Check()
}

func TestADatabaseFromANewerVersionIsRefused(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	apitest.Start(t, onSQLite(folder)).Stop()
	path := filepath.Join(folder, server.DatabaseFile)
	db, err := sql.Open("sqlite", path)
	must(t, err)
	_, err = db.Exec("INSERT INTO schema_version (version_id, is_applied) VALUES (9999, TRUE)")
	must(t, err)
	must(t, db.Close())
	content := func() string { return readFiles(t, folder)[server.DatabaseFile] }
	before := content()
	refusesToServe(t, folder, "run a newer winnow")
	equal(t, "the content is unchanged", content() == before, true)
}
