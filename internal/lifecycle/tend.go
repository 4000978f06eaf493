package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"winnow/internal/operation"
	"winnow/internal/sqldb"
)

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
