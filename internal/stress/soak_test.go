package stress

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"winnow/internal/fault"
	"winnow/internal/testkit/process"
)

var (
	soak     = flag.Duration("soak", 3*time.Second, "how long the clients of the soak test go on")
	entities = flag.Int("entities", 3000, "how many entities go in the delete that has readers beside it")
)

// TestManyClientsGetNoErrors gives each client tables of its own, so that it knows what every read must show.
func TestManyClientsGetNoErrors(t *testing.T) {
	t.Parallel()
	const clients, files = 32, 3
	folder := t.TempDir()
	s := process.Start(t, "--data-dir", folder)
	var all []*soaker
	var calls atomic.Int64
	for i := range clients {
		c := &soaker{s: s, t: t, name: fmt.Sprintf("c%02d", i), random: rand.New(rand.NewPCG(*seed, uint64(i))), calls: &calls}
		writeFiles(t, storeIn(folder), c.name, files)
		s.Do(ingest("setup", described(c.name, "has data")))
		s.Do(attach(c.name))
		s.Do(createCatalog(c.name))
		all = append(all, c)
	}
	before, _ := contents(t, storeIn(folder))

	var group sync.WaitGroup
	end := time.Now().Add(*soak)
	for i, c := range all {
		group.Go(func() {
			for turn := i; !t.Failed() && (turn == i || time.Now().Before(end)); turn++ {
				c.act(turn)
			}
		})
	}
	group.Wait()

	settle(t, s)
	after, blobs := contents(t, storeIn(folder))
	equal(t, "the attached files", after, before)
	published := 0
	for _, c := range all {
		published += min(c.versions, 1)
	}
	equal(t, "the number of blobs", len(blobs), published*soakPartitions)
	for line := range strings.Lines(s.Log()) {
		if level := gjson.Get(line, "level").Str; level == "warn" || level == "error" {
			t.Errorf("the server logged %s", line)
		}
	}
	s.Check()
	t.Logf("%d calls by %d clients in %s", calls.Load(), clients, *soak)
}

const soakTables, soakPartitions = 20, 2

// soaker is one client.
type soaker struct {
	s        *process.Server
	t        *testing.T
	name     string
	random   *rand.Rand
	calls    *atomic.Int64
	versions int
}

// do pauses first, which varies the order of the clients and leaves the machine some air.
func (c *soaker) do(query string) gjson.Result {
	time.Sleep(time.Duration(c.random.Int64N(int64(min(*soak/30, 400*time.Millisecond)) + 1)))
	c.calls.Add(1)
	data, err := c.s.Call(c.t.Context(), query)
	if err != nil {
		c.t.Errorf("%s: %v\nin %s", fault.Public(err).Code, err, fault.Clip(query))
	}
	return data
}

func (c *soaker) want(query, path string, want any) {
	if got := c.do(query).Get(path).String(); got != fmt.Sprint(want) {
		c.t.Errorf("%s is %q, want %v\nin %s", path, got, want, query)
	}
}

// act makes a few calls, after which the client's tables are gone again.
func (c *soaker) act(turn int) {
	prefix, run := c.name+"_", fmt.Sprint(c.name, " ", turn)
	c.do(ingest(run, many(prefix, soakTables, func(name string) string { return described(name, run) + tagged(name, "") + profiled(name, 1, run) })))
	c.want(count(prefix, "LIVE"), "r.totalCount", soakTables)
	last := eraseAll(prefix)
	switch turn % 5 {
	case 0:
		c.do(deletion("filter: {query: %q}", prefix).forced())
		c.want(count(prefix, "LIVE"), "r.totalCount", 0)
		c.do(restoration("filter: {query: %q}", prefix).forced())
		c.want(count(prefix, "LIVE"), "r.totalCount", soakTables)
	case 1:
		c.do(ingest(run+" again", many(prefix, soakTables, describedAs("wrong"))))
		c.do(rollback("runId: %q", run+" again").forced())
		c.want(fmt.Sprintf(`{ r: entity(urn: %q) { aspect(name: "datasetProperties") { value } } }`, table(prefix+"0000")),
			"r.aspect.value.description", run)
		last = rollback("runId: %q", run)
	case 2:
		c.want(trash(c.name).forced(), "r.operation.status", "DONE")
		c.want(binItems, fmt.Sprintf("r.nodes.#(urn==%q)#|#", table(c.name)), 1)
		c.want(restore(c.name).forced(), "r.operation.status", "DONE")
	case 3:
		c.versions++
		c.want(publish(c.name, soakPartitions, run), "r.latestVersion", c.versions)
		c.want(minimum("catalog: %q, version: %d", c.name, c.versions).forced(), "r.operation.status", "DONE")
	case 4:
		c.want(fmt.Sprintf("mutation { r: %s(%s dryRun: true) { entities { totalCount } } }", last.field, last.args),
			"r.entities.totalCount", soakTables)
	}
	c.do(last.forced())
	c.want(count(prefix, "ANY"), "r.totalCount", 0)
}

// TestReadsGoOnDuringALargeDelete also shows that no reader sees a part of the delete.
func TestReadsGoOnDuringALargeDelete(t *testing.T) {
	t.Parallel()
	const batch = 1000
	s := process.Start(t, "--data-dir", t.TempDir())
	batches := max(*entities/batch, 1)
	for i := range batches {
		s.Do(ingest("load", many(fmt.Sprint("big", i, "_"), batch, func(name string) string { return described(name, name) + tagged(name, "") })))
	}
	s.Do(ingest("load", described("bystander", "stays")))
	read := fmt.Sprintf(`{ r: entity(urn: %q) { aspects { value } } }`, table("bystander"))

	done, began := make(chan error, 1), time.Now()
	go func() {
		_, err := s.Call(t.Context(), eraseAll("big").forced())
		done <- err
	}()
	var waits []time.Duration
	for len(waits) == 0 || len(done) == 0 {
		asked := time.Now()
		data := s.Do(read)
		waits = append(waits, time.Since(asked))
		if data.Get("r.aspects.0.value.description").Str != "stays" {
			t.Fatalf("a read gave %s", data)
		}
		if left := s.Do(`{ r: entities(first: 1) { totalCount } }`).Get("r.totalCount").Int(); left != 1 && left != int64(batches*batch+1) {
			t.Fatalf("a read counted %d entities", left)
		}
		time.Sleep(2 * time.Millisecond)
	}
	must(t, <-done)
	slices.Sort(waits)
	t.Logf("deleting %d entities took %s; %d reads meanwhile took %s at the median and %s at worst",
		batches*batch, time.Since(began), len(waits), waits[len(waits)/2], waits[len(waits)-1])
	equal(t, "the entities left", s.Do(count("big", "ANY")).Get("r.totalCount").Int(), int64(0))
	s.Check()
}
