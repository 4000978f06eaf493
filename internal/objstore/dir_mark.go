package objstore

import (
	"context"
)

// MarkFolder returns the folder that stands for a mark. A mark tells a directory from every other, under whatever path
// it is mounted. Being an empty folder it is no object, and among the blobs' folders it is never pruned.
func MarkFolder(mark string) string { return BlobFolder + "store-" + mark + "/" }

// Mark puts a mark on the directory, durably.
func (d *Dir) Mark(ctx context.Context, mark string) error {
	b := newBatch(ctx, d, 1, func(int) string { return MarkFolder(mark) + "within" })
	b.enter = d.into
	b.each(func(folder, string, int) error { return nil })
	b.sync(b.key)
	return b.results()[0]
}

// Unmark takes a mark off. One that stays does no harm.
func (d *Dir) Unmark(mark string) { d.removeIfEmpty(MarkFolder(mark)) }

// Marked reports whether the directory has a mark.
func (d *Dir) Marked(ctx context.Context, mark string) (bool, error) {
	err := d.in(MarkFolder(mark), func(folder) error { return nil })
	if absent(err) {
		return false, d.Ping(ctx)
	}
	return err == nil, unavailable(err)
}
