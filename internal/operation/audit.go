package operation

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"winnow/internal/page"
	"winnow/internal/sqldb"
)

// The actors that are not named tokens.
const (
	// ActorAdmin holds the admin token.
	ActorAdmin = "admin"
	// ActorJanitor is the server, in its background work.
	ActorJanitor = "janitor"
	// ActorAnonymous is any caller of a server that asks for no token.
	ActorAnonymous = "anonymous"
	// ActorDemo loads the sample catalog.
	ActorDemo = "demo"
)

type actorKey struct{}

// WithActor names the caller for the audit log.
func WithActor(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, actorKey{}, name)
}

// Actor returns the caller's name.
func Actor(ctx context.Context) string {
	if name, ok := ctx.Value(actorKey{}).(string); ok {
		return name
	}
	return ActorAnonymous
}

// entry is a record on its way into the audit log.
type entry struct {
	id                         int64
	kind, reason, key, summary string
	input                      []byte
	report                     Report
}

func (e entry) insert(tx *sqldb.Tx) {
	report, err := json.Marshal(e.report)
	tx.Fail(err)
	tx.Exec(`INSERT INTO operation (id, kind, actor, reason, created_at, idempotency_key, summary, input, report)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
		e.id, e.kind, Actor(tx.Context()), e.reason, tx.Now, e.key, e.summary, e.input, report)
}

// Record adds a change that has no plan and no report to the audit log.
func Record(tx *sqldb.Tx, kind string, input any, reason, summary string) {
	text, err := json.Marshal(input)
	tx.Fail(err)
	entry{id: tx.NextIDs("operation", 1)[0], kind: kind, reason: reason, summary: summary, input: text}.insert(tx)
}

// Status says whether an operation still has something to move or erase.
type Status string

// The states of an operation.
const (
	Reclaiming Status = "RECLAIMING"
	Done       Status = "DONE"
)

// Operation is a record in the audit log.
type Operation struct {
	ID             int64
	Kind           string
	Actor          string
	Reason         *string
	Summary        string
	PendingObjects int64
	// LastError says why pending objects have failed, and which have been lost. A loss stays once the operation is done.
	LastError *string

	createdAt   int64
	hasRemnants bool
	db          *sqldb.DB
}

// CreatedAt returns the time of the commit.
func (o *Operation) CreatedAt() time.Time { return sqldb.Time(o.createdAt) }

// Status says whether objects or remnants are pending.
func (o *Operation) Status() Status {
	if o.PendingObjects > 0 || o.hasRemnants {
		return Reclaiming
	}
	return Done
}

// Input loads the call's input, which may name very many URNs.
func (o *Operation) Input(ctx context.Context) (json.RawMessage, error) {
	return sqldb.View(ctx, o.db, func(tx *sqldb.Tx) (json.RawMessage, error) {
		var input []byte
		sqldb.First(tx.Query("SELECT input FROM operation WHERE id = $1", o.ID), &input)
		return input, nil
	})
}

// LoadReport fills in a report, which must be of the type that the operation's kind returns.
func (o *Operation) LoadReport(ctx context.Context, report Report) error {
	report.impact().source = o.db.Read
	return o.db.Read(ctx, func(tx *sqldb.Tx) error { return loadReport(tx, o.ID, report) })
}

func loadReport(tx *sqldb.Tx, id int64, report Report) error {
	var text []byte
	sqldb.First(tx.Query("SELECT report FROM operation WHERE id = $1", id), &text)
	report.impact().OperationID = id
	return json.Unmarshal(text, report)
}

// ParseID reads the id of an operation or a hold. Text that is no id gives zero, which names nothing.
func ParseID(text string) int64 {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0
	}
	return id
}

// Operation returns one record, or nil.
func (r *Runner) Operation(ctx context.Context, id int64) (*Operation, error) {
	return sqldb.View(ctx, r.DB, func(tx *sqldb.Tx) (*Operation, error) {
		if found := r.operations(tx, "id = $1", id); len(found) > 0 {
			return found[0], nil
		}
		return nil, nil
	})
}

// Operations returns a page of the audit log, newest first.
func (r *Runner) Operations(ctx context.Context, request page.Request) (*page.Page[*Operation], error) {
	return sqldb.NewestFirst(ctx, r.DB, "operation", request, r.operations, func(o *Operation) int64 { return o.ID })
}

func (r *Runner) operations(tx *sqldb.Tx, where string, args ...any) []*Operation {
	rows := tx.Query(`SELECT id, kind, actor, NULLIF(reason, ''), created_at, summary,
			(SELECT COUNT(*) FROM job WHERE job.operation = o.id),
			(SELECT error FROM job WHERE job.operation = o.id AND error <> '' ORDER BY job.id LIMIT 1),
			EXISTS (SELECT 1 FROM remnant WHERE remnant.operation = o.id),
			COALESCE(loss.objects, 0), COALESCE(loss.example, '')
		FROM operation o LEFT JOIN loss ON loss.operation = o.id WHERE `+where, args...)
	all := []*Operation{}
	for row := range rows {
		o := &Operation{db: r.DB}
		var lost int64
		var example string
		row.Scan(&o.ID, &o.Kind, &o.Actor, &o.Reason, &o.createdAt, &o.Summary, &o.PendingObjects, &o.LastError, &o.hasRemnants, &lost, &example)
		if lost > 0 {
			text := fmt.Sprintf("%s had gone from the recycle bin, or changed, before the move, such as %s", Plural(lost, "object"), example)
			if o.LastError != nil {
				text = *o.LastError + "; and " + text
			}
			o.LastError = &text
		}
		all = append(all, o)
	}
	return all
}
