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

// sync makes the folder's entries durable.
func (f folder) sync() error {
	file, err := f.Open(".")
	if err != nil {
		return err
	}
	defer release(file)
	return file.Sync()
}
