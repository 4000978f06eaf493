package entity

import (
	"context"

	"winnow/internal/aspect"
	"winnow/internal/sqldb"
)

// StatusAfter returns StatusDeleted for a write that soft-deletes its entity outright, and StatusLive for one that
// restores it. Any other write gives StatusAny, and so does one whose effect depends on what is stored.
func StatusAfter(w *aspect.Write) (StatusFilter, error) {
	switch {
	case w.Change == aspect.Delete && aspect.IsKey(w.URN.Type, w.Aspect):
		return StatusDeleted, nil
	case w.Aspect != aspect.Status || w.Change == aspect.Create || w.Change == aspect.CreateEntity:
		return StatusAny, nil
	}
	v, err := verdictOf(w)
	return [...]StatusFilter{verdictNone: StatusAny, verdictLive: StatusLive, verdictRemoved: StatusDeleted}[v], err
}

// Statuses returns StatusLive or StatusDeleted for each of the URNs that exists.
func (s *Service) Statuses(ctx context.Context, urns []string) (map[string]StatusFilter, error) {
	return sqldb.View(ctx, s.db, func(tx *sqldb.Tx) (map[string]StatusFilter, error) {
		statuses := make(map[string]StatusFilter, len(urns))
		lookup := tx.Lookup("SELECT urn, deleted_at <> 0 FROM entity WHERE urn IN (@rows)", func(row sqldb.Row) {
			var text string
			var deleted bool
			row.Scan(&text, &deleted)
			if statuses[text] = StatusLive; deleted {
				statuses[text] = StatusDeleted
			}
		})
		for _, text := range urns {
			lookup.Add(text)
		}
		lookup.Flush()
		return statuses, nil
	})
}

// Revives reports whether a write brings back an entity that was soft-deleted under no run.
func Revives(w *aspect.Write) bool {
	return w.Run != "" && aspect.ClassOf(w.Aspect) == aspect.ClassDefining
}
