package objstore

import "io/fs"

// inode is zero, since Windows gives a file's id only to those who open it.
func inode(fs.FileInfo) uint64 { return 0 }

// takeOwners does nothing: on Windows a new folder inherits its permissions.
func (folder) takeOwners(fs.FileInfo) bool { return true }

// sync does nothing: Windows cannot flush a directory that is open for reading, and NTFS journals its entries.
func (folder) sync() error { return nil }
