package entity

import (
	"context"
	"strings"

	"winnow/internal/sqldb"
)

// Match is a test of an entity: a *Filter, a HasStatus, or a combination of other tests.
type Match interface {
	// condition is on the row e of the table entity.
	condition(args *sqldb.Args) (string, error)
}

type (
	// All matches what every member matches. Without members, that is everything.
	All []Match
	// Any matches what some member matches. Without members, that is nothing.
	Any []Match
	// Not matches what its test does not.
	Not struct{ Match }
	// HasStatus matches the live or the soft-deleted entities.
	HasStatus StatusFilter
)

func (m All) condition(args *sqldb.Args) (string, error) { return combine(args, m, " AND ", "TRUE") }
func (m Any) condition(args *sqldb.Args) (string, error) { return combine(args, m, " OR ", "FALSE") }

//nolint:unparam // The signature is that of Match.
func (m HasStatus) condition(*sqldb.Args) (string, error) { return StatusFilter(m).condition(), nil }

func (m Not) condition(args *sqldb.Args) (string, error) {
	condition, err := m.Match.condition(args)
	return "NOT (" + condition + ")", err
}

func combine(args *sqldb.Args, members []Match, operator, empty string) (string, error) {
	if len(members) == 0 {
		return empty, nil
	}
	conditions := make([]string, len(members))
	for i, member := range members {
		condition, err := member.condition(args)
		if err != nil {
			return "", err
		}
		conditions[i] = "(" + condition + ")"
	}
	return "(" + strings.Join(conditions, operator) + ")", nil
}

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
		total = tx.Int("SELECT COUNT(*) FROM entity e WHERE "+where, args...)
		window := " ORDER BY e.urn LIMIT " + args.Add(limit) + " OFFSET " + args.Add(offset)
		urns = sqldb.Column[string](tx.Query("SELECT e.urn FROM entity e WHERE "+where+window, args...))
		return nil
	})
	return urns, total, err
}
