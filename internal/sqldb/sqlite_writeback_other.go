//go:build !linux

package sqldb

import "context"

// writeBack needs a way to start writing a file without syncing it, which only Linux has.
func writeBack(context.Context, string, func() bool) {}
