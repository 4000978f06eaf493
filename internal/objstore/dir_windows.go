package objstore

import "io/fs"

// inode is zero, since Windows gives a file's id only to those who open it.
func inode(fs.FileInfo) uint64 { return 0 }

// sync does nothing: Windows cannot flush a directory that is open for reading, and NTFS journals its entries.
func (folder) sync() error { return nil }
