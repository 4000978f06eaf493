package sqldb

import (
	"context"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// writeBack starts the disk on the database's files while a long transaction or checkpoint is still writing them, so
// that SQLite's own sync has little left to wait for. It is only a hint: it makes nothing durable, and hides no error
// from that sync. It returns when ctx ends, which must be after the connections have closed, since closing a file
// drops the process's locks on it.
func writeBack(ctx context.Context, path string, writing func() bool) {
	files := map[string]*os.File{}
	defer func() {
		for _, file := range files {
			_ = file.Close()
		}
	}()
	for ticks := time.Tick(50 * time.Millisecond); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if !writing() {
			continue
		}
		for _, name := range []string{path, path + "-wal"} {
			if file := files[name]; file != nil {
				_ = unix.SyncFileRange(int(file.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE)
			} else if file, err := os.Open(name); err == nil {
				files[name] = file
			}
		}
	}
}
