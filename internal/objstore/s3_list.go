package objstore

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
)

// version is one entry of a listing: an object, an earlier version of one, or a delete marker.
type version struct {
	Object
	// id is empty unless versions were listed.
	id, etag, class string
	marker          bool
}

func (s *S3) version(info minio.ObjectInfo) version {
	// The time tells an object from a later one with the same content. Only listings give it more finely than in seconds.
	stamp := fmt.Sprintf("%s-%d", info.ETag, info.LastModified.Unix())
	if info.IsDeleteMarker {
		stamp = fmt.Sprintf("marker-%s-%d", info.VersionID, info.LastModified.Unix())
	}
	return version{
		Object: Object{Key: strings.TrimPrefix(info.Key, s.prefix), Size: info.Size, Stamp: stamp, Modified: info.LastModified},
		id:     info.VersionID, etag: info.ETag, class: info.StorageClass, marker: info.IsDeleteMarker,
	}
}

// is reports whether this is the object that was seen.
func (v version) is(o Object) bool { return o.Stamp == "" || o.Stamp == v.Stamp && o.Size == v.Size }

// history holds the versions of a key, newest first.
type history []version

// current returns the object that a read of the key would give.
func (h history) current() (version, bool) {
	if len(h) == 0 || h[0].marker {
		return version{}, false
	}
	return h[0], true
}

// holds reports whether the object that was seen is still the current one.
func (h history) holds(o Object) bool {
	v, ok := h.current()
	return ok && v.is(o)
}

// scan yields a listing at any depth, with the errors as the client gives them.
func (s *S3) scan(ctx context.Context, options minio.ListObjectsOptions) iter.Seq2[version, error] {
	options.Recursive, options.FetchOwner = true, new(false)
	return func(yield func(version, error) bool) {
		for info := range s.core.ListObjectsIter(ctx, s.bucket, options) {
			if !yield(s.version(info), info.Err) || info.Err != nil {
				return
			}
		}
		// The client ends a cancelled listing as if it were complete.
		if err := ctx.Err(); err != nil {
			yield(version{}, err)
		}
	}
}

// List implements Store. Folder markers are objects like any other. A key that cannot be addressed safely is an error
// here, so that a call fails while it is being planned and not half way through its queue.
func (s *S3) List(ctx context.Context, folder string) iter.Seq2[Object, error] {
	return func(yield func(Object, error) bool) {
		if err := cmp.Or(checkFolder(folder), s.reach(ctx)); err != nil {
			yield(Object{}, err)
			return
		}
		for v, err := range s.scan(ctx, minio.ListObjectsOptions{Prefix: s.prefix + folder}) {
			if err = cmp.Or(failure(ctx, err), s.CheckKey(v.Key)); !yield(v.Object, err) || err != nil {
				return
			}
		}
	}
}

// Versioned implements Bucket.
func (s *S3) Versioned(ctx context.Context) (bool, error) {
	if err := s.reach(ctx); err != nil {
		return false, err
	}
	config, err := s.core.GetBucketVersioning(ctx, s.bucket)
	if errorCode(err) == minio.NotImplemented {
		return false, nil
	}
	return config.Enabled() || config.Suspended(), failure(ctx, err)
}

// Remains implements Bucket. What it yields is a delete marker, which Erase takes with all that is below it.
func (s *S3) Remains(ctx context.Context, folder string, until time.Time) iter.Seq2[Object, error] {
	return func(yield func(Object, error) bool) {
		if err := cmp.Or(checkFolder(folder), s.reach(ctx)); err != nil {
			yield(Object{}, err)
			return
		}
		var cover version // The highest of the markers that lie directly on the next version.
		var done string   // The key that was yielded last.
		for v, err := range s.scan(ctx, minio.ListObjectsOptions{Prefix: s.prefix + folder, WithVersions: true}) {
			if err != nil {
				yield(Object{}, failure(ctx, err))
				return
			}
			if v.marker && cover.Key != v.Key {
				cover = v
			}
			old := until.IsZero() || !v.Modified.After(until)
			if old && cover.Key == v.Key && done != v.Key {
				done = v.Key
				if err := s.CheckKey(v.Key); !yield(cover.Object, err) || err != nil {
					return
				}
			}
			if !v.marker {
				cover = version{}
			}
		}
	}
}
