package catalog

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rs/zerolog"

	"winnow/internal/fault"
	"winnow/internal/objstore"
	"winnow/internal/operation"
	"winnow/internal/sqldb"
)

// blob is a row of data_blob. Its handle, the last name in its key, is its id and 130 random bits: the id finds the
// row without an index, and the rest makes the handle a secret that no other blob ever has, even after a backup is
// restored.
type blob struct {
	id       int64
	store    string
	key      string
	size     int64
	checksum []byte
}

const blobColumns = "id, store, object_key, size, checksum"

func (b *blob) fields() []any { return []any{&b.id, &b.store, &b.key, &b.size, &b.checksum} }

// newKey puts consecutive ids in one folder, so that a publication syncs one directory and not one for each blob.
func newKey(id int64) string {
	const run, folders = 256, 256
	return fmt.Sprintf("%s%02x/%d-%s", objstore.BlobFolder, id/run%folders, id, strings.ToLower(rand.Text()))
}

// idOf returns the id in a handle. Text that is no handle gives zero, which names nothing.
func idOf(handle string) int64 {
	digits, _, _ := strings.Cut(handle, "-")
	id, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		return 0
	}
	return id
}

// checkHandle refuses a handle unless it is b's. b is the row with the handle's id, or nil.
func checkHandle(b *blob, handle string) error {
	if b == nil || subtle.ConstantTimeCompare([]byte(path.Base(b.key)), []byte(handle)) != 1 {
		return fault.New(fault.NotFound,
			"there is no data with the handle %q; data is erased once nothing uses it, so upload it again", fault.Clip(handle))
	}
	return nil
}

// reserve gives blobs their ids and keys, and commits their rows before anything is written under those keys.
func (s *Service) reserve(ctx context.Context, blobs []*blob) error {
	return s.db.Write(ctx, sqldb.Shared, func(tx *sqldb.Tx) error {
		insert := tx.Batch("INSERT INTO data_blob (" + blobColumns + ", uses, written, created_at) @rows")
		for i, id := range tx.NextIDs("data_blob", len(blobs)) {
			b := blobs[i]
			b.id, b.key = id, newKey(id)
			insert.Add(b.id, b.store, []byte(b.key), b.size, b.checksum, int64(0), false, tx.Now)
		}
		insert.Flush()
		return nil
	})
}

// abandon erases the blobs that a failed call has reserved. What it cannot erase is left to the janitor.
//
// It asks the database which of them are unused, since a commit that reported an error may still have happened.
func (s *Service) abandon(ctx context.Context, store objstore.Store, blobs []*blob) {
	ctx = context.WithoutCancel(ctx)
	var objects []objstore.Object
	err := s.db.Write(ctx, sqldb.Shared, func(tx *sqldb.Tx) error {
		tx.Scratch("abandoned", "(id INTEGER PRIMARY KEY, store TEXT, object_key BLOB, size BIGINT)")
		insert := tx.Batch("INSERT INTO abandoned @rows")
		for _, b := range blobs {
			insert.Add(b.id, b.store, []byte(b.key), b.size)
		}
		insert.Flush()
		tx.Exec("DELETE FROM abandoned WHERE EXISTS (SELECT 1 FROM data_blob b WHERE b.id = abandoned.id AND b.uses > 0)")
		// The jobs come from the scratch table, because a very slow writer's rows may have expired already.
		queueErasure(tx, 0, "abandoned")
		tx.Exec("DELETE FROM data_blob WHERE id IN (SELECT id FROM abandoned)")
		for _, key := range sqldb.Column[string](tx.Query("SELECT object_key FROM abandoned")) {
			objects = append(objects, objstore.Object{Key: key})
		}
		return nil
	})
	if err == nil {
		err = cmp.Or(store.Erase(ctx, objects)...)
	}
	if err != nil {
		zerolog.Ctx(ctx).Warn().Err(err).Msg("the blobs of a failed call are left for the janitor")
	}
	s.runner.Wake()
}

// queueErasure queues the objects of the blobs in a FROM clause.
func queueErasure(tx *sqldb.Tx, operationID int64, from string, args ...any) {
	operation.QueueErasure(tx, operationID, "SELECT store, object_key AS source, size FROM "+from, slices.Clip(args))
}

// eraseBlobs deletes the blobs that meet a condition, and queues their objects.
func eraseBlobs(tx *sqldb.Tx, operationID int64, condition string, args ...any) {
	queueErasure(tx, operationID, "data_blob WHERE "+condition, args...)
	tx.Exec("DELETE FROM data_blob WHERE "+condition, args...)
}

func tookTooLong() error {
	return fault.New(fault.Conflict, "writing the data took more than a day, and it has expired; send it again")
}

// findBlobs returns, by id, the written blobs that handles claim to name. Each handle must then pass checkHandle.
func findBlobs(tx *sqldb.Tx, handles []string) map[int64]*blob {
	found := map[int64]*blob{}
	lookup := tx.Lookup("SELECT "+blobColumns+" FROM data_blob WHERE written AND id IN (@rows)", func(row sqldb.Row) {
		b := new(blob)
		row.Scan(b.fields()...)
		found[b.id] = b
	})
	for _, handle := range handles {
		lookup.Add(idOf(handle))
	}
	lookup.Flush()
	return found
}
