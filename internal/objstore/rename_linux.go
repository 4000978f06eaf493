package objstore

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// renameNoReplace renames a file in one step, unless the new name is taken.
func renameNoReplace(from, to entry) error {
	err := unix.Renameat2(int(from.self.Fd()), from.name, int(to.self.Fd()), to.name, unix.RENAME_NOREPLACE)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, unix.EINVAL): // The file system lacks the flag, as NFS does.
		return errors.ErrUnsupported
	}
	return &os.LinkError{Op: "rename", Old: from.key + from.name, New: to.key + to.name, Err: err}
}
