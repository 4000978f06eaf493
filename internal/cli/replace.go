package cli

import (
	"cmp"
	"io"
	"os"
	"path/filepath"

	"winnow/internal/fault"
)

// replaceFile puts what write writes at path, and leaves what was there alone unless write succeeds. The file keeps its
// permissions; a new one can be read only by its owner.
func replaceFile(path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		return writeInPlace(path, write)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".winnow-")
	if err != nil {
		return fault.Invalid("cannot write %s: %v", path, err)
	}
	defer os.Remove(draft.Name())
	defer draft.Close()
	if old != nil {
		_ = draft.Chmod(old.Mode().Perm()) // Not every file system has permissions.
	}
	if err := write(draft); err != nil {
		return err
	}
	if err := cmp.Or(draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// writeInPlace is for a pipe or a device, which a file must not take the place of.
func writeInPlace(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return fault.Invalid("%v", err)
	}
	return cmp.Or(write(file), file.Close())
}
