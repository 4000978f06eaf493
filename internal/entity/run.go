package entity

import (
	"context"
	"time"

	"winnow/internal/aspect"
	"winnow/internal/fault"
	"winnow/internal/operation"
	"winnow/internal/page"
	"winnow/internal/sqldb"
)

// RunStatus says whether a run's writes stand.
type RunStatus string

// The states of a run.
const (
	RunActive     RunStatus = "ACTIVE"
	RunRolledBack RunStatus = "ROLLED_BACK"
)

// Run is an ingestion run.
type Run struct {
	ID string

	number, startedAt, lastWriteAt int64
	rolledBack                     bool
	db                             *sqldb.DB
}

// Run returns one run, or nil.
func (s *Service) Run(ctx context.Context, id string) (*Run, error) {
	name, err := aspect.RunID(id)
	if err != nil {
		return nil, fault.At(err, "id")
	}
	return sqldb.View(ctx, s.db, func(tx *sqldb.Tx) (*Run, error) {
		if found := s.runs(tx, "name = $1", name); len(found) > 0 {
			return found[0], nil
		}
		return nil, nil
	})
}

// Runs returns a page of the runs, newest first.
func (s *Service) Runs(ctx context.Context, request page.Request) (*page.Page[*Run], error) {
	return sqldb.NewestFirst(ctx, s.db, "run", request, s.runs, func(r *Run) int64 { return r.number })
}

func (s *Service) runs(tx *sqldb.Tx, where string, args ...any) []*Run {
	rows := tx.Query("SELECT id, name, started_at, last_write_at, rolled_back FROM run WHERE "+where, args...)
	return sqldb.Collect(rows, func(r *Run) []any {
		r.db = s.db
		return []any{&r.number, &r.ID, &r.startedAt, &r.lastWriteAt, &r.rolledBack}
	})
}

// RunSummary is a run's line in a list.
type RunSummary struct {
	ID          string
	LastWriteAt time.Time
	// Rows is the sum of the run's Aspects.
	Rows int64
}

// RunSummaries lists up to limit runs, newest first, after passing over offset of them.
func (s *Service) RunSummaries(ctx context.Context, includeRolledBack bool, offset, limit int) ([]RunSummary, error) {
	return sqldb.View(ctx, s.db, func(tx *sqldb.Tx) (all []RunSummary, _ error) {
		for row := range tx.Query(`SELECT r.name, r.last_write_at,
			(SELECT CAST(COALESCE(SUM(t.total), 0) AS BIGINT) FROM tally t WHERE t.run = r.id AND t.aspect <> $1)
			FROM run r WHERE $2 OR NOT r.rolled_back ORDER BY r.id DESC LIMIT $3 OFFSET $4`, anyAspect, includeRolledBack, limit, offset) {
			var summary RunSummary
			var at int64
			row.Scan(&summary.ID, &at, &summary.Rows)
			summary.LastWriteAt = sqldb.Time(at)
			all = append(all, summary)
		}
		return all, nil
	})
}

// Status says whether the run has been rolled back since its last write.
func (r *Run) Status() RunStatus {
	if r.rolledBack {
		return RunRolledBack
	}
	return RunActive
}

// StartedAt returns when the run's first write arrived.
func (r *Run) StartedAt() time.Time { return sqldb.Time(r.startedAt) }

// LastWriteAt returns when the run's last write arrived.
func (r *Run) LastWriteAt() time.Time { return sqldb.Time(r.lastWriteAt) }

// largeRun is the number of entities from which walking all URNs in order fills a page sooner than sorting the run's.
const largeRun = 20_000

// Entities lists the live and soft-deleted entities in which the run has a write.
func (r *Run) Entities(ctx context.Context, request page.Request) (*page.Page[string], error) {
	const (
		commits = "SELECT entity FROM log WHERE run = $1 AND run <> 0 AND weight <> 0"
		samples = "SELECT entity FROM sample WHERE run = $1 AND run <> 0"
	)
	size, err := r.db.Counter("SELECT total FROM tally WHERE run = $1 AND aspect = $2", r.number, anyAspect)(ctx)
	if err != nil {
		return nil, err
	}
	from := "(" + commits + " UNION " + samples + ") w CROSS JOIN entity e WHERE e.id = w.entity"
	switch {
	case request == page.Request{}:
		// Only the count is wanted, and any one entity shows that a page follows.
		from = "entity e WHERE e.id = COALESCE((" + commits + " LIMIT 1), (" + samples + " LIMIT 1))"
	case size >= largeRun:
		from = "entity e WHERE EXISTS (" + commits + " AND entity = e.id UNION ALL " + samples + " AND entity = e.id)"
	}
	return r.urns(ctx, "run entities", request, from, func(context.Context) (int64, error) { return size, nil })
}

// UnsafeEntities lists the entities that the run's rollback has parked.
func (r *Run) UnsafeEntities(ctx context.Context, request page.Request) (*page.Page[string], error) {
	const from = "entity e WHERE e.parked_by = $1 AND e.parked_by <> 0"
	return r.urns(ctx, "parked entities", request, from, r.db.Counter("SELECT COUNT(*) FROM "+from, r.number))
}

func (r *Run) urns(ctx context.Context, list string, request page.Request, from string, count page.Counter) (*page.Page[string], error) {
	var after string
	reader, err := request.Open(list, &after)
	if err != nil {
		return nil, err
	}
	return sqldb.View(ctx, r.db, func(tx *sqldb.Tx) (*page.Page[string], error) {
		rows := tx.Query("SELECT e.urn FROM "+from+" AND e.urn > $2 ORDER BY e.urn LIMIT $3", r.number, after, reader.Limit())
		return page.Of(reader, sqldb.Column[string](rows), func(text string) []any { return []any{text} }, count), nil
	})
}

// Aspects counts, for each aspect, the entities or time-series values that the run wrote it to.
func (r *Run) Aspects(ctx context.Context) ([]operation.Count, error) {
	return sqldb.View(ctx, r.db, func(tx *sqldb.Tx) ([]operation.Count, error) {
		return counts(tx, "SELECT aspect, total FROM tally WHERE run = $1 AND aspect <> $2 AND total > 0 ORDER BY aspect", r.number, anyAspect), nil
	})
}

// runNames finds the names of runs within one transaction. An edit's run has none.
type runNames struct {
	tx    *sqldb.Tx
	known map[int64]*string
}

func newRunNames(tx *sqldb.Tx) runNames {
	return runNames{tx: tx, known: map[int64]*string{0: nil}}
}

func (n runNames) of(run int64) *string {
	name, ok := n.known[run]
	if !ok {
		sqldb.First(n.tx.Query("SELECT name FROM run WHERE id = $1", run), &name)
		n.known[run] = name
	}
	return name
}
