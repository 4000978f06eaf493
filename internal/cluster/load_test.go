package cluster

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"winnow/internal/fault"
	"winnow/internal/testkit/process"
)

// worker keeps one server busy, and remembers what it has been promised.
type worker struct {
	t      *testing.T
	name   string
	server *process.Server
	// doomed is set if the server will be killed under this worker. No other may see a failure.
	doomed bool
	rounds atomic.Int64
	// present tells for each URN whether it must exist or must not. One whose last call got no answer is left out.
	present map[string]bool
	// versions maps each acknowledged version to the partition that it added.
	versions map[int64]string
}

// call returns the version in the answer, if any, and reports whether there was an answer.
func (w *worker) call(query string) (version int64, acknowledged bool) {
	data, err := w.server.Call(context.WithoutCancel(w.t.Context()), query)
	if err != nil && (!fault.Is(err, fault.Unavailable) || !w.doomed) {
		w.t.Errorf("%v\nin %s", err, query)
	}
	return data.Get("r.latestVersion").Int(), err == nil
}

// change makes a call that creates or erases a table.
func (w *worker) change(query, name string, present bool) bool {
	delete(w.present, table(name))
	_, acknowledged := w.call(query)
	if acknowledged {
		w.present[table(name)] = present
	}
	return acknowledged
}

func (w *worker) round(id string) bool {
	kept, erased, undone := id+"-kept", id+"-erased", id+"-undone"
	version, published := w.call(publish("shared", id))
	if published {
		w.versions[version] = id
	}
	_, replaced := w.call(publish("churn", "p"))
	return published && replaced &&
		w.change(ingest("steady", id, kept, "contended"), kept, true) &&
		w.change(ingest("steady", id, erased), erased, true) &&
		w.change(ingest(id, id, "contended", undone), undone, true) &&
		w.change(rollback(id), undone, false) &&
		w.change(operate("deleteEntity", fmt.Sprintf("urn: %q, mode: HARD", table(erased)), "force: true"), erased, false)
}

func TestNothingAcknowledgedIsLostWhenAServerIsKilled(t *testing.T) {
	c := newCluster(t)
	survivor, victim := c.launch(), c.launch()
	survivor.Await()
	victim.Await()
	survivor.Do(createCatalog("shared"))
	survivor.Do(createCatalog("churn"))
	survivor.Do(operate("setAutomaticVersionDeletion", `catalog: "churn", numberOfVersionsToKeep: 1`, "force: true"))

	var workers []*worker
	var running sync.WaitGroup
	ctx, stop := context.WithCancel(t.Context())
	defer running.Wait()
	defer stop()
	work := func(server *process.Server, name string, doomed bool) *worker {
		w := &worker{t: t, name: name, server: server, doomed: doomed, present: map[string]bool{}, versions: map[int64]string{}}
		workers = append(workers, w)
		running.Go(func() {
			for ctx.Err() == nil && w.round(fmt.Sprint(name, w.rounds.Load())) {
				w.rounds.Add(1)
			}
		})
		return w
	}
	advance := func(some ...*worker) {
		for _, w := range some {
			goal := w.rounds.Load() + 2
			process.Until(t, w.name+" makes progress", func() bool { return w.rounds.Load() >= goal || t.Failed() })
		}
	}

	steady := work(survivor, "a", false)
	advance(work(victim, "b", true), work(victim, "c", true), steady)
	victim.Kill()
	advance(steady)
	victim.Restart()
	advance(work(victim, "d", false), steady)
	stop()
	running.Wait()

	found := map[string]bool{}
	for _, urn := range survivor.Do(allURNs).Get("r.nodes.#.urn").Array() {
		found[urn.Str] = true
	}
	for _, w := range workers {
		for urn, present := range w.present {
			equal(t, urn+" exists", found[urn], present)
		}
		for version, name := range w.versions {
			r := victim.Do(fmt.Sprintf(`{ catalog(id: "shared") { partition(layer: "roads", name: %q) { version } } }`, name))
			equal(t, "the version of "+name, r.Get("catalog.partition.version").Int(), version)
		}
	}
	survivor.Check()
}
