package lifecycle

import (
	"context"
	"crypto/rand"
	"strings"
	"time"

	"winnow/internal/entity"
	"winnow/internal/objstore"
	"winnow/internal/operation"
)

// Delete deletes entities, their attached data if asked, or values of one time-series aspect.
func (s *Service) Delete(ctx context.Context, in entity.DeleteInput, options operation.Options) (*entity.DeleteReport, error) {
	call := operation.Call{Kind: entity.KindDeleteEntity, Input: in, Options: options}
	return operation.Run(ctx, s.runner, call, func(p *operation.Plan, report *entity.DeleteReport) error {
		if err := entity.PlanDelete(p, in, report); err != nil || !in.DeleteData {
			return err
		}
		if in.Mode != entity.Hard { // A hard delete is blocked by these holds already.
			p.BlockHeld(`EXISTS (SELECT 1 FROM entity e CROSS JOIN ` + entity.Targets + ` t CROSS JOIN attachment a
				WHERE e.urn = hold.urn AND t.id = e.id AND a.entity = e.id)`)
		}
		return s.planDataDelete(p, report)
	})
}

type attachment struct {
	entity             int64
	urn, store, prefix string
}

// planDataDelete trashes or erases the targets' data, as each store's policy says.
func (s *Service) planDataDelete(p *operation.Plan, report *entity.DeleteReport) error {
	policies, jobs, history := loadPolicies(p.Tx), p.Jobs(), s.history()
	trashed := p.Stage("INSERT INTO trash (entity, urn, store, prefix, path, objects, bytes, deleted_at, written_at, operation, moved_by) @rows")
	emptied := p.Stage("UPDATE attachment SET emptied_by = k.column2 FROM (@rows) k WHERE attachment.entity = k.column1")
	query := "SELECT t.id, t.urn, a.store, a.prefix FROM " + entity.Targets + ` t CROSS JOIN attachment a
		WHERE t.id > $1 AND a.entity = t.id ORDER BY t.id`
	var remains int64
	for a := range inChunks(p.Tx, query, func(a *attachment) []any { return []any{&a.entity, &a.urn, &a.store, &a.prefix} }) {
		if err := checkIdle(p.Tx, a.store, a.prefix); err != nil {
			return err
		}
		policy := policies[a.store]
		p.Cover(policy.String())
		erase, path := policy.erases(), objstore.TrashFolder+strings.ToLower(rand.Text())+"/"
		bucket, _ := s.stores[a.store].(objstore.Bucket)
		var writtenAt int64
		size := s.survey(p, a.store, a.prefix, func(object objstore.Object) {
			move := objstore.Move{Object: object}
			if !erase {
				if move = moved(object, a.prefix, path); bucket != nil {
					p.Fail(bucket.CheckKey(move.To)) // It may be too long in the trash, and would never leave the queue.
				}
			}
			writtenAt = max(writtenAt, object.Modified.UnixMilli())
			jobs.Add(a.store, a.prefix, move)
		})
		if erase {
			remains += eraseRemains(p, jobs, a.store, a.prefix, history.in(p.Context(), a.store, a.prefix, time.Time{}))
		}
		if size.Objects == 0 {
			continue
		}
		emptied.Add(a.entity, p.Operation)
		if erase {
			report.DataErased.Add(size)
		} else {
			report.DataTrashed.Add(size)
			trashed.Add(a.entity, a.urn, a.store, a.prefix, path, size.Objects, size.Bytes, p.Now, writtenAt, p.Operation, p.Operation)
		}
	}
	p.Destroys(report.DataErased.Objects > 0)
	saySize(p, "Moves %s to the recycle bin.", report.DataTrashed)
	saySize(p, "Erases %s.", report.DataErased)
	sayRemains(p, remains)
	return nil
}

func saySize(p *operation.Plan, format string, size operation.DataSize) {
	if size.Objects > 0 {
		p.Say(format, size)
	}
}
