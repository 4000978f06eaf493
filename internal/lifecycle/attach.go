package lifecycle

import (
	"context"
	"fmt"

	"winnow/internal/entity"
	"winnow/internal/fault"
	"winnow/internal/operation"
	"winnow/internal/sqldb"
)

// Attach declares that the objects under a prefix are a live entity's data. Repeating it changes nothing.
func (s *Service) Attach(ctx context.Context, urn, store, prefix string) (*entity.Entity, error) {
	objects, err := s.stores.Get(store)
	if err != nil {
		return nil, err
	}
	if prefix, err = parsePrefix(prefix); err != nil {
		return nil, err
	}
	// A server may take the listing below as its first use of the store, which a mistyped URN should not be.
	if _, err := sqldb.View(ctx, s.db, func(tx *sqldb.Tx) (int64, error) { return entity.Find(tx, urn) }); err != nil {
		return nil, err
	}
	if _, err := isEmpty(ctx, objects, prefix); err != nil {
		return nil, err // Better now than when the data is to be deleted.
	}
	var attached *entity.Entity
	err = s.db.Write(ctx, sqldb.Exclusive, func(tx *sqldb.Tx) error {
		if err := s.attach(tx, urn, entity.DataLocation{Store: store, Prefix: prefix}); err != nil {
			return err
		}
		attached = s.entities.Load(tx, urn)
		return nil
	})
	return attached, err
}

func (s *Service) attach(tx *sqldb.Tx, urn string, at entity.DataLocation) error {
	id, err := entity.Find(tx, urn)
	if err != nil {
		return err
	}
	switch e := s.entities.Load(tx, urn); {
	case e == nil:
		return tx.Err()
	case e.Deleted:
		// Its data would decide which policy it follows, and could make it expire on the spot.
		return fault.New(fault.NotFound, "%s is soft-deleted; restore it first", urn)
	case e.Data != nil && *e.Data == at:
		return nil
	case e.Data != nil:
		return fault.New(fault.Conflict, "%s already has its data at %s in store %s", urn, e.Data.Prefix, e.Data.Store)
	}
	if owner, theirs := otherOwner(tx, id, at.Store, at.Prefix); owner != "" {
		return fault.Invalid("the prefix %s overlaps %s, the data of %s", at.Prefix, theirs, owner)
	}
	if err := checkIdle(tx, at.Store, at.Prefix); err != nil {
		return err
	}
	tx.Exec("INSERT INTO attachment (entity, store, prefix, emptied_by) VALUES ($1, $2, $3, 0)", id, at.Store, at.Prefix)
	operation.Record(tx, "attachData", map[string]string{"urn": urn, "store": at.Store, "prefix": at.Prefix}, "",
		fmt.Sprintf("Attaches %s in store %s to %s.", at.Prefix, at.Store, urn))
	return nil
}
