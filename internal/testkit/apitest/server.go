// Package apitest runs a real server in a test, and calls it over HTTP.
//
//	s := apitest.Start(t)
//	plan := s.Do(`mutation { sweep(dryRun: true) { plan } }`).String("sweep.plan")
//	s.Refused(fault.NotFound, `mutation { releaseHold(id: "7") { id } }`)
//	s.Check()
package apitest

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"winnow/internal/app"
	"winnow/internal/objstore"
	"winnow/internal/server"
	"winnow/internal/testkit/testdb"
)

// Server is a server on loopback, with a folder and a clock of its own. Its janitor runs only in Tend.
// Its methods end the test that started it when something unexpected happens; see In for subtests.
type Server struct {
	*instance
	t testing.TB
}

type instance struct {
	// Clock is the server's clock, which stands still until it is advanced.
	Clock *testdb.Clock
	// Config is what the server starts with. A change to it takes effect on Restart.
	Config server.Config
	// Log holds the server's log, as JSON lines.
	Log *Buffer

	running   *server.Server
	stop      func() error
	client    *http.Client
	storeDirs map[string]string
}

// Option changes how a server starts.
type Option func(*Server)

// WithStore adds a store in a new, empty folder.
func WithStore(name string) Option {
	return func(s *Server) {
		dir := s.t.TempDir()
		s.storeDirs[name] = dir
		s.Config.Stores[name] = FileURL(dir)
	}
}

// WithConfig changes the configuration.
func WithConfig(change func(*server.Config)) Option {
	return func(s *Server) { change(&s.Config) }
}

// FileURL returns the URL of the store in a folder.
func FileURL(dir string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(dir), "/")}).String()
}

// Start starts a server, which stops when the test ends.
func Start(t testing.TB, options ...Option) *Server {
	t.Helper()
	clock, log, dataDir := &testdb.Clock{}, &Buffer{}, filepath.Join(t.TempDir(), "data")
	s := &Server{t: t, instance: &instance{
		Clock: clock,
		Log:   log,
		Config: server.Config{
			Listen:          "127.0.0.1:0",
			DataDir:         dataDir,
			Database:        testdb.URL(t),
			Stores:          map[string]string{},
			Clock:           clock.Now,
			Logger:          zerolog.New(log),
			JanitorInterval: -1,
		},
		client:    &http.Client{Transport: &http.Transport{ExpectContinueTimeout: time.Minute}},
		storeDirs: map[string]string{objstore.DefaultName: filepath.Join(dataDir, server.StoreFolder)},
	}}
	for _, option := range options {
		option(s)
	}
	s.start()
	t.Cleanup(func() {
		s.Stop()
		// A caller is told nothing of an internal error, so a failed test shows the log's side of it.
		for line := range strings.Lines(log.String()) {
			if t.Failed() && strings.Contains(line, `"error":`) {
				t.Log("server:", line)
			}
		}
	})
	return s
}

// In returns the same server, for use in a subtest.
func (s *Server) In(t testing.TB) *Server { return &Server{instance: s.instance, t: t} }

func (s *Server) start() {
	s.t.Helper()
	// The server may outlive the subtest that restarts it.
	ctx, cancel := context.WithCancel(context.WithoutCancel(s.t.Context()))
	running, err := server.Open(ctx, s.Config)
	if err != nil {
		cancel()
		s.t.Fatal(err)
	}
	served := make(chan error)
	go func() { served <- running.Serve(ctx) }()
	s.running, s.stop = running, func() error {
		cancel()
		return errors.Join(<-served, running.Close())
	}
}

// Stop shuts the server down, if it is running, and waits until it has let go of its folder.
func (s *Server) Stop() {
	s.t.Helper()
	if stop := s.stop; stop != nil {
		s.stop = nil
		s.client.CloseIdleConnections()
		if err := stop(); err != nil {
			s.t.Error(err)
		}
	}
}

// Restart stops the server and starts another on the same folders and clock.
func (s *Server) Restart() {
	s.t.Helper()
	s.Stop()
	s.start()
}

// URL returns the server's address, which changes on Restart.
func (s *Server) URL() string { return s.running.URL() }

// Token returns the admin token.
func (s *Server) Token() string { return s.running.Token() }

// App returns the running server's domain layer.
func (s *Server) App() *app.App { return s.running.App }

// StoreDir returns the folder of the default store, or of one added with WithStore.
func (s *Server) StoreDir(name string) string {
	s.t.Helper()
	dir, ok := s.storeDirs[name]
	if !ok {
		s.t.Fatalf("the server has no store %q", name)
	}
	return dir
}

// Tend makes one pass of the janitor, which must succeed.
func (s *Server) Tend() {
	s.t.Helper()
	if err := s.App().Tend(s.t.Context()); err != nil {
		s.t.Fatalf("the janitor failed: %v", err)
	}
}

// Check fails the test unless the server's own check finds nothing wrong.
func (s *Server) Check() {
	s.t.Helper()
	if r := s.Do(`{ check { ok problems } }`); !r.Bool("check.ok") {
		s.t.Errorf("check found problems:\n%s", strings.Join(r.Strings("check.problems"), "\n"))
	}
}
