package limit

import (
	"context"

	"github.com/dustin/go-humanize"

	"winnow/internal/fault"
)

const (
	// MaxAnswer bounds the stored values that one request loads, and those that it answers with, in bytes.
	MaxAnswer = 64 << 20
	// largeAnswer is the size past which reads take turns.
	largeAnswer = 4 << 20
)

// answer measures what a request has read. Its size is not known in advance, as that of a body is.
type answer struct {
	loaded, shown int
	// repeatable is set within Read, and postponed once the read has met another large one.
	repeatable, postponed bool
}

// Load counts stored values that are being brought into memory for an answer. After an error, the caller must stop.
func Load(ctx context.Context, size int) error { return spend(ctx, size, 0) }

// Show counts a value that is being put in an answer. Aliases can put one that was loaded once in many places.
func Show(ctx context.Context, size int) error { return spend(ctx, 0, size) }

func spend(ctx context.Context, loaded, shown int) error {
	a := accountOf(ctx)
	if a == nil {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.answer.loaded += loaded
	a.answer.shown += shown
	switch size := max(a.answer.loaded, a.answer.shown); {
	case size > MaxAnswer:
		return fault.New(fault.LimitExceeded,
			"the answer needs more than %s of aspect values; lower first, or ask for fewer aspects", humanize.IBytes(MaxAnswer))
	case size <= largeAnswer || !a.answer.repeatable || a.held[a.largeAnswers] > 0:
		return nil
	case !a.answer.postponed && a.largeAnswers.room.TryAcquire(1):
		a.held[a.largeAnswers] = 1
		return nil
	}
	a.answer.postponed = true
	return fault.New(fault.Unavailable, "the server is busy with other large answers; try again")
}

// Read runs read, which must change nothing. If its answer turns out to be large while another large one is being
// made, it fails, and is run again when its turn has come. Waiting halfway would hold a database connection that the
// other may need.
func Read(ctx context.Context, read func()) {
	a := accountOf(ctx)
	if a == nil {
		read()
		return
	}
	a.restart()
	read()
	if a.restart().postponed && a.take(ctx, a.largeAnswers, 1) == nil {
		read()
	}
}

// restart begins to measure a repeatable read, and returns the measure of the one before.
func (a *account) restart() (last answer) {
	a.mu.Lock()
	defer a.mu.Unlock()
	last, a.answer = a.answer, answer{repeatable: true}
	return last
}
