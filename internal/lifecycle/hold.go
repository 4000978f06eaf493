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
	heldTrash = "d.urn IN (SELECT urn FROM hold)"
	sheltered = "(d.path > '" + objstore.HeldFolder + "' AND d.path < '" + folderEnd(objstore.HeldFolder) + "')"
	// misplaced gives the trash of the store $1 that can be moved now, and whose folder does not fit its holds.
	misplaced = "SELECT d.id FROM trash d WHERE d.store = $1 AND " + heldTrash + " AND NOT " + sheltered + " AND NOT " + arriving +
		" UNION ALL SELECT d.id FROM trash d WHERE d.store = $1 AND " + sheltered + " AND NOT " + heldTrash + " AND NOT " + arriving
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
			return sqldb.Column[int64](tx.Query(misplaced, store)), nil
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

var errInPlace = errors.New("the trash is where it should be")

// relocate moves one deletion's data to its other folder, as an operation of its own.
func (s *Service) relocate(ctx context.Context, store string, id int64) error {
	call := operation.Call{Kind: KindMoveHeldData, Input: map[string]string{"store": store}}
	_, err := operation.Run(ctx, s.runner, call, func(p *operation.Plan, _ *operation.Impact) error {
		var d trash
		if !sqldb.First(p.Query("SELECT "+trashColumns+" FROM trash d WHERE d.id = $2 AND d.id IN ("+misplaced+")", store, id), d.fields()...) {
			return errInPlace
		}
		to, jobs := otherPath(d.path), p.Jobs()
		size := s.survey(p, store, d.path, func(object objstore.Object) { jobs.Add(store, d.prefix, moved(object, d.path, to)) })
		p.Say("Moves %s of %s to %s.", size, d.urn, to)
		p.OnApply(func() { p.Exec("UPDATE trash SET path = $1, moved_by = $2 WHERE id = $3", to, p.Operation, id) })
		return nil
	})
	if errors.Is(err, errInPlace) {
		return nil
	}
	return err
}

// otherPath returns the held folder of a deletion that is in the trash folder, and the other way round.
func otherPath(folder string) string {
	if strings.HasPrefix(folder, objstore.HeldFolder) {
		return objstore.TrashFolder + path.Base(folder) + "/"
	}
	return objstore.HeldFolder + path.Base(folder) + "/"
}
