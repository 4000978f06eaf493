package objstore

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"winnow/internal/fault"
)

var (
	errLink      = errors.New("symbolic links are not followed")
	errNotFolder = errors.New("a file is where a folder must be")
)

// absent reports whether err says that nothing is under a key.
func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, errNotFolder)
}

// release closes something that has no unsynced writes, so that a failure loses nothing.
func release(c io.Closer) { _ = c.Close() }

// checkKey admits one spelling of each path, and none that leaves the store. A name need not be UTF-8.
func checkKey(key string) error {
	for name := range strings.SplitSeq(key, "/") {
		if name == "." || !filepath.IsLocal(name) || filepath.Base(name) != name || strings.ContainsRune(name, 0) {
			return fault.Invalid(`%q is not a path within the store; use names joined by "/", without "." or ".."`, fault.Clip(key))
		}
	}
	return nil
}

func checkFolder(dir string) error {
	key, ok := strings.CutSuffix(dir, "/")
	if !ok {
		return fault.Invalid("%q is not a folder; end it with a slash", fault.Clip(dir))
	}
	return checkKey(key)
}

// parent returns the folder that holds a key or a folder. The store's root is the empty string.
func parent(key string) string {
	dir, _ := path.Split(strings.TrimSuffix(key, "/"))
	return dir
}

// folder is an open directory that was reached without passing a link. os.Root alone would follow a link that stays
// inside the store, and so let one entity's prefix reach another's data: give its methods single names only.
type folder struct {
	*os.Root
	// key is the path from the store's root, with a final slash unless it is empty.
	key string
	// self is the folder as a file, for the calls that os.Root lacks. It is set within withSelf.
	self *os.File
}

func (f folder) withSelf(fn func(folder) error) (err error) {
	if f.self, err = f.Open("."); err != nil {
		return err
	}
	defer release(f.self)
	return fn(f)
}

// in runs fn in an existing folder.
func (d *Dir) in(dir string, fn func(folder) error) error {
	return folder{Root: d.root}.descend(dir, nil, fn)
}

// maker creates a folder in another.
type maker func(in folder, name string) error

// makeFolder is the maker of a folder that has no model.
func makeFolder(in folder, name string) error {
	if in.key+name+"/" == TrashFolder {
		return in.Mkdir(name, 0o700) // The folders above a prefix may be all that kept others from its files.
	}
	return in.Mkdir(name, 0o777)
}

// into runs fn in a folder, which it creates if need be.
func (d *Dir) into(dir string, fn func(folder) error) error { return d.intoMade(dir, makeFolder, fn) }

func (d *Dir) intoMade(dir string, create maker, fn func(folder) error) error {
	d.pruning.RLock()
	defer d.pruning.RUnlock()
	return folder{Root: d.root}.descend(dir, create, fn)
}

// descend runs fn in a folder below f. Unless create is nil, it makes those that are missing on the way.
func (f folder) descend(dir string, create maker, fn func(folder) error) error {
	if dir == "" {
		return fn(f)
	}
	name, rest, _ := strings.Cut(dir, "/")
	seen, err := f.Lstat(name)
	if create != nil && errors.Is(err, fs.ErrNotExist) {
		if err = create(f, name); err == nil || errors.Is(err, fs.ErrExist) {
			seen, err = f.Lstat(name)
		}
	}
	switch {
	case err != nil:
		return err
	case seen.Mode()&fs.ModeSymlink != 0:
		return fault.Wrap(errLink, fault.InvalidInput, "%q is a symbolic link; name the folder that it leads to", f.key+name)
	case !seen.IsDir():
		return &fs.PathError{Op: "open", Path: f.key + name, Err: errNotFolder}
	}
	root, err := f.OpenRoot(name)
	if err != nil {
		return err
	}
	defer release(root)
	opened, err := root.Stat(".")
	if err != nil {
		return err
	}
	if !os.SameFile(seen, opened) {
		return f.replaced(name)
	}
	return folder{Root: root, key: f.key + name + "/"}.descend(rest, create, fn)
}

// replaced is the error for a name that changed between being examined and being opened, perhaps into a link.
func (f folder) replaced(name string) error {
	return fault.New(fault.Unavailable, "%q was replaced while it was being opened; try again", f.key+name)
}

// openRegular opens a file for reading, unless it is a link, a pipe or the like.
func (f folder) openRegular(name string) (*os.File, error) {
	seen, err := f.Lstat(name)
	switch {
	case err != nil:
		return nil, err
	case seen.IsDir():
		return nil, &fs.PathError{Op: "open", Path: f.key + name, Err: fs.ErrNotExist}
	case !seen.Mode().IsRegular():
		return nil, fault.Invalid("%q is a link or a special file; only regular files can be read", f.key+name)
	}
	file, err := f.Open(name)
	if err != nil {
		return nil, err
	}
	if opened, err := file.Stat(); err != nil || !os.SameFile(seen, opened) {
		release(file)
		return nil, errors.Join(f.replaced(name), err)
	}
	return file, nil
}

// create makes a new file. It never opens one that exists, nor follows a link.
func (f folder) create(name string, perm fs.FileMode) (*os.File, error) {
	return f.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
}

// fill writes a new file's content to disk, and closes it.
func fill(file *os.File, data io.Reader) error {
	_, err := io.Copy(file, data)
	if err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// removeIfEmpty reports whether a folder is gone. One that cannot be removed does no harm, so the reason is dropped.
func (d *Dir) removeIfEmpty(dir string) bool {
	d.pruning.Lock()
	defer d.pruning.Unlock()
	err := d.in(parent(dir), func(f folder) error {
		name := path.Base(dir)
		if info, err := f.Lstat(name); err != nil {
			return err
		} else if !info.IsDir() {
			return fs.ErrExist
		}
		return f.Remove(name)
	})
	return err == nil || errors.Is(err, fs.ErrNotExist)
}

// prune removes a folder and its parents below keep, as far as they are empty. The blobs' folders stay, as they will
// fill again, and so does the trash folder, with whatever permissions it has been given.
func (d *Dir) prune(dir, keep string) {
	for dir != keep && dir != TrashFolder && !strings.HasPrefix(dir, BlobFolder) && d.removeIfEmpty(dir) {
		dir = parent(dir)
	}
}
