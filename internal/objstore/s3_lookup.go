package objstore

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/minio/minio-go/v7"
)

const (
	// fewKeys is the most keys that are asked for one by one without trying a listing first.
	fewKeys = workers
	// keysPerPage is how many keys a page of a listing must be able to answer to be worth reading.
	keysPerPage = 200
)

// Taken implements Store.
func (s *S3) Taken(ctx context.Context, keys []string) ([]bool, error) {
	for _, key := range keys {
		if err := s.CheckKey(key); err != nil {
			return nil, err
		}
	}
	found, err := s.lookUp(ctx, keys, false)
	if err != nil {
		return nil, err
	}
	taken := make([]bool, len(keys))
	for i, key := range keys {
		_, taken[i] = found[key].current()
	}
	return taken, nil
}

// lookUp returns what is under each key: all versions, or only the current object.
func (s *S3) lookUp(ctx context.Context, keys []string, versions bool) (map[string]history, error) {
	if err := s.reach(ctx); err != nil {
		return nil, err
	}
	l := lookup{S3: s, versions: versions, found: map[string]history{}}
	if err := l.list(ctx, slices.Compact(slices.Sorted(slices.Values(keys)))); err != nil {
		return nil, err
	}
	histories, errs := make([]history, len(l.scattered)), make([]error, len(l.scattered))
	each(ctx, errs, func(ctx context.Context, i int) (err error) {
		histories[i], err = l.ask(ctx, l.scattered[i])
		return err
	})
	for i, key := range l.scattered {
		l.found[key] = histories[i]
	}
	if len(l.scattered) > 0 && !versions {
		// The answer to HEAD does not say whether it is the key or the bucket that is missing.
		errs = append(errs, s.Ping(ctx))
	}
	return l.found, cmp.Or(errs...)
}

type lookup struct {
	*S3
	versions bool
	found    map[string]history
	// scattered has the keys that lie too far apart for a listing.
	scattered []string
}

// list answers sorted keys from a listing of their common prefix. If that holds too much else, it gives up and splits
// them by their next byte. Only complete listings count, since not every server lists in the order of bytes.
func (l *lookup) list(ctx context.Context, keys []string) error {
	if len(keys) <= fewKeys {
		l.scattered = append(l.scattered, keys...)
		return nil
	}
	first, last, shared := keys[0], keys[len(keys)-1], 0
	for shared < len(first) && first[shared] == last[shared] {
		shared++
	}
	prefix := strings.ToValidUTF8(first[:shared], "") // It may end within a character.
	if complete, err := l.read(ctx, prefix, keys); complete || err != nil {
		return err
	}
	for len(keys) > 0 {
		n := 1
		for n < len(keys) && len(keys[0]) > shared && keys[n][shared] == keys[0][shared] {
			n++
		}
		if err := l.list(ctx, keys[:n]); err != nil {
			return err
		}
		keys = keys[n:]
	}
	return nil
}

// read fills in the keys from a listing, and reports whether it came to the end.
func (l *lookup) read(ctx context.Context, prefix string, keys []string) (complete bool, err error) {
	for _, key := range keys {
		delete(l.found, key)
	}
	budget := (1 + len(keys)/keysPerPage) * s3Page
	for v, err := range l.scan(ctx, minio.ListObjectsOptions{Prefix: l.prefix + prefix, WithVersions: l.versions}) {
		if budget--; err != nil || budget == 0 {
			return false, failure(ctx, err)
		}
		if _, wanted := slices.BinarySearch(keys, v.Key); wanted {
			l.found[v.Key] = append(l.found[v.Key], v)
		}
	}
	return true, nil
}

// ask makes a request for one key. A folder marker is listed, as some servers answer HEAD for any folder.
func (l *lookup) ask(ctx context.Context, key string) (found history, err error) {
	if !l.versions && !isFolder(key) {
		info, err := l.core.StatObject(ctx, l.bucket, l.prefix+key, minio.StatObjectOptions{})
		if errorCode(err) == minio.NoSuchKey {
			return nil, nil
		}
		info.VersionID = ""
		return history{l.version(info)}, err
	}
	for v, err := range l.scan(ctx, minio.ListObjectsOptions{Prefix: l.prefix + key, WithVersions: l.versions}) {
		if err != nil || v.Key != key { // A key comes before all others that start with it.
			return found, err
		}
		found = append(found, v)
	}
	return found, nil
}

func isFolder(key string) bool { return strings.HasSuffix(key, "/") }
