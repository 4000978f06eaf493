package objstore

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"sync/atomic"

	"github.com/sourcegraph/conc"

	"winnow/internal/fault"
)

const (
	// workers is how many calls wait on the file system at once. It serves them with shared journal commits.
	workers = 16
	// maxRun is how many objects a worker handles for one opening of their folder.
	maxRun = 64
)

// parallel calls fn with each number below n.
func parallel(n int, fn func(int)) {
	var next atomic.Int64
	var group conc.WaitGroup
	for range min(n, workers) {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				fn(i)
			}
		})
	}
	group.Wait()
}

// batch takes many objects through the steps of one call. An object that fails a step is left out of the rest.
type batch struct {
	ctx  context.Context
	dir  *Dir
	key  func(int) string
	errs []error
	// enter is Dir.in, or Dir.into where folders are to be created.
	enter func(string, func(folder) error) error
}

func newBatch(ctx context.Context, d *Dir, n int, key func(int) string) *batch {
	b := &batch{ctx: ctx, dir: d, key: key, errs: make([]error, n), enter: d.in}
	b.ping()
	b.check(key)
	return b
}

// fail records an object's first error.
func (b *batch) fail(i int, err error) {
	if b.errs[i] == nil {
		b.errs[i] = err
	}
}

func (b *batch) ping() {
	err := b.dir.Ping(b.ctx)
	for i := range b.errs {
		b.fail(i, err)
	}
}

func (b *batch) check(key func(int) string) {
	for i := range b.errs {
		b.fail(i, checkKey(key(i)))
	}
}

// byFolder groups the objects that have not failed.
func (b *batch) byFolder(key func(int) string) map[string][]int {
	groups := map[string][]int{}
	for i, err := range b.errs {
		if err == nil {
			dir := parent(key(i))
			groups[dir] = append(groups[dir], i)
		}
	}
	return groups
}

// each calls fn, in parallel, with the open folder and the name of each object.
func (b *batch) each(fn func(f folder, name string, i int) error) {
	b.eachRun(func(f folder, run []int) error {
		b.within(run, func(name string, i int) error { return fn(f, name, i) })
		return nil
	})
}

// within calls fn with the name of each object of a run.
func (b *batch) within(run []int, fn func(name string, i int) error) {
	for _, i := range run {
		if b.errs[i] = b.ctx.Err(); b.errs[i] == nil {
			b.errs[i] = fn(path.Base(b.key(i)), i)
		}
	}
}

// eachRun calls fn, in parallel, with an open folder and some of its objects. Its error is that of them all.
func (b *batch) eachRun(fn func(f folder, run []int) error) {
	var runs [][]int
	for _, group := range b.byFolder(b.key) {
		runs = slices.AppendSeq(runs, slices.Chunk(group, min(maxRun, 1+len(b.errs)/workers)))
	}
	// Changes to one directory queue up on its lock, so workers that run side by side should be in different ones.
	rand.Shuffle(len(runs), func(i, j int) { runs[i], runs[j] = runs[j], runs[i] })
	parallel(len(runs), func(r int) {
		err := b.enter(parent(b.key(runs[r][0])), func(f folder) error { return fn(f, runs[r]) })
		for _, i := range runs[r] {
			b.fail(i, err)
		}
	})
}

// sync makes the entries under the given keys durable, with one call for each folder. The folders above are included,
// since a concurrent call may have created them and not yet synced them.
func (b *batch) sync(key func(int) string) {
	groups := b.byFolder(key)
	within := map[string][]int{}
	for dir, group := range groups {
		for ; dir != ""; dir = parent(dir) {
			within[dir] = append(within[dir], group...)
		}
		within[""] = append(within[""], group...)
	}
	dirs := slices.Collect(maps.Keys(within))
	errs := make([]error, len(dirs))
	parallel(len(dirs), func(n int) {
		// A folder that has been pruned is made durable by the one above it.
		if err := b.dir.in(dirs[n], folder.sync); !absent(err) {
			errs[n] = err
		}
	})
	for n, dir := range dirs {
		for _, i := range within[dir] {
			b.fail(i, errs[n])
		}
	}
}

// vacate finishes a call that takes objects away: it prunes their folders, and syncs what is left of them.
// keep gives the folder around an object that stays in any case.
func (b *batch) vacate(keep func(int) string) {
	for dir, group := range b.byFolder(b.key) {
		b.dir.prune(dir, keep(group[0]))
	}
	b.sync(b.key)
}

// passOverAbsent counts the objects that were not there as done.
func (b *batch) passOverAbsent() {
	for i, err := range b.errs {
		if _, refusal := errors.AsType[*fault.Error](err); !refusal && absent(err) {
			b.errs[i] = nil
		}
	}
}

// results returns each object's outcome. Nothing counts as done if the store has gone in the meantime.
func (b *batch) results() []error {
	b.ping()
	for i, err := range b.errs {
		b.errs[i] = unavailable(err)
	}
	return b.errs
}
