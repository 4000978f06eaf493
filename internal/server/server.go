// Package server puts Winnow together: the data folder, the HTTP routes and the janitor's loop.
package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"

	"winnow/internal/app"
	"winnow/internal/auth"
	"winnow/internal/fault"
	"winnow/internal/metrics"
	"winnow/internal/operation"
	"winnow/internal/sqldb"
)

// There is no timeout on a whole request: a blob or an operation may rightly take very long.
const (
	headerTimeout = 10 * time.Second
	idleTimeout   = 2 * time.Minute
	// patience is how long a client may leave a body unsent, or an answer unread.
	patience = 30 * time.Second
	// shutdownGrace is how long running requests have to finish. One that is cut off rolls back.
	shutdownGrace = 25 * time.Second
)

// Server has its database, its stores and its port, and is ready to serve.
type Server struct {
	App *app.App

	config   Config
	metrics  *metrics.Metrics
	listener net.Listener
	closers  []func() error
}

// Open does everything that can go wrong at the start. The caller must call Close.
func Open(ctx context.Context, config Config) (*Server, error) {
	s := &Server{config: config.withDefaults()}
	if err := s.open(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Server) open(ctx context.Context) error {
	if err := s.config.check(); err != nil {
		return err
	}
	stores, err := openStores(s.config)
	if err != nil {
		return blameFlags(err)
	}
	s.closers = append(s.closers, stores.Close)
	db, err := openDatabase(ctx, s.config)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, db.Close)
	if s.config.Database != "" {
		if err := guardStores(ctx, stores, db); err != nil {
			return err
		}
	}
	s.App = app.New(operation.NewRunner(db, stores))
	s.metrics = metrics.New(s.App.Runner)

	if s.config.NoAuth {
		s.config.AdminToken = ""
	} else if s.config.AdminToken == "" {
		if s.config.AdminToken, err = s.folderToken(ctx); err != nil {
			return err
		}
	}
	if s.listener, err = new(net.ListenConfig).Listen(ctx, "tcp", s.config.Listen); err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	return blameFlags(s.secure())
}

// blameFlags makes INVALID_INPUT of a failure to use what the flags name, unless it is the file system that has refused.
func blameFlags(err error) error {
	if err == nil || errors.As(err, new(*fs.PathError)) {
		return err
	}
	return fault.Invalid("%v", err)
}

// folderToken returns the token in the data folder, and makes it at the first start.
func (s *Server) folderToken(ctx context.Context) (string, error) {
	if s.config.Database != "" {
		s.config.Logger.Warn().Msg("the admin token is this data folder's own; give servers that share a database the same WINNOW_ADMIN_TOKEN")
	}
	// Two first starts on one folder must not each make a token.
	release, err := s.App.Runner.DB.Claim(ctx, "admin token")
	if err != nil {
		return "", err
	}
	defer release()
	return auth.AdminToken(s.config.DataDir)
}

// Close releases what Open took. Call it after Serve has returned.
func (s *Server) Close() error {
	if s.listener != nil {
		_ = s.listener.Close() // Serve has closed it, if it ran.
	}
	var errs []error
	for _, release := range slices.Backward(s.closers) {
		errs = append(errs, release())
	}
	return errors.Join(errs...)
}

// URL returns an address at which this machine reaches the server.
func (s *Server) URL() string {
	address := s.listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		return s.scheme() + "://localhost:" + strconv.Itoa(address.Port)
	}
	return s.scheme() + "://" + address.String()
}

// Token returns the admin token. It is empty with NoAuth.
func (s *Server) Token() string { return s.config.AdminToken }

// PlaygroundLink returns a link that signs a browser in. The token is in the fragment, which is never sent or logged.
func (s *Server) PlaygroundLink() string {
	link := s.URL() + "/playground"
	if s.Token() == "" {
		return link
	}
	return link + "#" + url.Values{"token": {s.Token()}}.Encode()
}

// Serve answers requests and runs the janitor until ctx ends, and then lets running requests finish.
func (s *Server) Serve(ctx context.Context) error {
	logger := s.config.Logger
	ctx, stop := context.WithCancel(logger.WithContext(ctx))
	var background sync.WaitGroup
	defer background.Wait()
	defer stop()
	background.Go(func() { s.warnOfMissingStores(ctx) }) // It reads whole tables, so the start does not wait for it.
	if interval := s.config.JanitorInterval; interval > 0 {
		background.Go(func() { s.runJanitor(ctx, interval) })
	}

	web := &http.Server{
		Handler:           s.routes(),
		ReadHeaderTimeout: headerTimeout,
		IdleTimeout:       idleTimeout,
		ErrorLog:          log.New(logger.With().Str("level", "warn").Logger(), "", 0),
	}
	failed := make(chan error, 1)
	background.Go(func() { failed <- web.Serve(s.listener) })
	logger.Info().Str("url", s.URL()).Str("dataDir", s.config.DataDir).Bool("auth", !s.config.NoAuth).Msg("listening")

	select {
	case err := <-failed:
		return errors.Join(err, web.Close())
	case <-ctx.Done():
	}
	logger.Info().Msg("shutting down")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if err := web.Shutdown(grace); err != nil {
		logger.Warn().Err(err).Msg("cutting off the requests that are still running")
		return web.Close()
	}
	return nil
}

// warnOfMissingStores tells of each store that holds data and that this server was started without.
func (s *Server) warnOfMissingStores(ctx context.Context) {
	names, err := sqldb.View(ctx, s.App.Runner.DB, func(tx *sqldb.Tx) ([]string, error) { return app.StoresInUse(tx), nil })
	if err != nil && ctx.Err() == nil {
		s.config.Logger.Warn().Err(err).Msg("could not find out which stores hold data")
	}
	for _, name := range names {
		if _, err := s.App.Runner.Stores.Need(name); err != nil {
			s.config.Logger.Warn().Err(err).Msg("calls that need the data of a missing store will fail")
		}
	}
}
