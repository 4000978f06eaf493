package objstore

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/minio/minio-go/v7"
)

// Erase implements Store. On a versioned bucket it destroys the version that was seen and all before it.
func (s *S3) Erase(ctx context.Context, objects []Object) []error {
	errs := make([]error, len(objects))
	for i, o := range objects {
		errs[i] = s.CheckKey(o.Key)
	}
	s.inPages(ctx, errs, func(start, end int, versioned bool) { s.erase(ctx, objects[start:end], errs[start:end], versioned) })
	return errs
}

// inPages calls fn with one page of a call's objects at a time. A batch deletion takes no condition, so each page is
// looked at just before it goes.
func (s *S3) inPages(ctx context.Context, errs []error, fn func(start, end int, versioned bool)) {
	versioned, err := s.Versioned(ctx)
	if failRest(errs, err); err != nil {
		return
	}
	for start := 0; start < len(errs); start += s3Page {
		fn(start, min(start+s3Page, len(errs)), versioned)
	}
}

func (s *S3) erase(ctx context.Context, objects []Object, errs []error, versioned bool) {
	var keys []string
	for i, o := range objects {
		// A key that is never used again needs no look, unless it may have versions.
		if errs[i] == nil && (versioned || o.Stamp != "") {
			keys = append(keys, o.Key)
		}
	}
	found, err := s.lookUp(ctx, keys, versioned)
	failRest(errs, err)
	doomed := make([]history, len(objects))
	for i, o := range objects {
		if !versioned && o.Stamp == "" {
			doomed[i] = history{{Object: o}}
		} else if at := slices.IndexFunc(found[o.Key], func(v version) bool { return v.is(o) }); at >= 0 {
			doomed[i] = found[o.Key][at:]
		}
	}
	s.remove(ctx, doomed, errs)
}

// remove deletes the versions of each object that has not failed. One without an id is the current object, which a
// versioned bucket then covers with a delete marker.
func (s *S3) remove(ctx context.Context, doomed []history, errs []error) {
	// The newest goes last: an interruption then uncovers no old version, and leaves what a repeat looks for.
	for _, newest := range []bool{false, true} {
		targets := map[target]bool{}
		for i, h := range doomed {
			for n, v := range h {
				if errs[i] == nil && (n == 0) == newest {
					targets[target{s.prefix + v.Key, v.id}] = true
				}
			}
		}
		failed, err := s.deleteAll(ctx, targets)
		for i, h := range doomed {
			if len(h) > 0 {
				errs[i] = cmp.Or(errs[i], failure(ctx, cmp.Or(err, failed[s.prefix+h[0].Key])))
			}
		}
	}
}

type target struct{ key, id string }

var errUnconfirmed = minio.ErrorResponse{Code: "DeletionNotConfirmed"}

// deleteAll deletes in batches, and returns the errors by key. A deletion counts only if the server confirms it, since
// the client keeps quiet about some failures.
func (s *S3) deleteAll(ctx context.Context, targets map[target]bool) (map[string]error, error) {
	// In reverse, a folder's marker comes after its content, which servers with real folders need.
	ordered := slices.SortedFunc(maps.Keys(targets), func(a, b target) int { return cmp.Compare(b.key, a.key) })
	objects, open := make(chan minio.ObjectInfo, len(ordered)), map[string]int{}
	for _, t := range ordered {
		objects <- minio.ObjectInfo{Key: t.key, VersionID: t.id}
		open[t.key]++
	}
	close(objects)
	failed := map[string]error{}
	var unread error
	for result := range s.core.RemoveObjectsWithResult(ctx, s.bucket, objects, minio.RemoveObjectsOptions{}) {
		switch {
		case result.Err == nil:
			open[result.ObjectName]--
		case result.ObjectName == "":
			unread = errors.Join(unread, result.Err)
		default:
			failed[result.ObjectName] = result.Err
		}
	}
	for key, n := range open {
		if n > 0 && failed[key] == nil {
			failed[key] = errUnconfirmed
		}
	}
	return failed, unread
}
