package entity

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"winnow/internal/aspect"
	"winnow/internal/limit"
	"winnow/internal/sqldb"
)

// AspectVersion is a value that an aspect has or had.
type AspectVersion struct {
	Value     json.RawMessage
	RunID     *string
	WrittenAt time.Time
}

func (r *record) version(s slot, runs runNames) AspectVersion {
	return AspectVersion{Value: r.body(s.value), RunID: runs.of(s.run), WrittenAt: sqldb.Time(s.at)}
}

// Aspect is the current value of a versioned aspect, with the run and time of its newest write.
type Aspect struct {
	AspectVersion
	Name string

	entity int64
}

// Aspects returns the current aspects of each entity, by name, from one snapshot.
func (s *Service) Aspects(ctx context.Context, entities []*Entity) ([][]*Aspect, error) {
	return s.aspects(ctx, entities, func(string) bool { return true })
}

// NamedAspect returns one aspect of each entity, or nil where it has none.
func (s *Service) NamedAspect(ctx context.Context, entities []*Entity, name string) ([]*Aspect, error) {
	found, err := s.aspects(ctx, entities, func(other string) bool { return other == name })
	if err != nil {
		return nil, err
	}
	all := make([]*Aspect, len(entities))
	for i := range found {
		if len(found[i]) > 0 {
			all[i] = found[i][0]
		}
	}
	return all, nil
}

// Aspect returns one of the entity's aspects, or nil.
func (e *Entity) Aspect(ctx context.Context, name string) (*Aspect, error) {
	found, err := e.service.NamedAspect(ctx, []*Entity{e}, name)
	if err != nil {
		return nil, err
	}
	return found[0], nil
}

func (s *Service) aspects(ctx context.Context, entities []*Entity, wanted func(name string) bool) ([][]*Aspect, error) {
	return sqldb.View(ctx, s.db, func(tx *sqldb.Tx) ([][]*Aspect, error) { return readAspects(tx, entities, wanted), nil })
}

func readAspects(tx *sqldb.Tx, entities []*Entity, wanted func(name string) bool) [][]*Aspect {
	byID, runs := loadHeads(tx, entities, wanted), newRunNames(tx)
	all := make([][]*Aspect, len(entities))
	for i, e := range entities {
		all[i] = []*Aspect{}
		r := byID[e.id]
		if r == nil {
			continue // It has been erased since it was read.
		}
		for _, s := range r.shownSlots(wanted) {
			all[i] = append(all[i], &Aspect{AspectVersion: r.version(s, runs), Name: s.aspect, entity: e.id})
		}
	}
	return all
}

// loadHeads loads records without their logs, and the bundles of the wanted aspects.
func loadHeads(tx *sqldb.Tx, entities []*Entity, wanted func(string) bool) map[int64]*record {
	byID := make(map[int64]*record, len(entities))
	heads := tx.Lookup("SELECT "+recordColumns+" FROM (@rows) k CROSS JOIN entity e CROSS JOIN head h WHERE e.id = k.column1 AND h.entity = e.id",
		func(row sqldb.Row) {
			r := &record{tx: tx, bundles: map[int64][]byte{}}
			r.scan(row)
			byID[r.id] = r
		})
	for _, e := range entities {
		heads.Add(e.id)
	}
	heads.Flush()

	bundles := tx.Lookup(`SELECT b.entity, b.number, b.data FROM (@rows) k CROSS JOIN bundle b
		WHERE b.entity = k.column1 AND b.number = k.column2`, func(row sqldb.Row) {
		var id, number int64
		var data []byte
		if row.Scan(&id, &number, &data); byID[id] != nil {
			byID[id].bundles[number] = expand(data)
			tx.Fail(limit.Load(tx.Context(), len(byID[id].bundles[number])))
		}
	})
	for _, r := range byID {
		var asked []int64
		for _, s := range r.slots {
			if wanted(s.aspect) && !slices.Contains(asked, s.value.bundle) {
				asked = append(asked, s.value.bundle)
				bundles.Add(r.id, s.value.bundle)
			}
		}
	}
	bundles.Flush()
	return byID
}

// shownSlots returns the wanted aspects as callers see them: status says whether the entity is deleted, whatever was
// written there. A live entity that was never given a status has none, so a restore leaves it exactly as it was.
func (r *record) shownSlots(wanted func(string) bool) []slot {
	shown := head{slots: slices.DeleteFunc(slices.Clone(r.slots), func(s slot) bool { return !wanted(s.aspect) })}
	if wanted(aspect.Status) {
		status := r.slot(aspect.Status)
		if body := r.body(status.value); (body != nil && aspect.Removed(body)) != r.deleted {
			shown.set(slot{aspect: aspect.Status, value: r.newValue(aspect.Status, aspect.WithRemoved(body, r.deleted)), at: max(status.at, r.deletedAt)})
		}
	}
	return shown.slots
}
