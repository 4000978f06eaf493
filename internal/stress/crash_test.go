package stress

import (
	"database/sql"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"winnow/internal/fault"
	"winnow/internal/server"
	"winnow/internal/testkit/process"
)

var (
	kills = flag.Int("kills", 26, "how many times to kill the server; 26 is once in each kind of call")
	seed  = flag.Uint64("seed", 1, "the seed for the moments of the kills and the choices of the soak test")
)

// tally says where the kills have landed.
type tally struct {
	kills, duringCall, unansweredButWhole, withJobs int
}

// TestAKilledCallIsWholeOrAbsent plays the script with a kill in each step, and compares with a server that had none.
func TestAKilledCallIsWholeOrAbsent(t *testing.T) {
	t.Parallel()
	want, random := rehearse(t), rand.New(rand.NewPCG(*seed, 0))
	var sum tally
	for round := 0; sum.kills < *kills && !t.Failed(); round++ {
		t.Run(fmt.Sprint("round ", round), func(t *testing.T) {
			folder, steps := prepare(t)
			v := victim{process.Start(t, "--data-dir", folder), t, folder, &sum}
			for i, step := range steps {
				if sum.kills == *kills {
					return
				}
				// Some kills come after the answer, when it must hold and the janitor may be at work.
				delay := time.Duration(random.Float64() * 1.25 * float64(want.took[i]))
				v.play(step, delay, want.states[i], want.states[i+1])
			}
			v.Kill()
			equal(t, "the blobs in the end", finalBlobs(t, folder), want.blobs)
		})
	}
	t.Logf("%d kills: %d during a call (%d of those after its commit), %d while jobs were queued",
		sum.kills, sum.duringCall, sum.unansweredButWhole, sum.withJobs)
}

// victim is the server that gets killed.
type victim struct {
	*process.Server
	t      *testing.T
	folder string
	sum    *tally
}

// play kills the server in a step, and leaves it running with that step applied once.
func (v victim) play(step step, delay time.Duration, before, after state) {
	what := fmt.Sprintf("the %s, killed after %s", step.name, delay)
	answered := v.interrupt(step.query, delay)
	v.Restart()
	got := v.settled()
	whole := answered || !reflect.DeepEqual(got, before)
	if whole {
		equal(v.t, what, got, after)
	}
	if whole && !answered {
		v.sum.unansweredButWhole++
	}
	v.Check()
	if step.keyed || !whole {
		v.Do(step.query)
		equal(v.t, what+" and repeated", v.settled(), after)
	}
}

// interrupt sends a query, kills the server, and reports whether the answer came first.
func (v victim) interrupt(query string, delay time.Duration) (answered bool) {
	result := make(chan error)
	go func() {
		_, err := v.Call(v.t.Context(), query)
		result <- err
	}()
	time.Sleep(delay)
	v.Kill()
	err := <-result
	if err != nil && !fault.Is(err, fault.Unavailable) {
		v.t.Fatalf("%v\nin %s", err, fault.Clip(query))
	}
	v.sum.kills++
	if err != nil {
		v.sum.duringCall++
	}
	if v.hasJobs() {
		v.sum.withJobs++
	}
	return err == nil
}

func (v victim) settled() state {
	settle(v.t, v.Server)
	return stateOf(v.t, v.Server, storeIn(v.folder))
}

// hasJobs looks in a copy of the database, so that recovering the real one is left to the server.
func (v victim) hasJobs() (found bool) {
	path := filepath.Join(v.t.TempDir(), server.DatabaseFile)
	for _, suffix := range []string{"", "-wal"} {
		content, err := os.ReadFile(filepath.Join(v.folder, server.DatabaseFile+suffix))
		must(v.t, err)
		must(v.t, os.WriteFile(path+suffix, content, 0o600))
	}
	db, err := sql.Open("sqlite", path+"?_pragma=synchronous(0)")
	must(v.t, err)
	defer db.Close()
	must(v.t, db.QueryRow("SELECT EXISTS (SELECT 1 FROM job)").Scan(&found))
	return found
}
