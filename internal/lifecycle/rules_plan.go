package lifecycle

import (
	"fmt"
	"time"

	"winnow/internal/objstore"
	"winnow/internal/operation"
	"winnow/internal/sqldb"
)

// planRule reports what a new policy does to a bucket's rule, and adds the step that leaves that change owed.
func planRule(p *operation.Plan, store string, bucket objstore.Bucket, t terms, report *PolicyReport) {
	warn := func(format string, args ...any) {
		report.Warnings = append(report.Warnings, fmt.Sprintf(format, args...))
	}
	report.BucketRule = t.ruleChange()
	switch report.BucketRule {
	case BucketRuleCreated, BucketRuleUpdated:
		p.Say("Sets the bucket rule %s to %s.", objstore.TrashRuleID, operation.Plural(t.ruleDays(), "day"))
	case BucketRuleRemoved:
		p.Say("Removes the bucket rule %s.", objstore.TrashRuleID)
	}
	if own := t.rules.own(); report.BucketRule != BucketRuleNone && own != nil && (own.Elsewhere || own.Days != report.Previous.dataDays()) {
		warn("The bucket's rule %s is not the one that this store's policy asked for. If another server set it, "+
			"that server's rule is overwritten.", objstore.TrashRuleID)
	}
	if t.rules.whole() != nil && t.policy.dataDays() > 0 {
		report.BucketRule = BucketRuleDeferred
	}
	for _, r := range t.rules {
		switch {
		case isOwn(r):
		case r.Whole:
			warn("The rule %q expires the whole bucket %s: the trash, but also live data, blobs and data under a hold.", r.ID, when(r))
		case r.Held:
			warn("The rule %q expires deleted data %s, whatever the policy says and even under a hold.", r.ID, when(r))
		default:
			warn("The rule %q expires the trash %s, whatever the policy says.", r.ID, when(r))
		}
	}
	if t.tightens() {
		if all, old := strangers(p, store, bucket, p.Now-t.ruleDays()*day); all.Objects > 0 {
			warn("The trash folder holds %s that this recycle bin does not know. The rule expires them too.", all)
			report.ExpiringData.Add(old)
		}
	}
	p.Cover(report.BucketRule, report.Warnings, report.ExpiringData)
	p.OnApply(func() {
		saveRules(p.Tx, store, t.rules)
		p.Exec("UPDATE bucket SET owed_by = $1, due_at = 0 WHERE store = $2", p.Operation, store)
	})
}

func when(r objstore.Rule) string {
	if r.Days == 0 {
		return "from " + r.Date.Format(time.DateOnly)
	}
	return "after " + operation.Plural(r.Days, "day")
}

// strangers measures what others have put in the trash folder, and the part of it that was written by a given time.
func strangers(p *operation.Plan, store string, bucket objstore.Bucket, by int64) (all, old operation.DataSize) {
	var path string
	var known bool
	busy := busyFolders(p.Tx, store)
	for object, err := range bucket.List(p.Context(), objstore.TrashFolder) {
		if p.Fail(err); p.Err() != nil {
			break
		}
		if next := trashPathOf(object.Key); next != path {
			path, known = next, busy[next] || isRecorded(p.Tx, store, next)
		}
		if size := (operation.DataSize{Objects: 1, Bytes: object.Size}); !known {
			if all.Add(size); !object.Modified.After(sqldb.Time(by)) {
				old.Add(size)
			}
		}
	}
	return all, old
}
