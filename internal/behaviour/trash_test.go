package behaviour

import (
	"context"
	"errors"
	"iter"
	"strings"
	"testing"

	"winnow/internal/objstore"
)

func TestDataWithoutMetadataCanBeHeld(t *testing.T) {
	w := start(t)
	w.apply(keep(1, 1))
	w.createWithData(a, "a")
	w.apply(deletion("urn: %q, mode: HARD, deleteData: true", a))
	w.hold(a)
	w.passDays(2)
	w.Tend()
	w.Check()
	w.blocked(purge(w.newest("id")), "HOLD", a)
	w.apply(restoration("items: %s", list(w.newest("id"))))
	w.wantFiles("a", twoFiles)
}

// unlistable is a real store whose listing of one folder fails after the first object.
type unlistable struct {
	objstore.Store
	folder string
}

func (s unlistable) List(ctx context.Context, folder string) iter.Seq2[objstore.Object, error] {
	return func(yield func(objstore.Object, error) bool) {
		for object, err := range s.Store.List(ctx, folder) {
			if !yield(object, err) {
				return
			}
			if folder == s.folder {
				yield(objstore.Object{}, errors.New("permission denied"))
				return
			}
		}
	}
}

func TestASweepPassesOverAFolderThatCannotBeListed(t *testing.T) {
	w := start(t)
	w.apply(keep(1, 1))
	w.createWithData(a, "a")
	w.createWithData(b, "b")
	w.apply(deletion("urns: %s, deleteData: true", list(a, b)))
	path, stores := w.newest("trashPath"), w.App().Runner.Stores
	stores[objstore.DefaultName] = unlistable{stores[objstore.DefaultName], path}
	w.passDays(1)
	summary := w.apply(sweep).Want("r.dataErased", twoFilesSize).String("r.summary")
	if err := w.App().Tend(t.Context()); err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(summary, path) {
		t.Errorf("the summary %q and the janitor's error %v should both name %s", summary, err, path)
	}
	w.wantFiles(path, twoFiles)
	w.Restart()
	w.Tend()
	w.wantFiles("", nil)
}
