package cli

import (
	"errors"
	"strings"
	"testing"
)

func TestTheLogHidesSecretsInErrors(t *testing.T) {
	var log strings.Builder
	logger := newLogger(&log)
	logger.Error().Err(errors.New("dial postgres://ada:hunter2@db.example")).Send()
	if !strings.Contains(log.String(), "postgres://ada:…@db.example") {
		t.Errorf("logged %s", &log)
	}
}
