package entity

import (
	"bytes"
	"context"
	"slices"

	"winnow/internal/aspect"
	"winnow/internal/page"
	"winnow/internal/sqldb"
)

// History returns the aspect's current and earlier values, newest first, each with the write that first gave it.
func (a *Aspect) History(ctx context.Context, first int) ([]*AspectVersion, error) {
	if err := page.CheckSize(first); err != nil {
		return nil, err
	}
	return sqldb.View(ctx, a.entity.service.db, func(tx *sqldb.Tx) ([]*AspectVersion, error) {
		all, runs := []*AspectVersion{}, newRunNames(tx)
		for _, r := range loadRecords(tx, "SELECT CAST($1 AS BIGINT) AS id", nil, a.entity.id) {
			for _, s := range slices.Backward(r.history(a.Name, first)) {
				all = append(all, &AspectVersion{Value: r.body(s.value), RunID: runs.of(s.run), WrittenAt: sqldb.Time(s.at)})
			}
		}
		// A revival changes status without a write of it.
		if a.Name == aspect.Status && len(all) > 0 && !bytes.Equal(all[0].Value, a.Value) {
			all = slices.Insert(all, 0, &a.AspectVersion)
		}
		return all[:min(first, len(all))], nil
	})
}

// history returns up to the last n values of an aspect, oldest first.
//
// Seeing each value of a chain of patches means applying them one by one, which costs the square of its length. So
// only a window at the end is taken apart, and it is widened until it has enough values.
func (r *record) history(name string, n int) []slot {
	total := 0
	for range writesOf(r.log, name) {
		total++
	}
	for window := n + 1; ; window *= 4 {
		if found := r.versions(name, total-window, n); len(found) == n || window >= total || r.tx.Err() != nil {
			return found
		}
	}
}

// versions returns the last n of the values that the writes after the first skip bring about.
func (r *record) versions(name string, skip, n int) []slot {
	var found []slot
	var last hash
	d, position := draft{slot: slot{aspect: name}}, 0
	for c, w := range writesOf(r.log, name) {
		position++
		if w.action == actionMark {
			r.fail(r.resolve(&d))
			w = &write{value: r.newValue(name, aspect.WithRemoved(r.body(d.value), w.verdict == verdictRemoved))}
		}
		if d.advance(c, w); position < skip || w.quiet && position > skip {
			continue
		}
		r.fail(r.resolve(&d))
		if position > skip && d.value.hash != last && !d.value.absent() {
			found = append(found, d.slot)
			found = slices.Delete(found, 0, max(0, len(found)-n))
		}
		last = d.value.hash
	}
	return found
}
