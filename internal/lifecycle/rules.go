package lifecycle

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"winnow/internal/objstore"
	"winnow/internal/sqldb"
)

// BucketRuleChange says what becomes of a bucket's own lifecycle rule.
type BucketRuleChange string

// The changes. BucketRuleNone is for a directory, or a rule that is as it should be.
const (
	BucketRuleNone     BucketRuleChange = "NONE"
	BucketRuleCreated  BucketRuleChange = "CREATED"
	BucketRuleUpdated  BucketRuleChange = "UPDATED"
	BucketRuleRemoved  BucketRuleChange = "REMOVED"
	BucketRuleDeferred BucketRuleChange = "DEFERRED_TO_BUCKET_RULE"
)

// rules are the lifecycle rules of a store's bucket. A directory has none.
type rules []objstore.Rule

func isOwn(r objstore.Rule) bool { return r.ID == objstore.TrashRuleID }

// own returns Winnow's rule, or nil.
func (all rules) own() *objstore.Rule {
	if i := slices.IndexFunc(all, isOwn); i >= 0 {
		return &all[i]
	}
	return nil
}

// whole returns the rule for the whole bucket that has the fewest days, else one with a date, else nil.
func (all rules) whole() (found *objstore.Rule) {
	for _, r := range all {
		if r.Whole && !isOwn(r) && (found == nil || found.Days == 0 || r.Days > 0 && r.Days < found.Days) {
			found = &r
		}
	}
	return found
}

// covers reports whether a rule expires a folder of deleted data.
func covers(r objstore.Rule, path string) bool {
	if strings.HasPrefix(path, objstore.HeldFolder) {
		return r.Held
	}
	return r.Trash
}

// expiry returns the earliest time at which the bucket expires a deletion's folder, or nil for never.
func (all rules) expiry(path string, deletedAt int64) (first *time.Time) {
	for _, r := range all {
		if covers(r, path) {
			first = earlier(first, new(r.Expiry(sqldb.Time(deletedAt))))
		}
	}
	return first
}

// cutoff returns the latest time of deletion that the bucket has had the right to expire in a folder, or zero.
func (all rules) cutoff(path string, now int64) (latest int64) {
	for _, r := range all {
		if at := now - r.Days*day; covers(r, path) && r.Expiry(sqldb.Time(at)).UnixMilli() <= now {
			latest = max(latest, at)
		}
	}
	return latest
}

// mayHaveExpired reports whether the bucket has had the right to expire some trash.
func (all rules) mayHaveExpired(d *trash, now int64) bool {
	return d.lapsed || d.deletedAt <= all.cutoff(d.path, now)
}

// earlier compares two times, of which nil is never.
func earlier(a, b *time.Time) *time.Time {
	if a == nil || b != nil && b.Before(*a) {
		return b
	}
	return a
}

// terms is all that decides when a store's deleted things expire.
type terms struct {
	policy *Policy
	rules  rules
}

// dataDays returns after how long a sweep erases trashed data, or zero for never. A rule for the whole bucket takes the
// place of the policy's limit, but never makes a sweep erase what the policy keeps for ever.
func (t terms) dataDays() int64 {
	if whole := t.rules.whole(); whole != nil && whole.Days > 0 && t.policy.dataDays() > 0 {
		return whole.Days
	}
	return t.policy.dataDays()
}

// ruleDays returns the days that Winnow's rule should have, or zero if there should be none.
func (t terms) ruleDays() int64 {
	if t.rules.whole() != nil {
		return 0
	}
	return t.policy.dataDays()
}

// ruleChange says what must be done to Winnow's rule.
func (t terms) ruleChange() BucketRuleChange {
	switch own, days := t.rules.own(), t.ruleDays(); {
	case own == nil && days > 0:
		return BucketRuleCreated
	case own == nil:
		return BucketRuleNone
	case days == 0:
		return BucketRuleRemoved
	case own.Days != days || !own.Trash || own.Elsewhere:
		return BucketRuleUpdated
	}
	return BucketRuleNone
}

// tightens reports whether that change makes the bucket expire the trash sooner.
func (t terms) tightens() bool {
	own, days := t.rules.own(), t.ruleDays()
	return days > 0 && (own == nil || !own.Trash || own.Days == 0 || days < own.Days)
}

// loadTerms returns the terms by store, with the rules as they were last read.
func loadTerms(tx *sqldb.Tx) map[string]terms {
	all := map[string]terms{}
	for store, policy := range loadPolicies(tx) {
		all[store] = terms{policy: policy}
	}
	for row := range tx.Query("SELECT store, rules FROM bucket") {
		var store, text string
		row.Scan(&store, &text)
		t := all[store]
		tx.Fail(json.Unmarshal([]byte(text), &t.rules))
		all[store] = t
	}
	return all
}

// saveRules keeps a bucket's rules, so that the recycle bin and the janitor's idle pass need not ask for them.
func saveRules(tx *sqldb.Tx, store string, all rules) {
	text, err := json.Marshal(all)
	tx.Fail(err)
	tx.Exec(`INSERT INTO bucket (store, rules) VALUES ($1, $2) ON CONFLICT (store) DO UPDATE SET rules = excluded.rules`, store, string(text))
}
