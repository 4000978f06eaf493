package catalog

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"path"
	"time"

	"winnow/internal/fault"
	"winnow/internal/objstore"
	"winnow/internal/sqldb"
)

// Upload streams data into a store, and returns its handle once it is on disk. It is erased unless a publication names
// it within a day.
func (s *Service) Upload(ctx context.Context, storeName string, data io.Reader) (handle string, err error) {
	store, err := s.runner.Stores.Get(storeName)
	if err != nil {
		return "", err
	}
	b := &blob{store: storeName, checksum: make([]byte, sha256.Size)}
	if err := s.reserve(ctx, []*blob{b}); err != nil {
		return "", err
	}
	if err := s.fill(ctx, store, b, data); err != nil {
		s.abandon(ctx, store, []*blob{b})
		return "", err
	}
	return path.Base(b.key), nil
}

// fill writes a reserved blob's object, and then records what it holds.
func (s *Service) fill(ctx context.Context, store objstore.Store, b *blob, data io.Reader) error {
	var size byteCount
	digest := sha256.New()
	if err := store.Put(ctx, b.key, io.TeeReader(data, io.MultiWriter(digest, &size))); err != nil {
		return err
	}
	return s.db.Write(ctx, sqldb.Shared, func(tx *sqldb.Tx) error {
		if tx.Exec("UPDATE data_blob SET written = TRUE, size = $1, checksum = $2, created_at = $3 WHERE id = $4",
			int64(size), digest.Sum(nil), tx.Now, b.id) == 0 {
			return tookTooLong()
		}
		return nil
	})
}

type byteCount int64

func (n *byteCount) Write(p []byte) (int, error) {
	*n += byteCount(len(p))
	return len(p), nil
}

// Data is a blob that is open for reading.
type Data struct {
	io.ReadSeekCloser
	Size int64
	// Checksum is the SHA-256, in hex.
	Checksum string
}

// Download opens a blob. The caller closes it.
func (s *Service) Download(ctx context.Context, handle string) (*Data, error) {
	b, err := s.findBlob(ctx, handle)
	if err != nil {
		return nil, err
	}
	store, err := s.runner.Stores.Need(b.store)
	if err != nil {
		return nil, err
	}
	file, err := store.Open(ctx, b.key)
	if errors.Is(err, fs.ErrNotExist) {
		// Either it has been erased since its row was read, or the store is damaged.
		_, erased := s.findBlob(ctx, handle)
		err = cmp.Or(erased, fault.Wrap(err, fault.Unavailable,
			"the data is missing from the store %q; the check query lists what to restore", b.store))
	}
	if err != nil {
		return nil, err
	}
	return &Data{ReadSeekCloser: file, Size: b.size, Checksum: hex.EncodeToString(b.checksum)}, nil
}

func (s *Service) findBlob(ctx context.Context, handle string) (*blob, error) {
	return sqldb.View(ctx, s.db, func(tx *sqldb.Tx) (*blob, error) {
		b := findBlobs(tx, []string{handle})[idOf(handle)]
		return b, checkHandle(b, handle)
	})
}

// uploadLife is how long a blob waits for its first publication.
const uploadLife = 24 * time.Hour

// expiredUpload also covers what a crash has left between reserving a blob and committing it.
const expiredUpload = "uses = 0 AND created_at <= $1"

func uploadCutoff(tx *sqldb.Tx) int64 { return tx.Now - uploadLife.Milliseconds() }

// expireUploads runs alone, so that no publication is taking up one of the blobs at that moment.
func (s *Service) expireUploads(ctx context.Context) error {
	return s.db.Write(ctx, sqldb.Exclusive, func(tx *sqldb.Tx) error {
		eraseBlobs(tx, 0, expiredUpload, uploadCutoff(tx))
		return nil
	})
}
