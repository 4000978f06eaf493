//go:build unix

package objstore

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"winnow/internal/fault"
)

func newDir(t *testing.T) (subject, *Dir) {
	d, err := OpenDir(t.TempDir())
	s := subject{d, t}
	s.ok(err)
	t.Cleanup(func() { s.ok(d.Close()) })
	return s, d
}

func (d *Dir) at(key string) string { return filepath.Join(d.path, key) }

func (d *Dir) has(key string) bool {
	_, err := os.Lstat(d.at(key))
	return err == nil
}

func TestDirConforms(t *testing.T) {
	testStore(t, func(t *testing.T) Store {
		_, d := newDir(t)
		return d
	})
}

func TestDirWithoutItsRootIsUnavailable(t *testing.T) {
	for name, lose := range map[string]func(path string) error{
		"removed":  os.RemoveAll,
		"renamed":  func(path string) error { return os.Rename(path, path+".away") },
		"replaced": func(path string) error { return errors.Join(os.RemoveAll(path), os.Mkdir(path, 0o700)) },
	} {
		t.Run(name, func(t *testing.T) {
			s, d := newDir(t)
			s.put(files{"d/kept": "kept"})
			s.ok(lose(d.path))
			for _, err := range append(s.everyCall(t.Context(), "d/kept"), d.Ping(t.Context())) {
				s.refused(err, fault.Unavailable)
				s.equal(errors.Is(err, fs.ErrNotExist), false)
			}
		})
	}
}

func TestDirFollowsNoLink(t *testing.T) {
	s, d := newDir(t)
	outside, other := newDir(t)
	s.put(files{"real/sub/a": "inside", "d/kept": "kept"})
	outside.put(files{"real/sub/a": "outside"})
	s.ok(os.Symlink("../real", d.at("d/in")), os.Symlink(other.at("real"), d.at("d/out")))

	ctx := t.Context()
	for _, link := range []string{"d/in/", "d/out/"} {
		_, list := s.tryList(link)
		_, below := s.tryList(link + "sub/")
		_, open := d.Open(ctx, link+"sub/a")
		for _, err := range []error{
			list, below, open,
			d.Put(ctx, link+"new", strings.NewReader("x")),
			d.Erase(ctx, []Object{{Key: link + "sub/a"}})[0],
			d.Move(ctx, []Move{{Object{Key: link + "sub/a"}, "d/taken"}})[0],
			d.Move(ctx, []Move{{Object{Key: "d/kept"}, link + "new"}})[0],
		} {
			s.refused(err, fault.InvalidInput)
		}
	}

	// The links themselves are listed, moved and erased.
	s.ok(d.Move(ctx, s.moves("d/", "trash/"))...)
	trashed := s.list("trash/")
	s.equal(slices.Sorted(maps.Keys(trashed)), []string{"trash/in", "trash/kept", "trash/out"})
	s.ok(d.Erase(ctx, slices.Collect(maps.Values(trashed)))...)
	s.want("trash/", files{})
	s.want("real/", files{"real/sub/a": "inside"})
	outside.want("real/", files{"real/sub/a": "outside"})
}

func TestDirCountsFoldersFilesAndLinksAsInTheWay(t *testing.T) {
	s, d := newDir(t)
	s.put(files{"d/a": "a", "e/file": "file"})
	s.ok(os.Mkdir(d.at("e/folder"), 0o700), os.Symlink("nowhere", d.at("e/link")))
	keys := []string{"e/folder", "e/file/a", "e/link", "e/link/a"}
	taken, err := d.Taken(t.Context(), keys)
	s.ok(err)
	s.equal(taken, []bool{true, true, true, true})
	for _, key := range keys[:3] {
		s.refused(d.Move(t.Context(), []Move{{Object{Key: "d/a"}, key}})[0], fault.Conflict)
	}
	s.want("d/", files{"d/a": "a"})
}

func TestDirPrunesOnlyTheFoldersItEmpties(t *testing.T) {
	s, d := newDir(t)
	blob := BlobFolder + "00/blob"
	s.put(files{"a/b/c/erased": "", "m/n/moved": "", "m/stays": "", blob: ""})
	s.ok(os.Mkdir(d.at("empty"), 0o700))
	s.ok(d.Erase(t.Context(), []Object{{Key: "a/b/c/erased"}, {Key: blob}, {Key: "m/stays/below"}})...)
	s.ok(d.Move(t.Context(), s.moves("m/n/", "to/"))...)
	s.equal([]bool{d.has("a"), d.has("m/n")}, []bool{false, false})
	s.equal([]bool{d.has("m/stays"), d.has("empty"), d.has(parent(blob))}, []bool{true, true, true})
}

func TestDirPruningNeverFailsAConcurrentWrite(t *testing.T) {
	s, d := newDir(t)
	errs := make([]error, 64)
	parallel(len(errs), func(i int) {
		key := fmt.Sprint("a/b/", i)
		errs[i] = errors.Join(d.PutAll(t.Context(), []Item{{Key: key}}), d.Erase(t.Context(), []Object{{Key: key}})[0])
	})
	s.ok(errs...)
	s.want("a/", files{})
}

func TestDirNoticesAReplacementOfTheSameSizeAndTime(t *testing.T) {
	s, d := newDir(t)
	s.put(files{"d/a": "old", "d/b": "new"})
	then := time.Unix(1e9, 0)
	s.ok(os.Chtimes(d.at("d/a"), then, then), os.Chtimes(d.at("d/b"), then, then))
	seen := s.list("d/")["d/a"]
	s.ok(os.Rename(d.at("d/b"), d.at("d/a")))
	s.ok(d.Erase(t.Context(), []Object{seen})...)
	s.want("d/", files{"d/a": "new"})
}

// Mounting takes privileges, so this makes the copy that a move between mount points makes, and stops there as a crash
// would.
func TestDirFinishesAMoveThatWasCutShort(t *testing.T) {
	s, d := newDir(t)
	then := time.Unix(1e9, 123)
	s.put(files{"d/copied": "copied", "d/linked": "linked", "e/other": ""})
	s.ok(os.Chtimes(d.at("d/copied"), then, then), os.Chmod(d.at("d/copied"), 0o640), os.Symlink("target", d.at("d/link")))
	moves := s.moves("d/", "e/")

	s.ok(os.Link(d.at("d/linked"), d.at("e/linked")))
	s.ok(d.in("d/", func(from folder) error {
		return d.in("e/", func(to folder) error {
			return to.withSelf(func(to folder) error {
				s.ok(to.WriteFile(entry{to, "copied"}.draft().name, []byte("half of an earlier copy"), 0o600))
				for _, name := range []string{"copied", "link"} {
					info, err := from.Lstat(name)
					s.ok(err, d.copy(t.Context(), entry{from, name}, entry{to, name}, info))
				}
				return nil
			})
		})
	}))
	s.ok(d.Move(t.Context(), moves)...)

	info, statErr := os.Stat(d.at("e/copied"))
	target, linkErr := os.Readlink(d.at("e/link"))
	s.ok(statErr, linkErr, os.Remove(d.at("e/link")))
	s.equal([]any{info.ModTime(), info.Mode(), target, d.has("d")}, []any{then, fs.FileMode(0o640), "target", false})
	s.want("e/", files{"e/copied": "copied", "e/linked": "linked", "e/other": ""})
}

func TestOpenResolvesSpellingsAndRefusesOverlaps(t *testing.T) {
	s, d := newDir(t)
	s.put(files{"data/sub/a": "a", "data 2/b": "b"})
	s.ok(os.Symlink("data", d.at("link")))
	base := d.URL()

	t.Chdir(d.path)
	for _, spelling := range []string{"data", "./data/", "link", d.at("data") + "/"} {
		again, err := OpenDir(spelling)
		s.ok(err)
		s.equal(again.URL(), base+"/data")
		subject{again, t}.want("sub/", files{"sub/a": "a"})
		s.ok(again.Close())
	}

	set, err := Open(map[string]string{"default": base + "/data", "cold": base + "/data%202"})
	s.ok(err)
	s.equal(set.Names(), []string{"cold", "default"})
	s.ok(set.Close())

	for _, test := range []struct{ name, url, message string }{
		{"same", base + "/data/", "overlaps"},
		{"inner", base + "/data/sub", "overlaps"},
		{"outer", base, "overlaps"},
		{"linked", base + "/link/sub", "overlaps"},
		{"dotted", base + "/data%202/../data", "overlaps"},
		{"missing", base + "/missing", "does not exist"},
		{"file", base + "/data%202/b", "not a directory"},
		{"relative", "file://data", "three slashes"},
		{"query", base + "/data%202?x=1", "no parameters"},
		{"bare", d.at("data 2"), "file:///"},
		{"bad name", base + "/data%202", "a name is"},
	} {
		_, err := Open(map[string]string{"default": base + "/data", test.name: test.url})
		if err == nil || !strings.Contains(err.Error(), test.message) {
			t.Errorf("%s: got %v, want %q", test.name, err, test.message)
		}
	}
}
