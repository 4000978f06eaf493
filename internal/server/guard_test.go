package server

import (
	"strings"
	"testing"

	"winnow/internal/app"
	"winnow/internal/fault"
	"winnow/internal/objstore"
	"winnow/internal/operation"
	"winnow/internal/testkit/testdb"
)

// bucket is a store that is not a directory, as far as its type tells.
type bucket struct{ objstore.Store }

func TestAFolderAndABucketCannotShareAName(t *testing.T) {
	db := testdb.Open(t, new(testdb.Clock))
	folder := func() objstore.Store {
		dir, err := objstore.OpenDir(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = dir.Close() })
		return dir
	}
	first := objstore.Set{"near": folder(), "far": bucket{folder()}}
	second := objstore.Set{"near": bucket{folder()}, "far": folder()}
	for _, server := range []struct {
		stores  objstore.Set
		refused bool
	}{{first, false}, {second, true}} {
		if err := guardStores(t.Context(), server.stores, db); err != nil {
			t.Fatal(err)
		}
		for name, store := range server.stores {
			err := store.Put(t.Context(), "key", strings.NewReader("data"))
			if server.refused && !fault.Is(err, fault.Unavailable) || !server.refused && err != nil {
				t.Errorf("writing to %s, which should be refused: %t: %v", name, server.refused, err)
			}
		}
	}
}

func TestACheckDoesNotSettleWhereAStoreIs(t *testing.T) {
	db := testdb.Open(t, new(testdb.Clock))
	dir, err := objstore.OpenDir(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = dir.Close() })
	stores := objstore.Set{objstore.DefaultName: dir}
	if err := guardStores(t.Context(), stores, db); err != nil {
		t.Fatal(err)
	}
	if _, err := app.New(operation.NewRunner(db, stores)).Check(t.Context()); err != nil {
		t.Fatal(err)
	}
	if mark, err := db.Setting(t.Context(), newPlace(objstore.DefaultName, dir, db).setting()); mark != "" || err != nil {
		t.Errorf("the store's mark after a check: %q, %v; want none", mark, err)
	}
}
