package objstore

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"winnow/internal/fault"
)

// files holds contents by key.
type files = map[string]string

// subject is a store under test.
type subject struct {
	Store
	*testing.T
}

func (s subject) ok(errs ...error) {
	s.Helper()
	if err := errors.Join(errs...); err != nil {
		s.Fatal(err)
	}
}

func (s subject) equal(got, want any) {
	s.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		s.Fatalf("-want +got:\n%s", diff)
	}
}

func (s subject) refused(err error, code fault.Code) {
	s.Helper()
	if !fault.Is(err, code) {
		s.Fatalf("got the error %v, want %s", err, code)
	}
}

func (s subject) put(contents files) {
	s.Helper()
	var items []Item
	for key, content := range contents {
		items = append(items, Item{key, []byte(content)})
	}
	s.ok(s.PutAll(s.Context(), items))
}

func (s subject) tryList(dir string) (map[string]Object, error) {
	objects := map[string]Object{}
	for object, err := range s.List(s.Context(), dir) {
		if err != nil {
			return nil, err
		}
		objects[object.Key] = object
	}
	return objects, nil
}

func (s subject) list(dir string) map[string]Object {
	s.Helper()
	objects, err := s.tryList(dir)
	s.ok(err)
	return objects
}

// want fails unless a folder has exactly these objects.
func (s subject) want(dir string, want files) {
	s.Helper()
	got := files{}
	for key, object := range s.list(dir) {
		file, err := s.Open(s.Context(), key)
		s.ok(err)
		content, err := io.ReadAll(file)
		s.ok(err, file.Close())
		s.equal(object.Size, int64(len(content)))
		got[key] = string(content)
	}
	s.equal(got, want)
}

// rewrite replaces an object, as another program would.
func (s subject) rewrite(key, content string) {
	s.Helper()
	s.ok(s.Erase(s.Context(), []Object{{Key: key}})...)
	s.put(files{key: content})
}

// moves returns the moves that take a folder's objects to another folder.
func (s subject) moves(from, to string) []Move {
	var moves []Move
	objects := s.list(from)
	for _, key := range slices.Sorted(maps.Keys(objects)) {
		moves = append(moves, Move{objects[key], to + strings.TrimPrefix(key, from)})
	}
	return moves
}

// everyCall returns the error of each method that takes a key.
func (s subject) everyCall(ctx context.Context, key string) []error {
	_, open := s.Open(ctx, key)
	_, taken := s.Taken(ctx, []string{key})
	var list error
	for _, err := range s.List(ctx, key+"/") {
		list = err
	}
	return []error{
		open, taken, list,
		s.Put(ctx, key, strings.NewReader("x")),
		s.PutAll(ctx, []Item{{Key: key}}),
		s.Erase(ctx, []Object{{Key: key}})[0],
		s.Move(ctx, []Move{{Object{Key: key}, "d/to"}})[0],
		s.Move(ctx, []Move{{Object{Key: "d/kept"}, key}})[0],
	}
}

// conformance is what every kind of Store must do.
var conformance = map[string]func(s subject){
	"streams an object in, and seeks in it": func(s subject) {
		s.ok(s.Ping(s.Context()), s.Put(s.Context(), "d/é %20#?.txt", iotest.OneByteReader(strings.NewReader("content"))))
		file, err := s.Open(s.Context(), "d/é %20#?.txt")
		s.ok(err)
		s.ok(iotest.TestReader(file, []byte("content")), file.Close())
	},
	"passes on the error of the data's source": func(s subject) {
		err := s.Put(s.Context(), "d/a", iotest.ErrReader(iotest.ErrTimeout))
		s.equal(errors.Is(err, iotest.ErrTimeout), true)
	},
	"says that a missing object does not exist": func(s subject) {
		s.put(files{"d/a": "a"})
		for _, key := range []string{"d/b", "e/a", "d", "d/a/below"} {
			_, err := s.Open(s.Context(), key)
			s.equal(errors.Is(err, fs.ErrNotExist), true)
		}
	},
	"lists whole folders at any depth": func(s subject) {
		s.put(files{"orders/a": "a", "orders/x/y/b": "", "orders_v2/c": "c"})
		s.want("orders/", files{"orders/a": "a", "orders/x/y/b": ""})
		s.want("order/", files{})
		s.want("orders/a/", files{})
		for _, err := range s.List(s.Context(), "orders/") {
			s.ok(err)
			break // The runtime panics if the store yields again.
		}
	},
	"lists and erases more than one batch": func(s subject) {
		many := files{}
		for i := range 1100 {
			many[fmt.Sprint("d/", i)] = ""
		}
		s.put(many)
		objects := slices.Collect(maps.Values(s.list("d/")))
		s.equal(len(objects), len(many))
		s.ok(s.Erase(s.Context(), objects)...)
		s.want("d/", files{})
	},
	"tells which keys are taken": func(s subject) {
		s.put(files{"d/a": "a"})
		taken, err := s.Taken(s.Context(), []string{"d/b", "d/a", "e/a"})
		s.ok(err)
		s.equal(taken, []bool{false, true, false})
	},
	"erases only what has not changed, and can repeat that": func(s subject) {
		s.put(files{"d/a": "a", "d/b": "b", "d/c": "c"})
		seen := s.list("d/")
		s.rewrite("d/b", "changed")
		for range 2 {
			s.ok(s.Erase(s.Context(), []Object{seen["d/a"], seen["d/b"], {Key: "d/c"}, {Key: "e/never"}})...)
			s.want("d/", files{"d/b": "changed"})
		}
	},
	"moves only what has not changed, and can repeat that": func(s subject) {
		s.put(files{"d/a": "a", "d/b": "b", "d/x/y/c": "c"})
		moves := s.moves("d/", "trash/1/")
		s.rewrite("d/b", "changed")
		for range 2 {
			s.ok(s.Move(s.Context(), moves)...)
			s.want("d/", files{"d/b": "changed"})
			s.want("trash/", files{"trash/1/a": "a", "trash/1/x/y/c": "c"})
		}
	},
	"never overwrites, and moves the others": func(s subject) {
		s.put(files{"d/a": "new", "d/b": "b", "e/a": "old"})
		errs := s.Move(s.Context(), s.moves("d/", "e/"))
		s.refused(errs[0], fault.Conflict)
		s.ok(errs[1])
		s.want("d/", files{"d/a": "new"})
		s.want("e/", files{"e/a": "old", "e/b": "b"})
	},
	"keeps an object that is moved onto itself": func(s subject) {
		s.put(files{"d/a": "a"})
		s.ok(s.Move(s.Context(), s.moves("d/", "d/"))...)
		s.want("d/", files{"d/a": "a"})
	},
	"refuses keys that are not plain paths within it": func(s subject) {
		s.put(files{"d/kept": "kept"})
		for _, key := range []string{"", ".", "..", "../out", "d/../d/kept", "/d/kept", "d//kept", "d/./kept", "d/\x00"} {
			for _, err := range s.everyCall(s.Context(), key) {
				s.refused(err, fault.InvalidInput)
			}
		}
		s.want("d/", files{"d/kept": "kept"})
	},
	"does nothing once the context has ended": func(s subject) {
		s.put(files{"d/kept": "kept"})
		ctx, cancel := context.WithCancel(s.Context())
		cancel()
		for _, err := range s.everyCall(ctx, "d/kept") {
			s.equal(errors.Is(err, context.Canceled), true)
		}
		s.want("d/", files{"d/kept": "kept"})
	},
}

// testStore runs the conformance suite. open returns a new, empty store for each test.
func testStore(t *testing.T, open func(*testing.T) Store) {
	for name, test := range conformance {
		t.Run(name, func(t *testing.T) { test(subject{open(t), t}) })
	}
}
