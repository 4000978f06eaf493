package entity

import (
	"context"
	"time"

	"winnow/internal/limit"
	"winnow/internal/sqldb"
)

// NewestValues returns up to n values of a time-series aspect that pass a test, newest first. Either end may be nil.
func (e *Entity) NewestValues(
	ctx context.Context, name string, start, end *time.Time, n int, passes func(value []byte) bool,
) ([][]byte, error) {
	r := sampleRange{name, start, end}
	if err := r.check(); err != nil {
		return nil, err
	}
	var args sqldb.Args
	where := r.condition(&args) + " AND NOT s.replaced AND s.entity = " + args.Add(e.id) + " ORDER BY s.at DESC, s.identity DESC"
	return sqldb.View(ctx, e.service.db, func(tx *sqldb.Tx) ([][]byte, error) {
		var values [][]byte
		for row := range tx.Query("SELECT (SELECT data FROM sample_body b WHERE b.id = s.body) FROM sample s WHERE "+where, args...) {
			if len(values) == n {
				break
			}
			var value []byte
			if row.Scan(&value); passes(value) {
				tx.Fail(limit.Load(ctx, len(value)))
				values = append(values, value)
			}
		}
		return values, nil
	})
}
