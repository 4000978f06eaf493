package entity

import (
	"context"
	"strings"

	"winnow/internal/sqldb"
)

// Scroll returns up to limit of the matching URNs that follow after in byte order, whether live or soft-deleted.
func (s *Service) Scroll(ctx context.Context, match Match, after string, limit int) ([]string, error) {
	var args sqldb.Args
	where, err := All{match}.condition(&args)
	if err != nil {
		return nil, err
	}
	where += " AND e.urn > " + args.Add(after) + " ORDER BY e.urn LIMIT " + args.Add(limit)
	return sqldb.View(ctx, s.db, func(tx *sqldb.Tx) ([]string, error) {
		return sqldb.Column[string](tx.Query("SELECT e.urn FROM entity e WHERE "+where, args...)), nil
	})
}

// Search is Scroll for callers that page by offset. It also counts all the matches, on the same snapshot.
func (s *Service) Search(ctx context.Context, match Match, offset, limit int) (urns []string, total int64, err error) {
	var args sqldb.Args
	where, err := match.condition(&args)
	if err != nil {
		return nil, 0, err
	}
	err = s.db.Read(ctx, func(tx *sqldb.Tx) error {
		total = tx.Int(countQuery(where, args), args...)
		window := " ORDER BY e.urn LIMIT " + args.Add(limit) + " OFFSET " + args.Add(offset)
		urns = sqldb.Column[string](tx.Query("SELECT e.urn FROM entity e WHERE "+where+window, args...))
		return nil
	})
	return urns, total, err
}

// countQuery counts the entities that meet a Match's condition. Where that tests more than their status, SQLite would
// reach every row through the index of live URNs, which is four times as slow as reading the table.
func countQuery(condition string, args sqldb.Args) string {
	if len(args) > 0 {
		condition = strings.ReplaceAll(condition, StatusLive.condition(), StatusLive.OfFound())
	}
	return "SELECT COUNT(*) FROM entity e WHERE " + condition
}
