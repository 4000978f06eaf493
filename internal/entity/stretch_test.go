package entity_test

import (
	"context"
	"fmt"
	"testing"

	"winnow/internal/aspect"
	"winnow/internal/entity"
	"winnow/internal/operation"
)

// Each history has something, further from the run than a rollback first reads, that decides the outcome. The check
// works every entity out from its whole log.
func TestRollbackFindsWhatLiesFarFromTheRun(t *testing.T) {
	put := func(run, name, body string) aspect.Write {
		return newWrite(run, datasets[0], name, aspect.Upsert, body)
	}
	named := func(run, name string) aspect.Write { return put(run, properties, `{"name": "`+name+`"}`) }
	tagged := func(run, tag string) aspect.Write { return put(run, tags, `{"tags": [{"tag": "urn:li:tag:`+tag+`"}]}`) }
	night := func(run, tag string) []aspect.Write { return []aspect.Write{named(run, "a"), tagged(run, tag)} }
	for name, calls := range map[string][][]aspect.Write{
		"the status that the run overruled": {
			{named("n1", "a"), put("n1", status, `{"removed": true}`)}, {named("n1", "b")}, {named("n1", "c")}, {named("n1", "d")},
			{named("bad", "e")},
		},
		"no other use of a tag": {night("n1", "x"), night("n2", "x"), night("n3", "x"), night("n4", "x"), night("bad", "y")},
		"an early use of a tag": {night("n1", "y"), night("n2", "x"), night("n3", "x"), night("n4", "x"), night("bad", "y")},
		"a repeat late in a call of several runs": {
			{named("n1", "a")}, {named("bad", "b")}, {named("n3", "c"), named("n4", "d"), named("n5", "b")},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			for _, call := range calls {
				must(f.Ingest(f.ctx, call))
			}
			must(f.Rollback(f.ctx, entity.RollbackInput{RunID: "bad"}, force))
			f.check()
		})
	}
}

// A commit that the rollback has no need of is made unreadable, to show that it is not read.
func TestRollbackLeavesFarCommitsUnread(t *testing.T) {
	f := newFixture(t)
	for night := 1; night <= 30; night++ {
		run := fmt.Sprint("night", night)
		must(f.Ingest(f.ctx, []aspect.Write{
			newWrite(run, datasets[0], properties, aspect.Upsert, text(map[string]string{"name": run})),
			newWrite(run, datasets[0], tags, aspect.Upsert, `{"tags": [{"tag": "urn:li:tag:x"}]}`),
		}))
	}
	f.exec("UPDATE log SET writes = $1 WHERE seq IN (8, 22)", []byte("rubbish"))
	for _, run := range []string{"night30", "night15", "night1"} {
		must(f.Rollback(f.ctx, entity.RollbackInput{RunID: run}, force))
	}
	if got := must(f.Entity(f.ctx, datasets[0], false)).Name; got != "night29" {
		t.Errorf("the name is %q", got)
	}
	must(f.delete(f.ctx, entity.DeleteInput{Selector: entity.Selector{URN: &datasets[0]}, Mode: entity.Hard}, force))
	f.exec("DELETE FROM tally WHERE run IN (8, 22)") // Their writes could not be counted off.
	f.check()
}

func TestARollbacksPlanDoesNotDependOnHowMuchWasRead(t *testing.T) {
	f := newFixture(t)
	describe := func(run string, urns ...string) {
		for _, urn := range urns {
			must(f.Ingest(f.ctx, []aspect.Write{newWrite(run, urn, properties, aspect.Upsert, "{}")}))
		}
	}
	must(f.Ingest(f.ctx, []aspect.Write{
		newWrite("first", datasets[0], "notes", aspect.Upsert, "{}"), newWrite("first", datasets[1], properties, aspect.Upsert, "{}"),
	}))
	describe("second", datasets[:2]...)
	describe("third", datasets[:2]...)
	in := entity.RollbackInput{RunID: "first"}
	ctx, cancel := context.WithCancel(f.ctx)
	plan := must(f.Rollback(ctx, in, operation.Options{DryRun: true})).Plan
	cancel()
	describe("fourth", datasets[0])
	must(f.Rollback(f.ctx, in, operation.Options{Plan: &plan}))
	f.check()
}
