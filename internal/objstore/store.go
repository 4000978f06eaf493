// Package objstore keeps objects in named stores, behind one small interface.
package objstore

import (
	"context"
	"io"
	"io/fs"
	"iter"
	"strings"
	"time"

	"winnow/internal/fault"
)

// The folders that Winnow keeps for itself in every store.
const (
	BlobFolder  = "winnow-blobs/"
	TrashFolder = "lake-formation-trash-dir/"
	// HeldFolder keeps trashed data that is under a hold out of reach of a bucket's rule for TrashFolder.
	HeldFolder = "winnow-held/"
)

// InBin reports whether a key is in one of the folders that hold deleted data.
func InBin(key string) bool {
	return strings.HasPrefix(key, TrashFolder) || strings.HasPrefix(key, HeldFolder)
}

// DefaultName names the store that every server has.
const DefaultName = "default"

// Object describes an object as it was seen.
type Object struct {
	// Key is a path from the store's root, with forward slashes.
	Key  string
	Size int64
	// Stamp changes when the object is rewritten. In a call, an empty Stamp matches whatever is under the key.
	Stamp string
	// Modified is when the object was written, by the store's own clock. Only the listing of a Bucket gives it.
	Modified time.Time
}

// Item is a small object to be written.
type Item struct {
	Key  string
	Data []byte
}

// Move is an object and its new key.
type Move struct {
	Object
	To string
}

// Store holds objects. No key leads out of it. Every method is safe for concurrent use, and every change is durable
// when its call returns. A store that cannot be reached answers with the code UNAVAILABLE, and never as if empty.
type Store interface {
	// URL says where the store is, without credentials.
	URL() string
	// Ping reports whether the store can be reached.
	Ping(ctx context.Context) error
	// Put streams an object to a key that has not been used. A failure may leave part of it there.
	Put(ctx context.Context, key string, data io.Reader) error
	// PutAll is Put for many small objects.
	PutAll(ctx context.Context, items []Item) error
	// Open reads an object. If there is none, the error matches fs.ErrNotExist.
	Open(ctx context.Context, key string) (io.ReadSeekCloser, error)
	// List yields the objects at any depth in a folder, whose name ends in a slash, in no particular order.
	// A missing folder is empty. An error is the last thing yielded.
	List(ctx context.Context, folder string) iter.Seq2[Object, error]
	// Taken reports for each key whether something is in the way of moving an object there.
	Taken(ctx context.Context, keys []string) ([]bool, error)
	// Erase destroys objects, and returns one error or nil for each. It passes over one that is missing or has
	// changed, so it can be repeated.
	Erase(ctx context.Context, objects []Object) []error
	// Move moves objects, and returns one error or nil for each. It never overwrites, and removes a source only once
	// the copy is durable. It passes over a source that is missing or has changed, and finishes a move that was cut
	// short, so it can be repeated.
	Move(ctx context.Context, moves []Move) []error
	// Close releases the store.
	Close() error
}

// missing is the error of Open for a key that has no object.
func missing(key string) error { return &fs.PathError{Op: "open", Path: key, Err: fs.ErrNotExist} }

// inTheWay is the error of Move for a destination that is taken.
func inTheWay(key string) error {
	return fault.New(fault.Conflict, "something is in the way of %q; move it elsewhere", key)
}
