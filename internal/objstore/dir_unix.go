//go:build unix

package objstore

import (
	"io/fs"
	"syscall"
)

func inode(info fs.FileInfo) uint64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Ino
	}
	return 0
}

// takeOwners gives the folder another's owner and group, or failing that the group alone. It reports whether the group
// is then the same.
func (f folder) takeOwners(model fs.FileInfo) bool {
	stat, ok := model.Sys().(*syscall.Stat_t)
	return ok && (f.self.Chown(int(stat.Uid), int(stat.Gid)) == nil || f.self.Chown(-1, int(stat.Gid)) == nil)
}

// sync makes the folder's entries durable.
func (f folder) sync() error {
	file, err := f.Open(".")
	if err != nil {
		return err
	}
	defer release(file)
	return file.Sync()
}
