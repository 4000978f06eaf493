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

// Move implements Store. It keeps content, mode and modification time. The folders that move along keep their
// permissions, and are removed once they are empty. Those above them stay, since nothing would remember theirs.
func (d *Dir) Move(ctx context.Context, moves []Move) []error {
	destination := func(i int) string { return moves[i].To }
	b := newBatch(ctx, d, len(moves), func(i int) string { return moves[i].Key })
	b.check(destination)

	m := mover{batch: b, moves: moves, twinned: make([]*Object, len(moves))}
	b.eachRun(func(from folder, run []int) error {
		return from.withSelf(func(from folder) error {
			for len(run) > 0 {
				run = run[m.moveSome(from, run):]
			}
			return nil
		})
	})
	b.passOverAbsent()
	b.sync(destination)
	b.each(func(from folder, name string, i int) error {
		if m.twinned[i] == nil {
			return nil
		}
		return from.erase(name, *m.twinned[i])
	})
	b.passOverAbsent()
	b.vacate(func(i int) string {
		from, _ := moves[i].tops()
		return parent(from)
	})
	return b.results()
}

// mover is the first step of a Move.
type mover struct {
	*batch
	moves []Move
	// twinned has the sources that could not be renamed, which stay until their twins are durable.
	twinned []*Object
}

// moveSome takes the first objects of a run, as far as they go to one folder, and returns how many those are.
func (m mover) moveSome(from folder, run []int) int {
	first, n := m.moves[run[0]], 1
	// No folder is made for an object that is passed over.
	if _, m.errs[run[0]] = from.find(path.Base(first.Key), first.Object); m.errs[run[0]] != nil || first.To == first.Key {
		return 1
	}
	for n < len(run) && parent(m.moves[run[n]].To) == parent(first.To) {
		n++
	}
	err := m.dir.intoMade(parent(first.To), m.dir.mirror(first), func(to folder) error {
		return to.withSelf(func(to folder) error {
			m.within(run[:n], func(name string, i int) error { return m.move(entry{from, name}, to, i) })
			return nil
		})
	})
	if err != nil {
		m.errs[run[0]] = refuseMove(first, err)
		return 1
	}
	return n
}

func (m mover) move(from entry, to folder, i int) error {
	move := m.moves[i]
	info, err := from.find(from.name, move.Object)
	if err != nil || move.To == move.Key {
		return err
	}
	renamed, err := m.dir.transfer(m.ctx, from, entry{to, path.Base(move.To)}, info)
	if err == nil && !renamed {
		m.twinned[i] = &Object{Size: info.Size(), Stamp: stamp(info)}
	}
	return refuseMove(move, err)
}

// refuseMove explains a failure at the destination. As a refusal, a missing destination cannot pass for a missing source.
func refuseMove(move Move, err error) error {
	if errors.Is(err, fs.ErrExist) || errors.Is(err, errNotFolder) {
		return inTheWay(move.To)
	}
	return unavailable(err)
}

// entry is a name in an open folder, which has its self.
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
