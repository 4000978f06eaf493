package objstore

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"time"
)

// Move implements Store. It keeps content, mode and modification time, and removes the folders that it leaves empty.
func (d *Dir) Move(ctx context.Context, moves []Move) []error {
	destination := func(i int) string { return moves[i].To }
	b := newBatch(ctx, d, len(moves), func(i int) string { return moves[i].Key })
	b.check(destination)

	// A source that could not be renamed stays until its twin is durable.
	twinned := make([]*Object, len(moves))
	b.each(func(from folder, name string, i int) error {
		info, err := from.find(name, moves[i].Object)
		if err != nil || moves[i].To == moves[i].Key {
			return err
		}
		renamed := false
		err = d.into(parent(moves[i].To), func(to folder) (err error) {
			renamed, err = d.transfer(ctx, entry{from, name}, entry{to, path.Base(moves[i].To)}, info)
			return err
		})
		if errors.Is(err, fs.ErrExist) || errors.Is(err, errNotFolder) {
			return inTheWay(moves[i].To)
		}
		if err == nil && !renamed {
			twinned[i] = &Object{Size: info.Size(), Stamp: stamp(info)}
		}
		return unavailable(err) // As a refusal, a missing destination cannot pass for a missing source.
	})
	b.passOverAbsent()
	b.sync(destination)
	b.each(func(from folder, name string, i int) error {
		if twinned[i] == nil {
			return nil
		}
		return from.erase(name, *twinned[i])
	})
	b.passOverAbsent()
	b.vacate()
	return b.results()
}

// entry is a name in an open folder.
type entry struct {
	folder
	name string
}

// transfer gives a file its new name, and reports whether that has also taken the old one away.
func (d *Dir) transfer(ctx context.Context, from, to entry, info fs.FileInfo) (renamed bool, err error) {
	renamed, err = d.place(from, to)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		// Mount points are the usual cause. Any other will make the copy, or the source's removal, fail too.
		err = d.copy(ctx, from, to, info)
	}
	if errors.Is(err, fs.ErrExist) && twins(from, to, info) {
		// An earlier attempt got this far.
		return false, to.dropDraft()
	}
	return renamed, err
}

// place renames a file without overwriting. Where the system cannot do that, it adds a hard link instead.
func (d *Dir) place(from, to entry) (renamed bool, err error) {
	if err := renameNoReplace(from, to); !errors.Is(err, errors.ErrUnsupported) {
		return err == nil, err
	}
	return false, d.root.Link(from.key+from.name, to.key+to.name)
}

// draft names the file in which a copy is made. It is the same on every attempt, so a retry clears up after a crash.
func (e entry) draft() entry {
	return entry{e.folder, fmt.Sprintf(".winnow-%.16x", sha256.Sum256([]byte(e.name)))}
}

func (e entry) dropDraft() error {
	if err := e.Remove(e.draft().name); !absent(err) {
		return err
	}
	return nil
}

// copy duplicates a file or a link. The destination appears whole or not at all.
func (d *Dir) copy(ctx context.Context, from, to entry, info fs.FileInfo) error {
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := from.Readlink(from.name)
		if err != nil {
			return err
		}
		return to.Symlink(target, to.name)
	}
	if err := to.dropDraft(); err != nil {
		return err
	}
	err := copyFile(ctx, from, to.draft(), info)
	if err == nil {
		_, err = d.place(to.draft(), to)
	}
	return errors.Join(err, to.dropDraft())
}

func copyFile(ctx context.Context, from, to entry, info fs.FileInfo) error {
	source, err := from.openRegular(from.name)
	if err != nil {
		return err
	}
	defer release(source)
	file, err := to.create(to.name, 0o600)
	if err != nil {
		return err
	}
	defer release(file)
	if _, err := io.Copy(file, cancellable{ctx, source}); err != nil {
		return err
	}
	if now, err := source.Stat(); err != nil || stamp(now) != stamp(info) {
		return errors.Join(from.replaced(from.name), err)
	}
	return errors.Join(file.Chmod(info.Mode().Perm()), to.Chtimes(to.name, time.Time{}, info.ModTime()), file.Sync())
}

// twins reports whether the destination is a link to the source, or a copy such as Dir.copy makes.
func twins(from, to entry, info fs.FileInfo) bool {
	other, err := to.Lstat(to.name)
	if err != nil || other.Mode().Type() != info.Mode().Type() || other.Size() != info.Size() {
		return false
	}
	// Some file systems keep only whole seconds, and a link's time cannot be set.
	if info.Mode().IsRegular() && other.ModTime().Unix() != info.ModTime().Unix() {
		return false
	}
	mine, err1 := from.content(info)
	theirs, err2 := to.content(other)
	return err1 == nil && err2 == nil && mine == theirs
}

// content returns a link's target, or a file's digest.
func (e entry) content(info fs.FileInfo) (string, error) {
	if info.Mode()&fs.ModeSymlink != 0 {
		return e.Readlink(e.name)
	}
	file, err := e.openRegular(e.name)
	if err != nil {
		return "", err
	}
	defer release(file)
	digest := sha256.New()
	_, err = io.Copy(digest, file)
	return string(digest.Sum(nil)), err
}
