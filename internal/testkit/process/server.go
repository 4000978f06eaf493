package process

import (
	"context"
	"encoding/json"
	"net/url"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"winnow/internal/client"
	"winnow/internal/fault"
	"winnow/internal/testkit/apitest"
)

// Server is "winnow serve" on a free loopback port. It is killed when the test ends.
// Call is safe for any goroutine at any time; the other methods are for the test's own.
type Server struct {
	t    testing.TB
	args []string
	life atomic.Pointer[life]
}

// life is one of a server's processes.
type life struct {
	cmd    *exec.Cmd
	log    apitest.Buffer
	exited chan struct{}
	// address is nil unless the process is listening: once it has gone, its port may be anyone's.
	address atomic.Pointer[url.URL]
}

// Start starts a server with the given flags, which should include --data-dir, and waits until it listens.
func Start(t testing.TB, args ...string) *Server {
	t.Helper()
	s := Launch(t, args...)
	s.Await()
	return s
}

// Launch is Start without the wait, for servers that are to start together.
func Launch(t testing.TB, args ...string) *Server {
	t.Helper()
	s := &Server{t: t, args: append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)}
	s.launch()
	return s
}

func (s *Server) launch() {
	s.t.Helper()
	l := &life{exited: make(chan struct{})}
	l.cmd = start(s.t, s.args, &l.log, &l.log)
	go func() {
		_ = l.cmd.Wait() // Being killed is the usual end.
		close(l.exited)
	}()
	s.life.Store(l)
	s.t.Cleanup(func() {
		l.kill()
		// The race detector reports to the server's log, and its exit status is lost in the kill.
		if strings.Contains(l.log.String(), "WARNING: DATA RACE") {
			s.t.Error("the server had a data race")
		}
		for line := range strings.Lines(l.log.String()) {
			if s.t.Failed() && !strings.Contains(line, `"level":"info"`) {
				s.t.Log("server:", line)
			}
		}
	})
}

func (l *life) kill() {
	l.address.Store(nil)
	_ = l.cmd.Process.Kill() // It fails only if the process has ended.
	<-l.exited
}

// Await waits until a launched server listens.
func (s *Server) Await() {
	s.t.Helper()
	l := s.life.Load()
	Until(s.t, "the server listens", func() bool {
		select {
		case <-l.exited:
			s.t.Fatal("the server has exited")
		default:
		}
		address, err := url.Parse(gjson.Get(l.log.String(), `..#(message=="listening").url`).Str)
		if err != nil || address.Host == "" {
			return false
		}
		l.address.Store(address)
		return true
	})
}

// Kill ends the server with SIGKILL, and waits until it has gone.
func (s *Server) Kill() { s.life.Load().kill() }

// Restart kills the server if it is running, and starts another with the same flags, on a new port.
func (s *Server) Restart() {
	s.t.Helper()
	s.Kill()
	s.launch()
	s.Await()
}

// URL returns the address of a running server.
func (s *Server) URL() string { return s.life.Load().address.Load().String() }

// PID returns the id of the latest process.
func (s *Server) PID() int { return s.life.Load().cmd.Process.Pid }

// Log returns what the latest process has written.
func (s *Server) Log() string { return s.life.Load().log.String() }

// Call runs a query and returns its data. A server that is down or dies is UNAVAILABLE.
func (s *Server) Call(ctx context.Context, query string) (gjson.Result, error) {
	address := s.life.Load().address.Load()
	if address == nil {
		return gjson.Result{}, fault.New(fault.Unavailable, "the server is down")
	}
	var data json.RawMessage
	err := client.New(address, Token).Do(ctx, query, nil, &data)
	return gjson.ParseBytes(data), err
}

// Do runs a query, which must succeed.
func (s *Server) Do(query string) gjson.Result {
	s.t.Helper()
	data, err := s.Call(s.t.Context(), query)
	if err != nil {
		s.t.Fatalf("%v\nin %s", err, fault.Clip(query))
	}
	return data
}

// Check fails the test unless the server's own check finds nothing wrong.
func (s *Server) Check() {
	s.t.Helper()
	if result := s.Do(`{ check { ok problems } }`); !result.Get("check.ok").Bool() {
		s.t.Errorf("check found problems: %s", result.Get("check.problems"))
	}
}

// Until waits for something that another process will bring about. Its limit only keeps a failure from hanging.
func Until(t testing.TB, what string, done func() bool) {
	t.Helper()
	for limit := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
