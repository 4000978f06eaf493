package objstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"winnow/internal/fault"
)

// Dir is a Store whose objects are the files below one directory. It follows no symbolic link.
type Dir struct {
	path     string
	root     *os.Root
	identity fs.FileInfo
	// pruning keeps an empty folder from being removed just as an object is about to enter it.
	pruning sync.RWMutex
}

// OpenDir opens the store in a directory, which must exist: a mistyped path would otherwise pass for an empty store.
func OpenDir(path string) (*Dir, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	resolved, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the folder %s does not exist: create it, or correct the path", path)
	} else if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(resolved)
	if err != nil {
		return nil, err
	}
	identity, err := root.Stat(".")
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	return &Dir{path: resolved, root: root, identity: identity}, nil
}

// Path returns the directory's absolute path, with links resolved.
func (d *Dir) Path() string { return d.path }

// URL returns that path as a file URL.
func (d *Dir) URL() string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(d.path), "/")}).String()
}

// Close releases the directory.
func (d *Dir) Close() error { return d.root.Close() }

// Ping checks that the path still leads to the directory that was opened. One that has been removed reads as empty
// through its handle, so every method asks before it concludes that an object is missing.
func (d *Dir) Ping(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if info, err := os.Stat(d.path); err != nil || !os.SameFile(info, d.identity) {
		// The cause is left out, since fs.ErrNotExist would pass for a missing object.
		return fault.New(fault.Unavailable,
			"the store's folder has been removed or replaced; put it back, or restart the server to use the new one")
	}
	return nil
}

// unavailable turns a failure of the file system into a refusal, and leaves any other error as it is.
func unavailable(err error) error {
	_, onPath := errors.AsType[*fs.PathError](err)
	_, onLink := errors.AsType[*os.LinkError](err)
	if _, refusal := errors.AsType[*fault.Error](err); refusal || !onPath && !onLink {
		return err
	}
	return fault.Wrap(err, fault.Unavailable, "the store's folder cannot be used; check its free space and permissions")
}

// Open implements Store. Only a regular file can be read.
func (d *Dir) Open(ctx context.Context, key string) (io.ReadSeekCloser, error) {
	if err := cmp.Or(checkKey(key), d.Ping(ctx)); err != nil {
		return nil, err
	}
	var file *os.File
	dir, name := path.Split(key)
	err := d.in(dir, func(f folder) (err error) {
		file, err = f.openRegular(name)
		return err
	})
	switch {
	case err == nil:
		return file, nil
	case absent(err):
		return nil, missing(key)
	}
	return nil, unavailable(err)
}

// List implements Store. A link is listed as an object, whatever it points to.
func (d *Dir) List(ctx context.Context, dir string) iter.Seq2[Object, error] {
	return func(yield func(Object, error) bool) {
		err := checkFolder(dir)
		if err == nil {
			err = d.in(dir, func(f folder) error { return f.walk(ctx, yield) })
		}
		if err == nil || absent(err) {
			err = d.Ping(ctx)
		}
		if err != nil && !errors.Is(err, errStopped) {
			yield(Object{}, unavailable(err))
		}
	}
}

var errStopped = errors.New("the caller has stopped listing")

// walk yields the objects in and below f, and holds only a few names of each level in memory.
func (f folder) walk(ctx context.Context, yield func(Object, error) bool) error {
	file, err := f.Open(".")
	if err != nil {
		return err
	}
	defer release(file)
	for ctx.Err() == nil {
		names, err := file.Readdirnames(512)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for _, name := range names {
			// What is removed during the listing is simply not in it.
			if err := f.visit(ctx, name, yield); err != nil && !absent(err) {
				return err
			}
		}
	}
	return ctx.Err()
}

func (f folder) visit(ctx context.Context, name string, yield func(Object, error) bool) error {
	info, err := f.Lstat(name)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return f.descend(name+"/", nil, func(sub folder) error { return sub.walk(ctx, yield) })
	case !yield(Object{Key: f.key + name, Size: info.Size(), Stamp: stamp(info)}, nil):
		return errStopped
	}
	return nil
}

// Taken implements Store. A folder under the key is in the way, and so is a file or a link where a folder must be.
func (d *Dir) Taken(ctx context.Context, keys []string) ([]bool, error) {
	b := newBatch(ctx, d, len(keys), func(i int) string { return keys[i] })
	b.each(func(f folder, name string, _ int) error {
		if _, err := f.Lstat(name); err != nil {
			return err
		}
		return fs.ErrExist
	})
	taken := make([]bool, len(keys))
	for i, err := range b.errs {
		taken[i] = errors.Is(err, fs.ErrExist) || errors.Is(err, errNotFolder) || errors.Is(err, errLink)
		if !taken[i] && !absent(err) {
			return nil, unavailable(err)
		}
	}
	if err := d.Ping(ctx); err != nil {
		return nil, err
	}
	return taken, nil
}

// stamp tells one state of a file from another. The inode catches a replacement that has kept the time.
func stamp(info fs.FileInfo) string {
	return fmt.Sprintf("%d-%d", info.ModTime().UnixNano(), inode(info))
}

// matches reports whether a file is still the object that was seen.
func (o Object) matches(info fs.FileInfo) bool {
	return o.Stamp == "" || o.Size == info.Size() && o.Stamp == stamp(info)
}
