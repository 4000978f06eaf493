package objstore

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// renameNoReplace renames a file in one step, unless the new name is taken.
func renameNoReplace(from, to entry) error {
	source, err := from.Open(".")
	if err != nil {
		return err
	}
	defer release(source)
	destination, err := to.Open(".")
	if err != nil {
		return err
	}
	defer release(destination)
	err = unix.Renameat2(int(source.Fd()), from.name, int(destination.Fd()), to.name, unix.RENAME_NOREPLACE)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, unix.EINVAL): // The file system lacks the flag, as NFS does.
		return errors.ErrUnsupported
	}
	return &os.LinkError{Op: "rename", Old: from.key + from.name, New: to.key + to.name, Err: err}
}
