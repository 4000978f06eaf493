package operation

import (
	"context"
	"fmt"
	"sync"

	"winnow/internal/fault"
	"winnow/internal/page"
	"winnow/internal/sqldb"
)

// List numbers one of a report's lists. The numbers are stored, so they never change.
type List int64

// The lists that reports have.
const (
	ListEntities   List = 1
	ListReferences List = 2
	ListOrphans    List = 3
	ListEdited     List = 4
	ListDataLost   List = 5
	ListUnsafe     List = 6
	ListRestored   List = 7
	ListHidden     List = 8
)

// A dry run keeps its lists in a scratch twin of report_item.
const (
	previewTable   = "preview_item"
	previewColumns = `(operation BIGINT, list BIGINT, number BIGINT, urn TEXT, aspect TEXT, target TEXT, relationship TEXT,
		PRIMARY KEY (operation, list, number)) WITHOUT ROWID`
)

func itemTable(operation int64) string {
	if operation == 0 {
		return previewTable
	}
	return "report_item"
}

// Reference is a field of one entity that names another.
type Reference struct {
	Source       string
	Aspect       string
	Relationship string
	Target       string
}

// ListURNs fills a list from a query with the column urn, and returns its length.
// It does not add to the digest: not everything that a report mentions is affected by the call.
func (p *Plan) ListURNs(list List, query string, args ...any) int64 {
	return p.fill(list, "urn, '', '', ''", "urn", query, args)
}

// ListReferences is ListURNs for a query with the columns urn, aspect, target and relationship.
func (p *Plan) ListReferences(list List, query string, args ...any) int64 {
	return p.fill(list, "urn, aspect, target, relationship", "urn, aspect, target", query, args)
}

func (p *Plan) fill(list List, columns, order, query string, args []any) int64 {
	return p.Exec(fmt.Sprintf("INSERT INTO %s SELECT %d, %d, ROW_NUMBER() OVER (ORDER BY %s), %s FROM (%s) item",
		itemTable(p.Operation), p.Operation, list, order, columns, query), args...)
}

// Listed returns a query for the column urn of a list that has been filled. It goes through them in order.
func (p *Plan) Listed(list List) string {
	return fmt.Sprintf("SELECT urn FROM %s WHERE operation = %d AND list = %d", itemTable(p.Operation), p.Operation, list)
}

// CoverList adds a list to the digest.
func (p *Plan) CoverList(list List) {
	p.CoverRows("SELECT urn, aspect, target FROM "+itemTable(p.Operation)+
		" WHERE operation = $1 AND list = $2 ORDER BY number", p.Operation, int64(list))
}

// source runs a function on the transaction that can see a report's lists.
type source func(context.Context, func(*sqldb.Tx) error) error

// snapshotSource shares a dry run's transaction between the goroutines that read its lists.
func snapshotSource(tx *sqldb.Tx) source {
	var turn sync.Mutex
	return func(_ context.Context, fn func(*sqldb.Tx) error) error {
		turn.Lock()
		defer turn.Unlock()
		return tx.Result(fn(tx))
	}
}

// URNs returns a page of one of the report's lists of URNs.
func (i *Impact) URNs(ctx context.Context, list List, request page.Request) (*page.Page[string], error) {
	return readList(ctx, i, list, request, func(item *Reference) string { return item.Source })
}

// ReferenceList returns a page of the report's references.
func (i *Impact) ReferenceList(ctx context.Context, request page.Request) (*page.Page[*Reference], error) {
	return readList(ctx, i, ListReferences, request, func(item *Reference) *Reference { return item })
}

func readList[T any](ctx context.Context, i *Impact, list List, request page.Request, node func(*Reference) T) (*page.Page[T], error) {
	plan, after := i.Plan, int64(0)
	reader, err := request.Open(fmt.Sprint("report", list), &plan, &after)
	if err != nil {
		return nil, err
	}
	if plan != i.Plan {
		return nil, fault.New(fault.PlanChanged, "the cursor belongs to another plan; read the list again from its start")
	}
	from := " FROM " + itemTable(i.OperationID) + " WHERE operation = $1 AND list = $2"
	var nodes []T
	err = i.source(ctx, func(tx *sqldb.Tx) error {
		for row := range tx.Query("SELECT urn, aspect, target, relationship"+from+" AND number > $3 ORDER BY number LIMIT $4",
			i.OperationID, int64(list), after, reader.Limit()) {
			var r Reference
			row.Scan(&r.Source, &r.Aspect, &r.Target, &r.Relationship)
			nodes = append(nodes, node(&r))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	last := func(T) []any { return []any{i.Plan, after + int64(min(len(nodes), request.First))} }
	count := func(ctx context.Context) (n int64, err error) {
		err = i.source(ctx, func(tx *sqldb.Tx) error {
			n = tx.Int("SELECT MAX(number)"+from, i.OperationID, int64(list))
			return nil
		})
		return n, err
	}
	return page.Of(reader, nodes, last, count), nil
}
