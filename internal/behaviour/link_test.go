package behaviour

import (
	"os"
	"testing"
)

func TestLinksDoNotLeadOutOfAStore(t *testing.T) {
	w := start(t)
	outside := t.TempDir()
	w.writeAt(outside, twoFiles)
	w.apply(directly)

	w.createWithData(a, "a")
	w.must(os.Symlink(outside, w.path("a/link")))
	w.apply(withData(a)).Want("r.dataErased.objects", "3")

	// A folder that has become a link since it was attached.
	w.createWithData(b, "b")
	w.must(os.RemoveAll(w.path("b")))
	w.must(os.Symlink(outside, w.path("b")))
	w.Try(withData(b).forced())

	w.equal("the files outside", w.filesAt(outside), twoFiles)
}
