package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"winnow/internal/fault"
	"winnow/internal/objstore"
	"winnow/internal/sqldb"
)

// How long the janitor leaves a bucket's rules alone after it has succeeded, and after it has failed.
const (
	rulesInterval = int64(time.Hour / time.Millisecond)
	rulesRetry    = int64(time.Minute / time.Millisecond)
)

// buckets yields the stores that are buckets, by name.
func (s *Service) buckets() iter.Seq2[string, objstore.Bucket] {
	return func(yield func(string, objstore.Bucket) bool) {
		for _, name := range s.stores.Names() {
			if bucket, ok := s.stores[name].(objstore.Bucket); ok && !yield(name, bucket) {
				return
			}
		}
	}
}

// tendRules syncs the rules of the buckets whose turn has come.
func (s *Service) tendRules(ctx context.Context) error {
	var errs []error
	for store, bucket := range s.buckets() {
		due, err := sqldb.View(ctx, s.db, func(tx *sqldb.Tx) (bool, error) {
			return tx.Int("SELECT due_at FROM bucket WHERE store = $1", store) <= tx.Now, nil
		})
		if due {
			err = s.syncRules(ctx, store, bucket)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// syncRules makes a bucket's rule what the policy asks for, and records the outcome.
func (s *Service) syncRules(ctx context.Context, store string, bucket objstore.Bucket) error {
	release, err := s.db.Claim(ctx, "rules "+store)
	if err != nil {
		return err
	}
	defer release()
	sync := ruleSync{Service: s, store: store, bucket: bucket}
	failure := sync.run(ctx)
	err = s.db.Write(ctx, sqldb.Shared, func(tx *sqldb.Tx) error {
		saveRules(tx, store, sync.rules)
		// A policy that was set in the meantime has changed owed_by, and is still owed its turn.
		const same = " WHERE store = $1 AND owed_by = $2"
		if failure == nil {
			tx.Exec("UPDATE bucket SET owed_by = 0, error = '', due_at = $3"+same, store, sync.owedBy, tx.Now+rulesInterval)
		} else {
			tx.Exec("UPDATE bucket SET error = $3, due_at = $4"+same, store, sync.owedBy, fault.Public(failure).Message, tx.Now+rulesRetry)
		}
		return nil
	})
	if failure != nil {
		failure = fmt.Errorf("the bucket rules of store %s: %w", store, failure)
	}
	return errors.Join(failure, err)
}

// ruleSync is one visit to a bucket's rules.
type ruleSync struct {
	*Service
	terms
	store  string
	bucket objstore.Bucket
	owedBy int64
}

func (r *ruleSync) run(ctx context.Context) error {
	var exposed bool
	err := r.db.Read(ctx, func(tx *sqldb.Tx) error {
		r.terms, r.owedBy = loadTerms(tx)[r.store], tx.Int("SELECT owed_by FROM bucket WHERE store = $1", r.store)
		exposed = tx.Exists(exposedTrash, r.store)
		return nil
	})
	if err != nil {
		return err
	}
	if err := r.read(ctx); err != nil {
		return err
	}
	// This comes first, while the rules that have been at work are still known.
	lapses := r.noteLapses(ctx)
	switch {
	case r.ruleChange() == BucketRuleNone:
	case r.owedBy == 0 && r.policy.dataDays() == 0: // Nobody here has asked for anything: the rule is someone else's.
	case exposed && r.tightens():
		err = fault.New(fault.Conflict, "data under a hold has yet to leave the trash folder")
	default:
		if err = r.bucket.SetTrashRule(ctx, r.ruleDays()); err == nil {
			err = r.read(ctx)
		}
	}
	return errors.Join(err, lapses)
}

func (r *ruleSync) read(ctx context.Context) error {
	current, err := r.bucket.Rules(ctx)
	if err == nil {
		r.rules = current
	}
	return err
}

// dueTrash gives the trash of the store $1 that is not known to have lapsed, and was deleted by the time $2, or by $3
// if it is in the held folder.
var dueTrash = trashDeletedBy("$2", "NOT "+sheltered) + " UNION ALL " + trashDeletedBy("$3", sheltered)

func trashDeletedBy(cutoff, condition string) string {
	return "SELECT " + trashColumns + " FROM trash d WHERE d.store = $1 AND d.deleted_at <= " + cutoff +
		" AND " + condition + " AND NOT d.lapsed AND NOT " + arriving
}

// noteLapses marks the trash that the bucket has expired by itself, which the next sweep takes out of the bin.
func (r *ruleSync) noteLapses(ctx context.Context) error {
	// The snapshot ends before the bucket is asked, since erasure on SQLite waits for every reader.
	due, err := sqldb.View(ctx, r.db, func(tx *sqldb.Tx) ([]*trash, error) {
		return sqldb.Collect(tx.Query(dueTrash, r.store,
			r.rules.cutoff(objstore.TrashFolder, tx.Now), r.rules.cutoff(objstore.HeldFolder, tx.Now)), (*trash).fields), nil
	})
	gone := slices.DeleteFunc(due, func(d *trash) bool {
		empty, err := isEmpty(ctx, r.bucket, d.path)
		return !empty || err != nil // A folder that cannot be listed is for the sweep and the check to report.
	})
	if len(gone) == 0 {
		return err
	}
	return r.db.Write(ctx, sqldb.Shared, func(tx *sqldb.Tx) error {
		for _, d := range gone { // A hold may have emptied the folder since it was chosen.
			tx.Exec("UPDATE trash SET lapsed = TRUE WHERE id = $1 AND moved_by = $2", d.id, d.movedBy)
		}
		return nil
	})
}
