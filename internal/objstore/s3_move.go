package objstore

import (
	"cmp"
	"context"
	"crypto/sha256"
	"io"

	"github.com/minio/minio-go/v7"

	"winnow/internal/fault"
)

// Move implements Store: it copies, looks at the copies, and then deletes the sources that are still as they were.
//
// On a versioned bucket a move destroys no history. The source gets a delete marker, and Remains finds what is below it.
// Only in Winnow's own folders, where a source is itself a copy, is it removed for good.
func (s *S3) Move(ctx context.Context, moves []Move) []error {
	errs := make([]error, len(moves))
	for i, m := range moves {
		errs[i] = cmp.Or(s.CheckKey(m.Key), s.CheckKey(m.To))
	}
	s.inPages(ctx, errs, func(start, end int, versioned bool) { s.move(ctx, moves[start:end], errs[start:end], versioned) })
	return errs
}

func (s *S3) move(ctx context.Context, moves []Move, errs []error, versioned bool) {
	// Sources and destinations are far apart, so each get a lookup of their own.
	look := func(key func(Move) string, versions bool) map[string]history {
		var keys []string
		for i, m := range moves {
			if errs[i] == nil {
				keys = append(keys, key(m))
			}
		}
		found, err := s.lookUp(ctx, keys, versions)
		failRest(errs, err)
		return found
	}
	from, to := func(m Move) string { return m.Key }, func(m Move) string { return m.To }

	sources, destinations := look(from, false), look(to, false)
	copied := make([]*version, len(moves))
	each(ctx, errs, func(ctx context.Context, i int) error {
		m := moves[i]
		if m.To == m.Key || !sources[m.Key].holds(m.Object) {
			return nil
		}
		copied[i] = &sources[m.Key][0]
		if there, taken := destinations[m.To].current(); taken {
			return s.checkTwin(ctx, *copied[i], there)
		}
		err := s.copy(ctx, *copied[i], m.To)
		if code := errorCode(err); code == minio.PreconditionFailed || code == minio.NoSuchKey {
			copied[i], err = s.afterRace(ctx, *copied[i], m.To, err)
		}
		return err
	})

	destinations, sources = look(to, false), look(from, versioned)
	doomed := make([]history, len(moves))
	for i, m := range moves {
		switch there, arrived := destinations[m.To].current(); {
		case errs[i] != nil || copied[i] == nil:
		case !arrived || there.Size != copied[i].Size:
			errs[i] = fault.New(fault.Unavailable, "the copy at %q is missing or incomplete, so its source stays", m.To)
		case !sources[m.Key].holds(copied[i].Object):
		case InBin(m.Key):
			doomed[i] = sources[m.Key]
		default:
			doomed[i] = history{{Object: m.Object}}
		}
	}
	s.remove(ctx, doomed, errs)
}

// afterRace finds out which condition of a copy has failed. It returns the source, unless that has changed.
func (s *S3) afterRace(ctx context.Context, source version, to string, refusal error) (*version, error) {
	found, err := s.lookUp(ctx, []string{source.Key, to}, false)
	if err != nil || !found[source.Key].holds(source.Object) {
		return nil, err
	}
	if there, taken := found[to].current(); taken {
		// It may be this very copy, if the answer to a first attempt was lost.
		return &source, s.checkTwin(ctx, source, there)
	}
	return nil, refusal
}

// checkTwin refuses a destination unless it has the source's content, as it does after a move that was cut short.
func (s *S3) checkTwin(ctx context.Context, source, there version) error {
	if source.Size == there.Size {
		if source.Size == 0 || source.etag == there.etag {
			return nil
		}
		// The ETag of an object that is encrypted, or was made in parts, differs from that of its copy.
		mine, err1 := s.digest(ctx, source.Key)
		theirs, err2 := s.digest(ctx, there.Key)
		if err := cmp.Or(err1, err2); err != nil || mine == theirs {
			return err
		}
	}
	return inTheWay(there.Key)
}

func (s *S3) digest(ctx context.Context, key string) (string, error) {
	object, err := s.Open(ctx, key)
	if err != nil {
		return "", err
	}
	defer release(object)
	digest := sha256.New()
	_, err = io.Copy(digest, object)
	return string(digest.Sum(nil)), err
}
