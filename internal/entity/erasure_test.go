package entity_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"winnow/internal/aspect"
	"winnow/internal/entity"
	"winnow/internal/operation"
	"winnow/internal/sqldb"
)

// secretPattern finds a secret, or the first part of one, and the number of its entity.
var secretPattern = regexp.MustCompile(`zq([0-9]{5})[a-z]{8}`)

// onSQLite returns a fixture and the folder of its database.
func onSQLite(t *testing.T, clock func() time.Time) (*fixture, string) {
	folder := t.TempDir()
	db := must(sqldb.OpenSQLite(t.Context(), filepath.Join(folder, "winnow.db"), clock))
	t.Cleanup(func() { must(0, db.Close()) })
	runner := operation.NewRunner(db, nil)
	return &fixture{Service: entity.New(runner), t: t, ctx: t.Context(), runner: runner}, folder
}

// TestErasedContentIsInNoFile deletes in random order from rows of many sizes, so that SQLite moves the survivors
// between pages before their own turn comes.
func TestErasedContentIsInNoFile(t *testing.T) {
	const entities, rounds = 3000, 12
	f, folder := onSQLite(t, time.Now)
	random := rand.New(rand.NewPCG(1, 2))

	name := func(i int) string { return fmt.Sprintf("urn:li:dataset:(urn:li:dataPlatform:hive,t%d,PROD)", i) }
	secret := func(i int) string {
		text := fmt.Appendf(nil, "zq%05d", i)
		for range 8 + random.IntN(1<<random.IntN(11)) {
			text = append(text, byte('a'+random.IntN(26)))
		}
		return string(text)
	}
	for run := range 2 {
		var writes []aspect.Write
		for _, i := range random.Perm(entities) {
			run := fmt.Sprint("run", run)
			writes = append(writes,
				newWrite(run, name(i), properties, aspect.Upsert, text(map[string]string{"name": secret(i)})),
				newWrite(run, name(i), tags, aspect.Upsert, fmt.Sprintf(`{"tags": [{"tag": "urn:li:tag:%.40s"}]}`, secret(i))),
				newWrite(run, name(i), profile, aspect.Upsert, fmt.Sprintf(`{"timestampMillis": 1, "note": %q}`, secret(i))))
		}
		must(f.Ingest(f.ctx, writes))
	}

	order, erased := random.Perm(entities), map[string]bool{}
	for round := range rounds {
		if found := secretsIn(folder); len(found) != entities-len(erased) {
			var left []string
			for number := range erased {
				if found[number] != "" {
					left = append(left, number+" in "+found[number])
				}
			}
			t.Fatalf("after %d rounds the files hold secrets of %d entities, want %d; erased ones: %v", round, len(found), entities-len(erased), left)
		}
		var urns []string
		for _, i := range order[round*entities/rounds:][:entities/rounds] {
			urns, erased[fmt.Sprintf("%05d", i)] = append(urns, name(i)), true
		}
		must(f.delete(f.ctx, entity.DeleteInput{Selector: entity.Selector{URNs: urns}, Mode: entity.Hard}, force))
	}
	if found := secretsIn(folder); len(found) > 0 {
		t.Fatalf("secrets are left: %v", found)
	}
	f.check()
}

// The caller hangs up after the commit, with two of three batches of remnants to go.
func TestRemnantsWaitUnseenUntilTheyAreDrained(t *testing.T) {
	f, folder := onSQLite(t, time.Now)
	runner := f.runner
	var writes []aspect.Write
	for i := range 4100 {
		writes = append(writes, newWrite("run", fmt.Sprintf("urn:li:tag:%05d", i), "notes", aspect.Upsert, fmt.Sprintf(`{"a": "zq%05dabcdefgh"}`, i)))
	}
	must(f.Ingest(f.ctx, writes))

	ctx, hangUp := context.WithCancel(f.ctx)
	defer hangUp()
	erase, batches := runner.OnRemnants, 0
	runner.OnRemnants = func(tx *sqldb.Tx, ids string, args ...any) {
		if batches++; batches == 2 {
			hangUp()
		}
		erase(tx, ids, args...)
	}
	id := must(f.Rollback(ctx, entity.RollbackInput{RunID: "run"}, force)).OperationID
	want := func(status operation.Status, entities int, secrets bool) {
		t.Helper()
		got := fmt.Sprint(must(runner.Operation(f.ctx, id)).Status(),
			len(must(f.Entities(f.ctx, nil, entity.StatusAny, everything)).Nodes), len(secretsIn(folder)) > 0)
		if got != fmt.Sprint(status, entities, secrets) {
			t.Fatalf("got %s, want %v", got, fmt.Sprint(status, entities, secrets))
		}
		f.check()
	}
	want(operation.Reclaiming, 0, true)

	must(f.Ingest(f.ctx, []aspect.Write{newWrite("later", "urn:li:tag:04099", "notes", aspect.Upsert, `{"a": "new"}`)}))
	must(0, runner.Drain(f.ctx))
	want(operation.Done, 1, false)
}

// The caller hangs up at the first reading of the clock after its transaction's last step, which is after the commit.
func TestTheJanitorEmptiesTheLogForACallerThatHungUp(t *testing.T) {
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	erased := false
	f, folder := onSQLite(t, func() time.Time {
		if erased {
			hangUp()
		}
		return time.Now()
	})
	erase := f.runner.OnRemnants
	f.runner.OnRemnants = func(tx *sqldb.Tx, ids string, args ...any) { erase(tx, ids, args...); erased = true }
	must(0, f.runner.DB.Shrink(f.ctx)) // One scrub is owed at the start.
	must(f.Ingest(f.ctx, []aspect.Write{newWrite("run", datasets[0], "notes", aspect.Upsert, `{"a": "zq00001abcdefgh"}`)}))

	must(f.Rollback(ctx, entity.RollbackInput{RunID: "run"}, force))
	if len(secretsIn(folder)) == 0 {
		t.Fatal("the caller did not hang up in time")
	}
	must(0, f.runner.DB.Shrink(f.ctx))
	if found := secretsIn(folder); len(found) > 0 {
		t.Errorf("secrets are left: %v", found)
	}
	f.check()
}

// secretsIn returns the file in which each entity's secrets are.
func secretsIn(folder string) map[string]string {
	found := map[string]string{}
	for _, file := range must(os.ReadDir(folder)) {
		if strings.HasSuffix(file.Name(), "-shm") {
			continue
		}
		for _, match := range secretPattern.FindAllSubmatch(must(os.ReadFile(filepath.Join(folder, file.Name()))), -1) {
			found[string(match[1])] = file.Name()
		}
	}
	return found
}
