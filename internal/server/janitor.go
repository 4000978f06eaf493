package server

import (
	"context"
	"time"

	"github.com/rs/zerolog"
)

// runJanitor makes a pass at once, after each interval and whenever a call has left work, until ctx ends.
func (s *Server) runJanitor(ctx context.Context, interval time.Duration) {
	logger := zerolog.Ctx(ctx)
	// A store that is away fails every pass in the same way, so only changes are logged.
	var lastFailure string
	for {
		err := checkNotPaused(s.config.DataDir)
		paused := err != nil
		if !paused {
			err = s.tend(ctx)
		}
		switch {
		case ctx.Err() != nil:
			return
		case err == nil && lastFailure != "":
			lastFailure = ""
			logger.Info().Msg("the janitor has caught up")
		case err != nil && err.Error() != lastFailure:
			lastFailure = err.Error()
			if paused {
				logger.Warn().Msg(lastFailure)
			} else {
				logger.Error().Err(err).Msg("the janitor's pass failed; it will keep trying")
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-s.App.Runner.Woken():
		case <-time.After(interval):
		}
	}
}

func (s *Server) tend(ctx context.Context) error {
	start := time.Now()
	if err := s.App.Tend(ctx); err != nil {
		return err
	}
	s.metrics.Tended(time.Since(start))
	return nil
}
