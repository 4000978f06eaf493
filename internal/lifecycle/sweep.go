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
	"winnow/internal/sqldb"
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
	for d := range chosenTrash(p.Tx) {
		if err := s.tryListing(p.Context(), d); err != nil {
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
func (s *Service) tryListing(ctx context.Context, d *trash) error {
	for _, listing := range append(s.remains(ctx, d), s.stores[d.store].List(ctx, d.path)) {
		for _, err := range listing {
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// Tend is the janitor's pass. An idle one takes no write lock, and calls a bucket only once in rulesInterval.
func (s *Service) Tend(ctx context.Context) error {
	return errors.Join(s.tendRules(ctx), s.tendExpiry(ctx), s.shelter(ctx))
}

// idlePass is a pass of the janitor that found nothing to do.
type idlePass struct {
	at int64
	// operation is the newest record in the audit log at that time.
	operation int64
}

// dueStores returns the rules of each store in which something has expired.
//
// Parked and held entities stay past their time, and would be read again on every pass. What keeps one from expiring ends
// only with an operation, or with a write that also restarts its clock. So without a new operation, an idle pass need
// look only at those whose time has come since the last one.
func (s *Service) dueStores(tx *sqldb.Tx) (map[string]rules, error) {
	now, since := idlePass{tx.Now, tx.Int("SELECT MAX(id) FROM operation")}, int64(0)
	if last := s.idle.Swap(nil); last != nil && last.operation == now.operation {
		since = last.at
	}
	due := map[string]rules{}
	for store, t := range loadTerms(tx) {
		if anyExpired(tx, store, t, since) {
			due[store] = t.rules
		}
	}
	if len(due) == 0 && tx.Err() == nil {
		s.idle.Store(&now)
	}
	return due, nil
}

// tendExpiry sweeps if anything has expired.
func (s *Service) tendExpiry(ctx context.Context) error {
	due, err := sqldb.View(ctx, s.db, s.dueStores)
	// What belongs to a store that is away would be passed over, after taking the write lock on every pass.
	maps.DeleteFunc(due, func(store string, _ rules) bool { return s.stores[store] == nil || s.stores[store].Ping(ctx) != nil })
	if len(due) == 0 {
		return err
	}
	pass := &sweep{Service: s}
	_, err = pass.run(ctx, operation.Options{Force: true, SkipEmpty: true})
	if len(pass.unlisted) > 0 {
		err = errors.Join(err, fmt.Errorf("expiry passes over trash that cannot be listed: %s", strings.Join(pass.unlisted, ", ")))
	}
	for store, bucket := range s.buckets() {
		// Under rules that have since been changed, something could seem due on every pass.
		known, isDue := due[store]
		if current, ok := pass.reachable[store]; isDue && ok && !slices.Equal(known, current) {
			err = errors.Join(err, s.syncRules(ctx, store, bucket))
		}
	}
	return err
}
