package cluster

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"

	"winnow/internal/objstore"
	"winnow/internal/testkit/apitest"
	"winnow/internal/testkit/process"
)

// countingStore counts the objects that it is asked to move or erase.
type countingStore struct {
	objstore.Store
	objects *atomic.Int64
}

func (s countingStore) Move(ctx context.Context, moves []objstore.Move) []error {
	s.objects.Add(int64(len(moves)))
	return s.Store.Move(ctx, moves)
}

func (s countingStore) Erase(ctx context.Context, objects []objstore.Object) []error {
	s.objects.Add(int64(len(objects)))
	return s.Store.Erase(ctx, objects)
}

func TestEachPieceOfWorkIsDoneOnce(t *testing.T) {
	c := newCluster(t)
	servers := []*apitest.Server{c.serve(), c.serve(), c.serve()}
	var objects atomic.Int64
	for _, s := range servers {
		stores := s.App().Runner.Stores
		stores["default"] = countingStore{stores["default"], &objects}
	}
	s := servers[0]
	s.Do(createCatalog("north"))
	s.Do(operate("setAutomaticVersionDeletion", `catalog: "north", numberOfVersionsToKeep: 1`, "force: true"))
	s.Do(publish("north", "p"))
	s.Do(publish("north", "p"))
	attachFile(t, s, c.store, "a")
	s.Do(trash("a", "wait: false"))

	// Whoever takes the job cannot finish it, so the others find it still queued.
	gate := c.closeGate("SELECT 1 FROM job FOR UPDATE")
	var passes sync.WaitGroup
	for _, s := range servers {
		for _, pass := range []func(context.Context) error{s.App().Tend, s.App().Runner.Drain} {
			passes.Go(func() {
				if err := pass(t.Context()); err != nil {
					t.Error(err)
				}
			})
		}
	}
	process.Until(t, "the file is moved", func() bool { return objects.Load() > 0 })
	gate.open()
	passes.Wait()

	equal(t, "objects handled: one file and one blob", objects.Load(), 2)
	s.Do(`{ operations { nodes { actor } } }`).Want(`operations.nodes.#(actor=="janitor")#|#`, "1")
	s.Check()
}

func TestAnotherServerTakesOverTheWorkOfOneThatDies(t *testing.T) {
	c := newCluster(t)
	idle := c.serve()
	file := attachFile(t, idle, c.store, "a")
	id := idle.Do(trash("a", "wait: false")).String("r.operation.id")

	// The first janitor moves the file, and is killed before it can record that.
	gate := c.closeGate("SELECT 1 FROM job FOR UPDATE")
	victim := c.launch()
	gate.awaitQueue(1)
	equal(t, "the file is in its place", exists(file), false)
	heir := c.launch()
	heir.Await()
	victim.Kill()
	gate.open()

	process.Until(t, "the operation is done", func() bool { return heir.Do(operationStatus(id)).Get("r.status").Str == "DONE" })
	heir.Check()
	heir.Do(restore("a"))
	equal(t, "the file is back", exists(file), true)
}
