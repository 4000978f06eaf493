package objstore

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"

	"github.com/minio/minio-go/v7"

	"winnow/internal/fault"
	"winnow/internal/testkit/tests3"
)

func newS3(t *testing.T) (subject, *S3, *tests3.Bucket) {
	bucket := tests3.New(t)
	store, err := openURL(bucket.URL())
	s := subject{store, t}
	s.ok(err)
	t.Cleanup(func() { s.ok(store.Close()) })
	return s, store.(*S3), bucket
}

func TestS3Conforms(t *testing.T) {
	testStore(t, func(t *testing.T) Store {
		_, store, _ := newS3(t)
		return store
	})
}

func TestAVersionedBucketConforms(t *testing.T) {
	testStore(t, func(t *testing.T) Store {
		_, store, bucket := newS3(t)
		bucket.KeepVersions()
		return store
	})
}

func TestS3MovesOddKeysAndFolderMarkers(t *testing.T) {
	s, _, bucket := newS3(t)
	odd := files{"": "", "empty/": "", "sub/": "", "sub/a": "a", "sub.txt": "b"}
	for _, name := range []string{"a b+c", "100%25", "q?x=1&y#z", "<é>'\"", "日本語", "day=1/*", " edge "} {
		odd[name] = name
	}
	bucket.Write("d/", odd)
	s.ok(s.Move(t.Context(), s.moves("d/", "e/"))...)
	s.equal(bucket.Read("d/"), files{})
	s.equal(bucket.Read("e/"), odd)

	seen := slices.Collect(maps.Values(s.list("e/")))
	bucket.Write("e/", files{"sub/later": "kept"})
	s.ok(s.Erase(t.Context(), seen)...)
	s.equal(bucket.Read("e/")["sub/later"], "kept")
	s.refused(s.Put(t.Context(), "d/"+strings.Repeat("x", maxKey), strings.NewReader("")), fault.InvalidInput)
}

func TestS3UploadsAndCopiesInParts(t *testing.T) {
	s, store, bucket := newS3(t)
	const part = 5 << 20 // The smallest that S3 allows.
	store.uploadPart, store.copyLimit, store.copyPart = part, part, part
	large := strings.Repeat("0123456789a", 1<<20)
	s.ok(s.Put(t.Context(), "d/streamed", iotest.HalfReader(strings.NewReader(large))))
	_, err := bucket.Client.PutObject(t.Context(), bucket.Name, tests3.Root+"d/typed", strings.NewReader(large), int64(len(large)),
		minio.PutObjectOptions{ContentType: "text/csv", UserMetadata: files{"Owner": "ana"}, UserTags: files{"tier": "gold"}})
	s.ok(err)

	// The copy's ETag is not its source's, so the second attempt has to compare their content.
	moves, parts := s.moves("d/", "e/"), atomic.Int64{}
	bucket.Refuse(http.StatusForbidden, "AccessDenied", func(r *http.Request) bool {
		if tests3.IsCopy(r) && r.URL.Query().Has("partNumber") {
			parts.Add(1)
		}
		return tests3.IsBatchDelete(r)
	})
	s.refused(s.Move(t.Context(), moves)[1], fault.Unavailable)
	s.equal(parts.Load(), int64(6))
	bucket.Intercept(nil)
	s.ok(s.Move(t.Context(), moves)...)
	s.equal(maps.Equal(bucket.Read(""), files{"e/streamed": large, "e/typed": large}), true)
	info, err := bucket.Client.StatObject(t.Context(), bucket.Name, tests3.Root+"e/typed", minio.StatObjectOptions{})
	s.ok(err)
	s.equal([]any{info.ContentType, info.UserMetadata["Owner"], info.UserTagCount}, []any{"text/csv", "ana", 1})

	err = s.Put(t.Context(), "d/cut", io.MultiReader(strings.NewReader(large), iotest.ErrReader(io.ErrUnexpectedEOF)))
	s.equal(errors.Is(err, io.ErrUnexpectedEOF), true)
	s.want("d/", files{})
	for upload := range bucket.Client.ListIncompleteUploads(t.Context(), bucket.Name, "", true) {
		t.Errorf("an upload is left: %+v", upload)
	}
}

func TestS3LosesNothingToAWriterThatRacesAMove(t *testing.T) {
	for name, test := range map[string]struct {
		written, want files
		conflict      bool
	}{
		"the source":      {files{"d/a": "theirs"}, files{"d/a": "theirs"}, false},
		"the destination": {files{"e/a": "theirs"}, files{"d/a": "mine", "e/a": "theirs"}, true},
	} {
		t.Run(name, func(t *testing.T) {
			s, _, bucket := newS3(t)
			s.put(files{"d/a": "mine"})
			var once sync.Once
			bucket.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
				if tests3.IsCopy(r) {
					once.Do(func() { bucket.Write("", test.written) })
				}
				return false
			})
			if err := s.Move(t.Context(), s.moves("d/", "e/"))[0]; test.conflict {
				s.refused(err, fault.Conflict)
			} else {
				s.ok(err)
			}
			s.equal(bucket.Read(""), test.want)
		})
	}
}

// The proxy plays the server's failures.
func TestS3KeepsASourceUntilItsCopyIsThere(t *testing.T) {
	s, _, bucket := newS3(t)
	s.put(files{"d/a": "a"})
	moves := s.moves("d/", "e/")
	for _, answer := range []string{"<Error><Code>InternalError</Code></Error>", `<CopyObjectResult><ETag>"x"</ETag></CopyObjectResult>`} {
		bucket.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			if tests3.IsCopy(r) {
				fmt.Fprint(w, answer)
			}
			return tests3.IsCopy(r)
		})
		s.refused(s.Move(t.Context(), moves)[0], fault.Unavailable)
		s.equal(bucket.Read(""), files{"d/a": "a"})
	}

	var copies atomic.Int64
	bucket.Refuse(http.StatusServiceUnavailable, "SlowDown", func(r *http.Request) bool { return tests3.IsCopy(r) && copies.Add(1) < attempts })
	s.ok(s.Move(t.Context(), moves)...)
	bucket.Refuse(http.StatusNotImplemented, "NotImplemented", func(r *http.Request) bool { return r.Header.Get("If-None-Match") != "" })
	s.ok(s.Move(t.Context(), s.moves("e/", "f/"))...)
	s.equal(bucket.Read(""), files{"f/a": "a"})
}

func TestS3AnswersManyKeysFromListings(t *testing.T) {
	s, _, bucket := newS3(t)
	many := files{}
	var dense, sparse []string
	for i := range 1200 {
		key := fmt.Sprintf("d/%c%03d", 'é'+i%2, i/2)
		if dense = append(dense, key); i%31 == 0 {
			sparse = append(sparse, key)
		}
		if i%10 != 0 {
			many[key] = ""
		}
	}
	s.put(many)
	for _, keys := range [][]string{dense, sparse} {
		before := bucket.Requests.Load()
		taken, err := s.Taken(t.Context(), keys)
		s.ok(err)
		for i, key := range keys {
			_, want := many[key]
			s.equal(taken[i], want)
		}
		if made := bucket.Requests.Load() - before; made > 5 {
			t.Errorf("%d keys took %d requests", len(keys), made)
		}
	}
}

func TestS3ErasesOldVersionsAndNoLaterOnes(t *testing.T) {
	s, store, bucket := newS3(t)
	bucket.KeepVersions()
	bucket.Write("d/", files{"a": "a1", "b": "b1", "gone": "g1"})
	bucket.Delete("d/a")
	bucket.Delete("d/gone")
	bucket.Write("d/", files{"a": "a2", "b": "b2"})
	seen := slices.Collect(maps.Values(s.list("d/")))
	for object, err := range store.Remains(t.Context(), "d/", time.Unix(1, 0)) {
		t.Errorf("%v, %v is among what was written long ago", object, err)
	}
	for object, err := range store.Remains(t.Context(), "d/", time.Time{}) {
		s.ok(err)
		seen = append(seen, object)
	}
	bucket.Write("d/", files{"b": "b3"})
	for range 2 {
		s.ok(s.Erase(t.Context(), seen)...)
		s.equal(bucket.Versions(""), map[string][]string{"d/b": {"b3"}})
	}
}

func TestABucketThatIsAwayIsNeverTakenForEmpty(t *testing.T) {
	for name, fail := range map[string]func(subject, *tests3.Bucket){
		"cut off": func(_ subject, b *tests3.Bucket) { b.Cut() },
		"refused": func(_ subject, b *tests3.Bucket) {
			b.Refuse(http.StatusForbidden, "InvalidAccessKeyId", func(*http.Request) bool { return true })
		},
		"removed": func(s subject, b *tests3.Bucket) { s.ok(b.Client.RemoveBucket(s.Context(), b.Name)) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, _, bucket := newS3(t)
			fail(s, bucket)
			for _, err := range append(s.everyCall(t.Context(), "d/a"), s.Ping(t.Context())) {
				s.refused(err, fault.Unavailable)
				s.equal(strings.Contains(err.Error(), tests3.AccessKey), false)
			}
		})
	}
}
