package objstore

import (
	"context"
	"iter"
	"time"
)

// TrashRuleID names the lifecycle rule that Winnow keeps on a bucket.
const TrashRuleID = "lakeformation_trash_lifecycle"

// Bucket is a Store that may keep old versions, and that expires objects by rules of its own.
type Bucket interface {
	Store
	// CheckKey refuses a key that the bucket cannot have.
	CheckKey(key string) error
	// Versioned reports whether the bucket keeps old versions, or has done so.
	Versioned(ctx context.Context) (bool, error)
	// Remains yields one Object for each key in a folder that has been deleted and still has versions, which List does
	// not show. Erasing it destroys those versions, and none that came after the deletion. Unless until is zero, only
	// deletions of what had been written by then count. It is only for a bucket that is Versioned.
	Remains(ctx context.Context, folder string, until time.Time) iter.Seq2[Object, error]
	// Rules returns the rule named TrashRuleID, and the others that expire all of a folder that Winnow keeps deleted
	// data in.
	Rules(ctx context.Context) ([]Rule, error)
	// SetTrashRule makes the rule named TrashRuleID expire the trash after some days. Zero removes it. Other rules stay
	// as they are.
	SetTrashRule(ctx context.Context, days int64) error
}

// Rule is one of a bucket's lifecycle rules.
type Rule struct {
	ID string `json:"id"`
	// An object expires some Days after it was written, or else on a Date.
	Days int64     `json:"days,omitzero"`
	Date time.Time `json:"date,omitzero"`
	// Whole, Trash and Held say whether it expires all of the bucket, of TrashFolder and of HeldFolder.
	Whole bool `json:"whole,omitzero"`
	Trash bool `json:"trash,omitzero"`
	Held  bool `json:"held,omitzero"`
	// Elsewhere is set if its prefix is not this store's TrashFolder.
	Elsewhere bool `json:"elsewhere,omitzero"`
}

// Expiry returns the earliest time at which the rule expires an object.
func (r Rule) Expiry(written time.Time) time.Time {
	if r.Days == 0 && r.Date.After(written) {
		return r.Date
	}
	return written.Add(time.Duration(min(r.Days, maxRuleDays)) * 24 * time.Hour)
}

// maxRuleDays keeps a rule that is meant as "never" within what a Duration can hold.
const maxRuleDays = 100_000
