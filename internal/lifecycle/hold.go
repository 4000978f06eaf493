package lifecycle

import (
	"context"
	"errors"
	"path"
	"strings"

	"github.com/rs/zerolog"

	"winnow/internal/entity"
	"winnow/internal/fault"
	"winnow/internal/objstore"
	"winnow/internal/operation"
	"winnow/internal/sqldb"
)

// These conditions are on the row d of trash.
var (
	sheltered = "(d.path > '" + objstore.HeldFolder + "' AND d.path < '" + folderEnd(objstore.HeldFolder) + "')"
	// misplaced is true if it can be moved now, and its folder does not fit its holds.
	misplaced = "(" + held("d.urn") + ") <> " + sheltered + " AND NOT " + arriving
)

// These queries on the store $1 start from the holds and the held folder, so that they do not grow with the bin.
var (
	// heldTrash gives the ids of the trash d under a hold, and takes further conditions.
	heldTrash    = "SELECT d.id FROM hold h CROSS JOIN trash d WHERE d.urn = h.urn AND d.store = $1"
	allMisplaced = heldTrash + " AND " + misplaced + " UNION SELECT d.id FROM trash d WHERE d.store = $1 AND " + sheltered + " AND " + misplaced
	// exposedTrash gives the held trash that the bucket's rule could still reach.
	exposedTrash = heldTrash + " AND (NOT " + sheltered + " OR " + arriving + ")"
)

// PlaceHold holds the entity that the input names with its data, or the trashed data that it has left.
func (s *Service) PlaceHold(ctx context.Context, in operation.HoldInput) (*operation.Hold, error) {
	hold, err := s.runner.PlaceHold(ctx, in, func(tx *sqldb.Tx) error {
		_, err := entity.Find(tx, *in.URN)
		if fault.Is(err, fault.NotFound) && tx.Exists("SELECT 1 FROM trash WHERE urn = $1", *in.URN) {
			tx.Exec("DELETE FROM data_hold WHERE urn = $1 OR urn NOT IN (SELECT urn FROM hold)", *in.URN)
			tx.Exec("INSERT INTO data_hold (urn) VALUES ($1)", *in.URN)
			return nil
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	// The hold stands whatever happens here, and the recycle bin shows data that is still exposed.
	if err := s.shelter(ctx); err != nil {
		zerolog.Ctx(ctx).Warn().Err(err).Int64("hold", hold.ID).Msg("work is left for the janitor")
	}
	return hold, nil
}

// shelter moves held trash out of reach of its bucket's rule, which knows no holds, and back once it is released. It
// does so even where there is no rule yet.
func (s *Service) shelter(ctx context.Context) error {
	var errs []error
	for store, bucket := range s.buckets() {
		ids, err := sqldb.View(ctx, s.db, func(tx *sqldb.Tx) ([]int64, error) {
			return sqldb.Column[int64](tx.Query(allMisplaced, store)), nil
		})
		if len(ids) > 0 {
			err = bucket.Ping(ctx) // Other writers should not have to wait while a planner finds that out.
		}
		if errs = append(errs, err); err != nil {
			continue
		}
		for _, id := range ids {
			errs = append(errs, s.relocate(ctx, store, id))
		}
	}
	return errors.Join(errs...)
}

// relocate moves one deletion's data to its other folder, as an operation of its own.
func (s *Service) relocate(ctx context.Context, store string, id int64) error {
	call := operation.Call{Kind: KindMoveHeldData, Input: map[string]string{"store": store}}
	_, err := operation.Run(ctx, s.runner, call, func(p *operation.Plan, _ *operation.Impact) error {
		var d trash
		if !sqldb.First(p.Query("SELECT "+trashColumns+" FROM trash d WHERE d.id = $1 AND "+misplaced, id), d.fields()...) {
			return operation.ErrEmpty // Another caller, or the janitor, was first.
		}
		to, jobs := otherPath(d.path), p.Jobs()
		size := s.survey(p, store, d.path, func(object objstore.Object) { jobs.Add(store, d.prefix, moved(object, d.path, to)) })
		p.Say("Moves %s of %s to %s.", size, d.urn, to)
		p.OnApply(func() { p.Exec("UPDATE trash SET path = $1, moved_by = $2 WHERE id = $3", to, p.Operation, id) })
		return nil
	})
	return err
}

// otherPath returns the held folder of a deletion that is in the trash folder, and the other way round.
func otherPath(folder string) string {
	if strings.HasPrefix(folder, objstore.HeldFolder) {
		return objstore.TrashFolder + path.Base(folder) + "/"
	}
	return objstore.HeldFolder + path.Base(folder) + "/"
}
