package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"winnow/internal/fault"
	"winnow/internal/objstore"
	"winnow/internal/operation"
)

// Sweep purges what has expired. A dry run can forecast another moment with asOf.
func (s *Service) Sweep(ctx context.Context, asOf *time.Time, options operation.Options) (*PurgeReport, error) {
	if asOf != nil && !options.DryRun {
		return nil, fault.Invalid("asOf is a forecast, and needs dryRun; purge erases items before they expire")
	}
	return (&sweep{Service: s, AsOf: asOf}).run(ctx, options)
}

// sweep is one call of Sweep, and its input in the audit log.
type sweep struct {
	*Service `json:"-"`
	AsOf     *time.Time `json:"asOf,omitempty"`

	// reachable has the current rules of each store that answers.
	reachable map[string]rules
	// careful makes the planner try each trash folder before it counts on it.
	careful bool
	// unlisted says which folders were passed over.
	unlisted []string
}

func (s *sweep) run(ctx context.Context, options operation.Options) (*PurgeReport, error) {
	// The stores are asked before the transaction, so that no writer waits for one that is away.
	s.reachable = map[string]rules{}
	for name, store := range s.stores {
		if current, err := currentRules(ctx, store); err == nil {
			s.reachable[name] = current
		}
	}
	call := operation.Call{Kind: KindSweep, Input: s, Options: options}
	report, err := operation.Run(ctx, s.runner, call, s.plan)
	if _, unlisted := errors.AsType[listingError](err); unlisted {
		// Listing everything twice is the price of passing over a folder whole, so it is paid only when one has failed.
		s.careful = true
		return operation.Run(ctx, s.runner, call, s.plan)
	}
	return report, err
}

// currentRules reads a store's rules, which also shows that it can be reached.
func currentRules(ctx context.Context, store objstore.Store) (rules, error) {
	if bucket, ok := store.(objstore.Bucket); ok {
		return bucket.Rules(ctx)
	}
	return nil, store.Ping(ctx)
}

func (s *sweep) plan(p *operation.Plan, report *PurgeReport) error {
	at := p.Now
	if s.AsOf != nil {
		at = s.AsOf.UnixMilli()
	}
	newSelection(p.Tx)
	all := loadTerms(p.Tx)
	for _, store := range slices.Sorted(maps.Keys(all)) {
		// A store that is away must not hold up the others. What belongs to it waits until it is back.
		if current, ok := s.reachable[store]; ok {
			selectExpired(p.Tx, store, terms{all[store].policy, current}, at)
			chooseTrash(p.Tx, "SELECT d.id FROM trash d WHERE "+lapsedTrash+" AND d.id NOT IN (SELECT id FROM chosen)", store)
		} else {
			p.Say("Passes over the store %s, which is unavailable.", store)
		}
	}
	if s.careful {
		s.dropUnlisted(p)
	}
	// Old versions that a bucket's own rule has left are not a sweep's to destroy, unless the policy sets a limit too.
	s.planPurge(p, report, func(d *trash) bool { return all[d.store].policy.dataDays() > 0 })
	return nil
}

// dropUnlisted takes the trash that cannot be listed out of the selection.
func (s *sweep) dropUnlisted(p *operation.Plan) {
	const named = 3
	history := s.history()
	for d := range chosenTrash(p.Tx) {
		if err := s.tryListing(p.Context(), history, d); err != nil {
			p.Exec("DELETE FROM chosen WHERE id = $1", d.id)
			s.unlisted = append(s.unlisted, fmt.Sprintf("%s in store %s", d.path, d.store))
		}
	}
	if n := len(s.unlisted); n > 0 {
		s.unlisted = s.unlisted[:min(n, named)]
		p.Say("Passes over %s that cannot be listed, such as %s.", operation.Plural(int64(n), "trash folder"), strings.Join(s.unlisted, ", "))
	}
}

// tryListing reads all that a purge of some trash would.
func (s *Service) tryListing(ctx context.Context, history history, d *trash) error {
	for _, listing := range append(history.of(ctx, d), s.stores[d.store].List(ctx, d.path)) {
		for _, err := range listing {
			if err != nil {
				return err
			}
		}
	}
	return nil
}
