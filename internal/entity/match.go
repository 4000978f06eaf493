package entity

import (
	"slices"
	"strings"

	"winnow/internal/sqldb"
)

// StatusFilter chooses entities by whether they are soft-deleted.
type StatusFilter string

// The status filters.
const (
	StatusLive    StatusFilter = "LIVE"
	StatusDeleted StatusFilter = "DELETED"
	StatusAny     StatusFilter = "ANY"
)

// condition is on the row e of the table entity.
func (s StatusFilter) condition() string {
	switch s {
	case StatusAny:
		return "TRUE"
	case StatusDeleted:
		return "e.deleted_at <> 0"
	default:
		return "e.deleted_at = 0"
	}
}

// OfFound is condition for a row that is found some other way, such as by its id.
func (s StatusFilter) OfFound() string { return unindexed(s.condition()) }

// unindexed keeps a planner from answering a condition with an index. If PostgreSQL's statistics date from when few rows
// met it, it would take that index for nearly empty, and read all of it for each row of a join.
func unindexed(condition string) string { return "COALESCE(" + condition + ", FALSE)" }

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

// condition starts from a container's descendants if it has to find them anyway, since they have no index.
func (m All) condition(args *sqldb.Args) (string, error) {
	conditions, err := conditions(args, m)
	if lead := slices.IndexFunc(m, needsContainer); lead >= 0 {
		for i := range conditions {
			if i != lead {
				conditions[i] = unindexed(conditions[i])
			}
		}
	}
	return combine(conditions, " AND ", "TRUE"), err
}

func (m Any) condition(args *sqldb.Args) (string, error) {
	conditions, err := conditions(args, m)
	return combine(conditions, " OR ", "FALSE"), err
}

func (m HasStatus) condition(*sqldb.Args) (string, error) { return StatusFilter(m).condition(), nil }

func (m Not) condition(args *sqldb.Args) (string, error) {
	condition, err := m.Match.condition(args)
	return "NOT (" + condition + ")", err
}

// needsContainer reports whether all that a test matches is below some container.
func needsContainer(m Match) bool {
	switch m := m.(type) {
	case *Filter:
		return m != nil && m.Container != nil
	case All:
		return slices.ContainsFunc(m, needsContainer)
	case Any:
		return len(m) == 1 && needsContainer(m[0])
	}
	return false
}

func conditions(args *sqldb.Args, members []Match) ([]string, error) {
	all := make([]string, len(members))
	for i, member := range members {
		condition, err := member.condition(args)
		if err != nil {
			return nil, err
		}
		all[i] = "(" + condition + ")"
	}
	return all, nil
}

func combine(conditions []string, operator, empty string) string {
	if len(conditions) == 0 {
		return empty
	}
	return "(" + strings.Join(conditions, operator) + ")"
}
