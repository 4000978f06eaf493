package lifecycle

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"winnow/internal/operation"
	"winnow/internal/page"
	"winnow/internal/sqldb"
)

// BinItem is one deletion that can still be undone: a soft-deleted entity, trashed data, or both.
type BinItem struct {
	URN               string
	HasMetadata       bool
	MetadataExpiresAt *time.Time
	TrashPath         *string
	Data              operation.DataSize
	DataExpiresAt     *time.Time
	KeptBecause       *string

	id                     itemID
	store                  string
	trashedAt              int64
	held, parked, rehidden bool
}

// ID names the item to purge and restoreEntity.
func (i *BinItem) ID() string { return i.id.String() }

// DeletedAt returns when the item went into the bin.
func (i *BinItem) DeletedAt() time.Time { return sqldb.Time(i.id.deletedAt) }

// key orders the items, from the highest down. Items without metadata have entity zero, so they come last.
func (i *BinItem) key() []int64 {
	if i.HasMetadata {
		return []int64{i.id.deletedAt, i.id.entity, 0}
	}
	return []int64{i.id.deletedAt, 0, i.id.trash}
}

// dataOnly is true of the row d of trash if it is an item by itself.
var dataOnly = "NOT EXISTS (SELECT 1 FROM entity e WHERE " + sameDeletion + ")"

// RecycleBin returns a page of the soft-deleted entities and trashed data, newest first.
func (s *Service) RecycleBin(ctx context.Context, request page.Request) (*page.Page[*BinItem], error) {
	before := itemID{deletedAt: math.MaxInt64}
	reader, err := request.Open("recycle bin", &before.deletedAt, &before.entity, &before.trash)
	if err != nil {
		return nil, err
	}
	count := s.db.Counter("SELECT (SELECT COUNT(*) FROM entity WHERE deleted_at <> 0) + (SELECT COUNT(*) FROM trash d WHERE " + dataOnly + ")")
	return sqldb.View(ctx, s.db, func(tx *sqldb.Tx) (*page.Page[*BinItem], error) {
		items, all := binItems(tx, before, reader.Limit()), loadTerms(tx)
		for _, item := range items {
			item.forecast(all[item.store])
		}
		key := func(i *BinItem) []any { k := i.key(); return []any{k[0], k[1], k[2]} }
		return page.Of(reader, items, key, count), nil
	})
}

// deletedBefore returns a query for the ids of the $3 newest rows d that come before the time $1 and the id $2. Given
// those as one row value, SQLite would seek to the time alone, and pass over all that one operation deleted.
func deletedBefore(from string) string {
	const newest = " ORDER BY d.deleted_at DESC, d.id DESC LIMIT $3"
	part := func(condition string) string {
		return "SELECT * FROM (SELECT d.id, d.deleted_at FROM " + from + " AND " + condition + newest + ") part"
	}
	return "SELECT d.id FROM (" + part("d.deleted_at = $1 AND d.id < $2") + " UNION ALL " + part("d.deleted_at < $1") + ") d" + newest
}

// binItems merges the next entities with the next trash that is an item by itself.
func binItems(tx *sqldb.Tx, before itemID, limit int) []*BinItem {
	fields := func(i *BinItem) []any {
		return []any{
			&i.id.entity, &i.id.deletedAt, &i.id.trash, &i.URN, &i.store, &i.held, &i.parked, &i.rehidden,
			&i.TrashPath, &i.Data.Objects, &i.Data.Bytes, &i.trashedAt,
		}
	}
	items := sqldb.Collect(tx.Query(`SELECT e.id, e.deleted_at, COALESCE(d.id, 0), e.urn, `+storeOf+", "+held("e.urn")+", "+parked+", "+rehidden+`,
			d.path, COALESCE(d.objects, 0), COALESCE(d.bytes, 0), COALESCE(d.deleted_at, 0)
		FROM (`+deletedBefore("entity d WHERE d.deleted_at <> 0")+`) k CROSS JOIN entity e LEFT JOIN trash d ON `+sameDeletion+`
		WHERE e.id = k.id`,
		before.deletedAt, before.entity, limit), fields)
	var floor int64 // Trash from this time or before cannot get onto a page that entities have filled.
	for _, item := range items {
		if item.HasMetadata = true; len(items) == limit {
			floor = min(cmp.Or(floor, item.id.deletedAt), item.id.deletedAt)
		}
	}
	if before.entity != 0 {
		before.trash = math.MaxInt64
	}
	items = append(items, sqldb.Collect(tx.Query(`SELECT 0, d.deleted_at, d.id, d.urn, d.store, `+held("d.urn")+`, FALSE, FALSE,
			d.path, d.objects, d.bytes, d.deleted_at
		FROM (`+deletedBefore("trash d WHERE d.deleted_at > $4 AND "+dataOnly)+") k CROSS JOIN trash d WHERE d.id = k.id",
		before.deletedAt, before.trash, limit, floor), fields)...)
	slices.SortFunc(items, func(a, b *BinItem) int { return slices.Compare(b.key(), a.key()) })
	return items[:min(len(items), limit)]
}

// forecast says when each part of the item expires under its store's terms, or why it does not.
func (i *BinItem) forecast(t terms) {
	policy := t.policy
	if i.TrashPath != nil {
		i.DataExpiresAt = t.rules.expiry(*i.TrashPath, i.trashedAt)
	}
	if i.held {
		if i.KeptBecause = new("It is under a hold."); i.DataExpiresAt != nil {
			*i.KeptBecause += " A rule of the bucket still covers its data, and knows no holds."
		}
		return
	}
	var reasons []string
	switch {
	case !i.HasMetadata:
	case i.parked:
		reasons = append(reasons, "A rollback parked it, with what others had added, until someone restores or deletes it.")
	case i.rehidden:
		reasons = append(reasons, "A rollback hid it again, and it has edits.")
	case policy != nil:
		i.MetadataExpiresAt = new(sqldb.Time(i.id.deletedAt + policy.metadataDays()*day))
	}
	switch {
	case policy == nil:
		reasons = append(reasons, "The store "+i.store+" has no lifecycle policy.")
	case i.TrashPath == nil:
	case t.dataDays() > 0:
		i.DataExpiresAt = earlier(i.DataExpiresAt, new(sqldb.Time(i.trashedAt+t.dataDays()*day)))
	case i.DataExpiresAt == nil:
		reasons = append(reasons, "The policy of the store "+i.store+" sets no limit for trashed data.")
	}
	i.KeptBecause = sqldb.Optional(strings.Join(reasons, " "))
}
