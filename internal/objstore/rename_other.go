//go:build !linux

package objstore

import "errors"

// renameNoReplace is Linux's alone. Other systems move a file by linking and unlinking it.
func renameNoReplace(_, _ entry) error { return errors.ErrUnsupported }
