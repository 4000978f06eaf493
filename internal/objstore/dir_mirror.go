package objstore

import (
	"io/fs"
	"path"
	"strings"
)

// tops returns the folder that a move takes its object out of, and the one that stands for it at the destination.
// Below them, the two keys have the same folders.
func (m Move) tops() (from, to string) {
	from, to = parent(m.Key), parent(m.To)
	for parent(from) != "" && parent(to) != "" && path.Base(from) == path.Base(to) {
		from, to = parent(from), parent(to)
	}
	return from, to
}

// mirror returns the maker of a move's destination, which gives each folder the permissions of the one it stands for.
func (d *Dir) mirror(move Move) maker {
	return func(in folder, name string) error {
		from, to := move.tops()
		below, movesAlong := strings.CutPrefix(in.key+name+"/", to)
		if !movesAlong {
			return makeFolder(in, name)
		}
		return d.in(from+below, func(original folder) error {
			model, err := original.Stat(".")
			if err != nil {
				return err
			}
			// It starts private, so neither a crash nor a file system that refuses the change exposes anything.
			if err := in.Mkdir(name, 0o700); err != nil {
				return err
			}
			return in.descend(name+"/", nil, func(made folder) error {
				return made.withSelf(func(made folder) error { made.imitate(model); return nil })
			})
		})
	}
}

// imitate gives a folder, which has its self, another's owner, group and mode as far as the server may.
func (f folder) imitate(model fs.FileInfo) {
	mode := model.Mode() | 0o700 // The server has yet to fill it.
	if !f.takeOwners(model) {
		mode &^= 0o070 &^ (mode << 3) // Its group is another, which gets no more than everyone had.
	}
	_ = f.self.Chmod(mode)
}
