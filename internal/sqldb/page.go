package sqldb

import (
	"context"
	"math"

	"winnow/internal/page"
)

// NewestFirst returns a page of a table in falling order of id. read gets what follows WHERE in its query.
func NewestFirst[T any](
	ctx context.Context, db *DB, table string, request page.Request, read func(tx *Tx, where string, args ...any) []T, id func(T) int64,
) (*page.Page[T], error) {
	before := int64(math.MaxInt64)
	reader, err := request.Open(table, &before)
	if err != nil {
		return nil, err
	}
	return View(ctx, db, func(tx *Tx) (*page.Page[T], error) {
		found := read(tx, "id < $1 ORDER BY id DESC LIMIT $2", before, reader.Limit())
		return page.Of(reader, found, func(node T) []any { return []any{id(node)} }, db.Counter("SELECT COUNT(*) FROM "+table)), nil
	})
}
