package entity

import (
	"context"
	"slices"
	"time"

	"winnow/internal/aspect"
	"winnow/internal/operation"
	"winnow/internal/page"
	"winnow/internal/sqldb"
	"winnow/internal/urn"
)

// Entity is an entity as it was when it was read. Its methods read what is there when they are called.
type Entity struct {
	URN       string
	Type      string
	Name      string
	Platform  *string
	Env       *string
	Deleted   bool
	DeletedAt *time.Time
	Data      *DataLocation

	id         int64
	hasSamples bool
	service    *Service
}

// DataLocation is the folder that holds an entity's data.
type DataLocation struct {
	Store  string
	Prefix string
}

// Entity returns one entity, or nil.
func (s *Service) Entity(ctx context.Context, text string, includeDeleted bool) (*Entity, error) {
	if _, err := urn.Parse(text); err != nil {
		return nil, err
	}
	return sqldb.View(ctx, s.db, func(tx *sqldb.Tx) (*Entity, error) {
		if e := s.Load(tx, text); e != nil && (includeDeleted || !e.Deleted) {
			return e, nil
		}
		return nil, nil
	})
}

// Load returns a live or soft-deleted entity as a transaction sees it, or nil.
func (s *Service) Load(tx *sqldb.Tx, text string) *Entity {
	if found := s.entities(tx, "e.urn = $1", text); len(found) > 0 {
		return found[0]
	}
	return nil
}

// Entities returns a page of the entities that match, in byte order of their URNs. filter may be nil.
func (s *Service) Entities(ctx context.Context, filter *Filter, status StatusFilter, request page.Request) (*page.Page[*Entity], error) {
	var after string
	reader, err := request.Open("entities", &after)
	if err != nil {
		return nil, err
	}
	var args sqldb.Args
	where, err := All{filter, HasStatus(status)}.condition(&args)
	if err != nil {
		return nil, err
	}
	count := s.db.Counter(countQuery(where, args), slices.Clone(args)...)
	where += " AND e.urn > " + args.Add(after) + " ORDER BY e.urn LIMIT " + args.Add(reader.Limit())
	return sqldb.View(ctx, s.db, func(tx *sqldb.Tx) (*page.Page[*Entity], error) {
		return page.Of(reader, s.entities(tx, where, args...), func(e *Entity) []any { return []any{e.URN} }, count), nil
	})
}

// entities chooses the rows first, so that only those of the page are joined.
func (s *Service) entities(tx *sqldb.Tx, where string, args ...any) []*Entity {
	var all []*Entity
	for row := range tx.Query("SELECT "+recordColumns+`, a.store, a.prefix, EXISTS (SELECT 1 FROM sample s WHERE s.entity = k.id)
		FROM (SELECT e.id FROM entity e WHERE `+where+`) k CROSS JOIN entity e CROSS JOIN head h
		LEFT JOIN attachment a ON a.entity = k.id WHERE e.id = k.id AND h.entity = k.id ORDER BY e.urn`, args...) {
		var store, prefix *string
		var hasSamples bool
		r := record{tx: tx}
		r.scan(row, &store, &prefix, &hasSamples)
		facts := r.facts(aspect.URNFacts(r.urn))
		e := &Entity{
			URN: r.urn.Text, Type: r.urn.Type, Name: facts.Name, Platform: sqldb.Optional(facts.Platform),
			Deleted: r.deleted, id: r.id, hasSamples: hasSamples, service: s,
		}
		if len(facts.Envs) > 0 {
			e.Env = &facts.Envs[0]
		}
		if r.deleted {
			e.DeletedAt = new(sqldb.Time(r.deletedAt))
		}
		if store != nil {
			e.Data = &DataLocation{Store: *store, Prefix: *prefix}
		}
		all = append(all, e)
	}
	return all
}

// ReferencedBy returns a page of the references to the entity from live entities, oldest source first.
func (e *Entity) ReferencedBy(ctx context.Context, request page.Request) (*page.Page[*operation.Reference], error) {
	var afterSource int64
	var afterAspect string
	reader, err := request.Open("references", &afterSource, &afterAspect)
	if err != nil {
		return nil, err
	}
	from := " FROM link l CROSS JOIN entity e WHERE l.target = $1 AND l.relationship <> '' AND e.id = l.source AND " + StatusLive.OfFound()
	return sqldb.View(ctx, e.service.db, func(tx *sqldb.Tx) (*page.Page[*operation.Reference], error) {
		var nodes []*operation.Reference
		ids := map[string]int64{}
		for row := range tx.Query("SELECT e.id, e.urn, l.aspect, l.relationship"+from+
			" AND (l.source, l.aspect) > ($2, $3) ORDER BY l.source, l.aspect LIMIT $4", e.URN, afterSource, afterAspect, reader.Limit()) {
			var id int64
			r := &operation.Reference{Target: e.URN}
			row.Scan(&id, &r.Source, &r.Aspect, &r.Relationship)
			nodes, ids[r.Source] = append(nodes, r), id
		}
		key := func(r *operation.Reference) []any { return []any{ids[r.Source], r.Aspect} }
		return page.Of(reader, nodes, key, e.service.db.Counter("SELECT COUNT(*)"+from, e.URN)), nil
	})
}
