//go:build unix

package behaviour

import (
	"fmt"
	"io/fs"
	"os"
	"syscall"
	"testing"
)

// access describes the mode, owner and group of folders of the default store.
func (w *world) access(folders ...string) (all []string) {
	w.t.Helper()
	for _, folder := range folders {
		info, err := os.Stat(w.path(folder))
		w.must(err)
		ids := info.Sys().(*syscall.Stat_t)
		all = append(all, fmt.Sprint(info.Mode(), ids.Uid, ids.Gid))
	}
	return all
}

func TestFoldersKeepTheirPermissionsInTheTrashAndAfterARestore(t *testing.T) {
	w := start(t)
	w.createWithData(a, "hr/pay")
	for folder, mode := range map[string]fs.FileMode{"hr": 0o710, "hr/pay": 0o700, "hr/pay/day=1": 0o770 | fs.ModeSetgid} {
		if os.Getuid() == 0 {
			w.must(os.Chown(w.path(folder), 1234, 5678))
		}
		w.must(os.Chmod(w.path(folder), mode))
	}
	before := w.access("hr", "hr/pay", "hr/pay/day=1")

	w.apply(withData(a))
	path := w.newest("trashPath")
	w.equal("the folders in the trash", w.access(path, path+"day=1"), before[1:])
	info, err := os.Stat(w.path(trashFolder))
	w.must(err)
	w.equal("the mode of the trash", info.Mode().Perm(), fs.FileMode(0o700))

	w.apply(restore(a))
	w.equal("the restored folders", w.access("hr", "hr/pay", "hr/pay/day=1"), before)
}
