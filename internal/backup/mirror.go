package backup

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"winnow/internal/objstore"
	"winnow/internal/operation"
)

// mirror is a copy of a store's folder, which can be brought up to date.
type mirror struct {
	from *os.Root
	to   string
	// copied describes each file as it was before it was copied, by key.
	copied map[string]fs.FileInfo
}

func newMirror(from, to string) (*mirror, error) {
	if err := os.Mkdir(to, 0o700); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(from)
	return &mirror{from: root, to: to, copied: map[string]fs.FileInfo{}}, err
}

func (m *mirror) close() { _ = m.from.Close() } // Nothing was written through it.

func (m *mirror) path(key string) string { return filepath.Join(m.to, filepath.FromSlash(key)) }

func isBlob(key string) bool { return strings.HasPrefix(key, objstore.BlobFolder) }

func isTrash(key string) bool {
	return strings.HasPrefix(key, objstore.TrashFolder) || strings.HasPrefix(key, objstore.HeldFolder)
}

// update copies what is new or has changed, and drops what has gone, apart from blobs. It reports whether it saw what
// a deletion or a restore leaves behind: files gone, or new ones in the trash.
func (m *mirror) update(ctx context.Context) (moved bool, err error) {
	found := map[string]fs.FileInfo{}
	if err := m.list(ctx, "", found); err != nil {
		return false, err
	}
	for key := range m.copied {
		if found[key] == nil && !isBlob(key) {
			moved = true
			if err := m.drop(key); err != nil {
				return false, err
			}
		}
	}
	for key, info := range found {
		if old := m.copied[key]; old != nil && os.SameFile(old, info) && old.Size() == info.Size() && old.ModTime().Equal(info.ModTime()) {
			continue
		}
		switch err := m.copy(ctx, key, info); {
		case errors.Is(err, fs.ErrNotExist):
			moved = moved || !isBlob(key)
		case err != nil:
			return false, err
		default:
			moved = moved || isTrash(key)
		}
	}
	return moved, nil
}

// list finds the files and links below a folder. fs.WalkDir would refuse names that are not UTF-8.
func (m *mirror) list(ctx context.Context, folder string, found map[string]fs.FileInfo) error {
	dir, err := m.from.Open(folder + ".")
	if err != nil {
		return err
	}
	names, err := dir.Readdirnames(0)
	if err = errors.Join(err, dir.Close(), ctx.Err()); err != nil {
		return err
	}
	for _, name := range names {
		info, err := m.from.Lstat(folder + name)
		switch {
		case err != nil:
		case info.IsDir():
			err = m.list(ctx, folder+name+"/", found)
		case info.Mode().IsRegular() || info.Mode().Type() == fs.ModeSymlink:
			found[folder+name] = info
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// copy copies a link as a link, and a file with its time.
func (m *mirror) copy(ctx context.Context, key string, info fs.FileInfo) error {
	if err := errors.Join(ctx.Err(), m.drop(key)); err != nil {
		return err
	}
	path := m.path(key)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	var err error
	if info.Mode().IsRegular() {
		err = m.copyFile(key, path, info)
	} else {
		err = m.copyLink(key, path)
	}
	if err == nil {
		m.copied[key] = info
	}
	return err
}

func (m *mirror) copyFile(key, path string, info fs.FileInfo) error {
	file, err := m.from.Open(key)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := writeFile(path, file); err != nil {
		return err
	}
	return os.Chtimes(path, info.ModTime(), info.ModTime())
}

func (m *mirror) copyLink(key, path string) error {
	target, err := m.from.Readlink(key)
	if err != nil {
		return err
	}
	return os.Symlink(target, path)
}

// drop removes a key's copy, if there is one, and the folders that this leaves empty.
func (m *mirror) drop(key string) error {
	if m.copied[key] == nil {
		return nil
	}
	delete(m.copied, key)
	err := os.Remove(m.path(key))
	for dir := filepath.Dir(m.path(key)); dir != m.to && os.Remove(dir) == nil; {
		dir = filepath.Dir(dir)
	}
	return err
}

// lacking returns the keys of the given blobs that have not been copied whole.
func (m *mirror) lacking(blobs map[string]int64) map[string]bool {
	keys := map[string]bool{}
	for key, size := range blobs {
		if info := m.copied[key]; info == nil || info.Size() != size {
			keys[key] = true
		}
	}
	return keys
}

// keepBlobs drops every blob but the given ones.
func (m *mirror) keepBlobs(blobs map[string]int64) error {
	for key := range m.copied {
		if _, wanted := blobs[key]; isBlob(key) && !wanted {
			if err := m.drop(key); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *mirror) size() (size operation.DataSize) {
	for _, info := range m.copied {
		size.Add(operation.DataSize{Objects: 1, Bytes: info.Size()})
	}
	return size
}

// writeFile makes a new, private and durable file.
func writeFile(path string, content io.Reader) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Sync(), file.Close())
}

func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil // It has no way to sync a folder.
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
