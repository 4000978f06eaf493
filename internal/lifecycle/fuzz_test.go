package lifecycle

import (
	"io/fs"
	"strings"
	"testing"

	"winnow/internal/fault"
	"winnow/internal/objstore"
)

// An accepted prefix is a folder inside the store and outside Winnow's own, and has one spelling.
func FuzzPrefix(f *testing.F) {
	for _, seed := range []string{"sales/orders", "a/", "a/../..", "/a", `a\b`, "Winnow-Blobs/x", "winnow-blobſ", objstore.TrashFolder} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		prefix, err := parsePrefix(text)
		if err != nil {
			if fault.Is(err, fault.Internal) {
				t.Fatal(err)
			}
			return
		}
		path, slashed := strings.CutSuffix(prefix, "/")
		if !slashed || path == "." || !fs.ValidPath(path) {
			t.Errorf("%q is no folder inside a store", prefix)
		}
		top, _, _ := strings.Cut(prefix, "/")
		for _, own := range []string{objstore.TrashFolder, objstore.HeldFolder, objstore.BlobFolder} {
			if strings.EqualFold(top+"/", own) {
				t.Errorf("%q is in %s", prefix, own)
			}
		}
		if again, err := parsePrefix(path); again != prefix {
			t.Errorf("%q came back as %q, %v", prefix, again, err)
		}
	})
}

// Text names an item only if it is exactly that item's id.
func FuzzItemID(f *testing.F) {
	f.Add("1-2-3", int64(1), int64(1803902400000), int64(0))
	f.Add("+1-02-3 ", int64(0), int64(-1), int64(9))
	f.Fuzz(func(t *testing.T, text string, entity, deletedAt, trash int64) {
		if id := parseItemID(text); id != (itemID{}) && id.String() != text {
			t.Errorf("%q names %s", text, id)
		}
		if id := (itemID{entity, deletedAt, trash}); parseItemID(id.String()) != id {
			t.Errorf("%s does not name itself", id)
		}
	})
}
