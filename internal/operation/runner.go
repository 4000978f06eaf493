// Package operation holds the steps that every operation shares: plan, check, confirm, apply, record, and then work
// through the objects that the change has left to move or erase.
package operation

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/rs/zerolog"
	"github.com/sourcegraph/conc"
	"golang.org/x/sync/semaphore"

	"winnow/internal/fault"
	"winnow/internal/objstore"
	"winnow/internal/role"
	"winnow/internal/sqldb"
)

// MaxReason bounds the reason of an operation or a hold, in bytes.
const MaxReason = 4096

// Options say how to run an operation. A dry run ignores the rest.
type Options struct {
	DryRun bool
	// Plan is the digest of a dry run, to which the call is held.
	Plan *string
	// Force confirms an irreversible call without a plan.
	Force          bool
	Reason         string
	IdempotencyKey *string
	// NoWait leaves the objects to the janitor. What the database held is erased before the call returns in any case.
	NoWait bool
	// SkipEmpty records nothing if the plan destroys nothing. It is for the janitor's passes.
	SkipEmpty bool
}

func (o Options) check() error {
	var err error
	if o.Reason != "" {
		err = fault.CheckText("reason", o.Reason, MaxReason)
	}
	if err == nil && o.IdempotencyKey != nil {
		err = fault.CheckText("idempotencyKey", *o.IdempotencyKey, 256)
	}
	return err
}

// Runner runs operations, and keeps the audit log, the holds and the queue of object work.
type Runner struct {
	DB     *sqldb.DB
	Stores objstore.Set
	// OnMissedTrash is told, in the transaction that ends the job, of each move of live data to the trash that passed
	// over its object because it had changed or gone.
	OnMissedTrash func(tx *sqldb.Tx, store string, move objstore.Move)
	// OnRemnants deletes the content of the erased entities whose ids a query gives.
	OnRemnants func(tx *sqldb.Tx, ids string, args ...any)
	// OnRun is told how each call has ended, apart from the janitor's that found nothing to do.
	OnRun func(call Call, err error)
	// OnErased is told of each erasure that has left the queue.
	OnErased func(store string, size DataSize)

	wake     chan struct{}
	previews *semaphore.Weighted
}

// maxPreviews leaves half of the database's readers to other calls, since a dry run can hold one for a long time.
const maxPreviews = 4

// NewRunner returns a runner on a database and its stores.
func NewRunner(db *sqldb.DB, stores objstore.Set) *Runner {
	return &Runner{DB: db, Stores: stores, wake: make(chan struct{}, 1), previews: semaphore.NewWeighted(maxPreviews)}
}

// Wake says that there may be background work.
func (r *Runner) Wake() {
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// Woken receives after each Wake. Several may arrive as one.
func (r *Runner) Woken() <-chan struct{} { return r.wake }

// Call describes one run of an operation.
type Call struct {
	// Kind is the mutation's name.
	Kind string
	// Input is recorded as JSON, and is part of the plan's digest.
	Input   any
	Options Options
}

// Planner works out what an operation would do. It fills in the report and changes nothing but scratch tables;
// the changes go in Plan.OnApply. It is the same function for the dry run and the real call.
type Planner[R Report] func(p *Plan, report R) error

// Run previews or applies an operation, and returns its report, of type *T.
//
// The report of a dry run keeps its snapshot, so that its lists can be read, until ctx ends.
func Run[T any, R interface {
	*T
	Report
}](ctx context.Context, r *Runner, call Call, planner Planner[R]) (R, error) {
	report := R(new(T))
	input, err := json.Marshal(call.Input)
	if err != nil {
		return nil, err
	}
	x := execution{Call: call, runner: r, input: input, report: report, plan: func(p *Plan) error { return planner(p, report) }}
	if call.Options.DryRun {
		err = x.preview(ctx)
	} else {
		err = x.apply(ctx)
	}
	if errors.Is(err, ErrEmpty) {
		return report, nil
	}
	if r.OnRun != nil {
		r.OnRun(call, err)
	}
	if err != nil {
		return nil, err
	}
	return report, nil
}

// execution is a call in progress.
type execution struct {
	Call
	runner *Runner
	input  []byte
	report Report
	plan   func(*Plan) error
}

func (x *execution) preview(ctx context.Context) error {
	if err := x.runner.previews.Acquire(ctx, 1); err != nil {
		return err
	}
	// The snapshot and its turn end with ctx, or here if there is no report to read from it.
	stop := context.AfterFunc(ctx, func() { x.runner.previews.Release(1) })
	tx, err := x.runner.DB.Snapshot(ctx)
	if err == nil {
		if _, err = x.makePlan(tx, 0); err != nil {
			tx.Close()
		}
	}
	if err != nil {
		if stop() {
			x.runner.previews.Release(1)
		}
		return err
	}
	impact := x.report.impact()
	impact.DryRun, impact.source = true, snapshotSource(tx)
	return nil
}

// ErrEmpty is what a planner returns to end a call that has nothing to do. The call succeeds, and leaves no trace.
var ErrEmpty = errors.New("nothing to do")

func (x *execution) apply(ctx context.Context) error {
	if strings.TrimSpace(x.Options.Reason) == "" {
		x.Options.Reason = ""
	}
	if err := x.Options.check(); err != nil {
		return err
	}
	if err := x.runner.DB.Write(ctx, sqldb.Exclusive, x.commit); err != nil {
		return err
	}
	impact := x.report.impact()
	impact.source = x.runner.DB.Read
	x.runner.finish(ctx, impact, x.Options.NoWait)
	return nil
}

// commit plans and applies in one transaction, so that the plan it checks is the plan it applies.
func (x *execution) commit(tx *sqldb.Tx) error {
	switch repeated, err := x.repeat(tx); {
	case err != nil:
		return err
	case repeated:
		return x.authorize(tx.Context())
	}
	p, err := x.makePlan(tx, tx.NextIDs("operation", 1)[0])
	if err != nil {
		return err
	}
	impact := x.report.impact()
	if x.Options.SkipEmpty && !impact.Irreversible {
		return ErrEmpty
	}
	if err := cmp.Or(x.authorize(tx.Context()), x.confirm(impact)); err != nil {
		return err
	}
	for _, step := range p.steps {
		step()
	}
	impact.OperationID = p.Operation
	entry := entry{id: p.Operation, kind: x.Kind, reason: x.Options.Reason, summary: impact.Summary, input: x.input, report: x.report}
	if key := x.Options.IdempotencyKey; key != nil {
		entry.key = *key
	}
	entry.insert(tx)
	return nil
}

// authorize keeps what is irreversible from callers below operator. Routes have refused such calls already, by their
// arguments; this goes by the plan, and so holds even if one of them is wrong.
func (x *execution) authorize(ctx context.Context) error {
	if _, isCaller := role.Of(ctx); !isCaller || !x.report.impact().Irreversible {
		return nil
	}
	return role.Require(ctx, role.Operator, "a call that cannot be undone")
}

// confirm refuses a call that may not go ahead.
func (x *execution) confirm(impact *Impact) error {
	plan := x.Options.Plan
	switch {
	case plan != nil && *plan != impact.Plan:
		return fault.New(fault.PlanChanged,
			"the call would not do what its plan says; repeat the dry run and review it. As things stand: %s", impact.Summary)
	case len(impact.Blockers) > 0:
		return blocked(impact.Blockers)
	case impact.Irreversible && plan == nil && !x.Options.Force:
		return fault.New(fault.ConfirmationRequired,
			"this cannot be undone; pass the plan of a dry run as options.plan, or set options.force. %s", impact.Summary)
	}
	return nil
}

// repeat loads the first report if the call's idempotency key has been used.
func (x *execution) repeat(tx *sqldb.Tx) (bool, error) {
	key := x.Options.IdempotencyKey
	if key == nil {
		return false, nil
	}
	var id int64
	var same bool
	if !sqldb.First(tx.Query(`SELECT id, kind = $1 AND input = $2 FROM operation
		WHERE idempotency_key = $3 AND idempotency_key <> ''`, x.Kind, x.input, *key), &id, &same) {
		return false, nil
	}
	if !same {
		return false, fault.New(fault.Conflict, "operation %d used the idempotency key %q with other input; choose a new key", id, *key)
	}
	return true, loadReport(tx, id, x.report)
}

// finish does what follows a commit. Nothing here can fail the call: the change is made, the audit record shows what
// is left, and the janitor takes it up.
func (r *Runner) finish(ctx context.Context, impact *Impact, noWait bool) {
	defer r.Wake()
	// The database and the stores mostly wait for their disks, so they work side by side.
	var overwriting conc.WaitGroup
	var databaseErr, storeErr error
	if impact.Irreversible {
		overwriting.Go(func() { databaseErr = r.overwrite(ctx, impact.OperationID) })
	}
	if !noWait {
		storeErr = r.drain(ctx, impact.OperationID)
	}
	overwriting.Wait()
	if err := errors.Join(databaseErr, storeErr); err != nil {
		zerolog.Ctx(ctx).Warn().Err(err).Int64("operation", impact.OperationID).Msg("work is left for the janitor")
	}
}
