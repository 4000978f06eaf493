package entity_test

import (
	"context"
	"encoding/json"
	"testing"

	"winnow/internal/aspect"
	"winnow/internal/entity"
	"winnow/internal/operation"
	"winnow/internal/page"
	"winnow/internal/sqldb"
	"winnow/internal/testkit/testdb"
	"winnow/internal/urn"
)

// failer is what testing.T and rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

type fixture struct {
	*entity.Service
	t      failer
	ctx    context.Context
	runner *operation.Runner
}

func newFixture(t testing.TB) *fixture {
	runner := operation.NewRunner(testdb.Open(t, new(testdb.Clock)), nil)
	return &fixture{Service: entity.New(runner), t: t, ctx: t.Context(), runner: runner}
}

// must unwraps a result. A panic fails the test, with the line that caused it.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	everything = page.Request{First: page.MaxSize}
	force      = operation.Options{Force: true}
)

func newWrite(run, text, name string, change aspect.Change, body string) aspect.Write {
	var raw []byte
	if body != "" {
		raw = []byte(body)
	}
	w := must(aspect.NewWrite(must(urn.Parse(text)), name, change, raw))
	w.Run = run
	return w
}

func (f *fixture) delete(ctx context.Context, in entity.DeleteInput, options operation.Options) (*entity.DeleteReport, error) {
	return operation.Run(ctx, f.runner, operation.Call{Kind: "deleteEntity", Input: in, Options: options},
		func(p *operation.Plan, report *entity.DeleteReport) error { return entity.PlanDelete(p, in, report) })
}

func (f *fixture) restore(text string) {
	must(operation.Run(f.ctx, f.runner, operation.Call{Kind: "restoreEntity"}, func(p *operation.Plan, _ *entity.DeleteReport) error {
		entity.NewTargets(p.Tx)
		entity.AddTargets(p.Tx, "e.urn = $1", text)
		entity.PlanRestore(p)
		return nil
	}))
}

// exec changes the tables behind the service's back.
func (f *fixture) exec(statement string, args ...any) {
	must(0, f.runner.DB.Write(f.ctx, sqldb.Exclusive, func(tx *sqldb.Tx) error { tx.Exec(statement, args...); return nil }))
}

func (f *fixture) problems() []string {
	return must(sqldb.View(f.ctx, f.runner.DB, func(tx *sqldb.Tx) ([]string, error) {
		var findings operation.Findings
		entity.Check(tx, &findings)
		return findings.Problems(), nil
	}))
}

func (f *fixture) check() {
	f.t.Helper()
	if problems := f.problems(); len(problems) > 0 {
		f.t.Fatalf("check: %q", problems)
	}
}

func text(value any) string { return string(must(json.Marshal(value))) }
