package entity

import (
	"bytes"
	"context"
	"slices"

	"winnow/internal/aspect"
	"winnow/internal/limit"
	"winnow/internal/page"
	"winnow/internal/sqldb"
)

// Histories returns the first of each aspect's current and earlier values, newest first, each with the write that
// first gave it.
func (s *Service) Histories(ctx context.Context, aspects []*Aspect, first int) ([][]*AspectVersion, error) {
	if err := page.CheckSize(first); err != nil {
		return nil, err
	}
	return sqldb.View(ctx, s.db, func(tx *sqldb.Tx) ([][]*AspectVersion, error) {
		all, runs := make([][]*AspectVersion, len(aspects)), newRunNames(tx)
		var loaded []*record // One entity's aspects come together, and share its log.
		for i, a := range aspects {
			if i == 0 || a.entity != aspects[i-1].entity {
				loaded = loadRecords(tx, withWholeLogs("(SELECT CAST($1 AS BIGINT) AS id) one"), a.entity)
			}
			all[i] = []*AspectVersion{}
			for _, r := range loaded {
				all[i] = r.shownHistory(a, first, runs)
			}
		}
		return all, nil
	})
}

func (r *record) shownHistory(a *Aspect, first int, runs runNames) []*AspectVersion {
	all := []*AspectVersion{}
	for _, s := range slices.Backward(r.history(a.Name, first)) {
		version := r.version(s, runs)
		version.Value = bytes.Clone(version.Value) // It would keep its whole bundle in memory.
		if r.tx.Fail(limit.Load(r.tx.Context(), len(version.Value))); r.tx.Err() != nil {
			return all
		}
		all = append(all, &version)
	}
	// A revival changes status without a write of it.
	if a.Name == aspect.Status && len(all) > 0 && !bytes.Equal(all[0].Value, a.Value) {
		all = slices.Insert(all, 0, &a.AspectVersion)
	}
	return all[:min(first, len(all))]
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
