// Package limit keeps requests from taking more than their share of memory, or of a connection's time.
//
// Handler gives each request an account in its context. Code that is about to fill memory tells the account first.
// Outside a request there is no account, and no limit.
package limit

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/semaphore"

	"winnow/internal/fault"
)

const (
	// MaxBody is the size of the largest body that is read into memory, in bytes.
	MaxBody = 64 << 20
	// FreeBody is the size up to which a body needs no room: it costs little more than its connection does.
	FreeBody = 64 << 10
	// MaxValues bounds the values that a body is taken apart into. Each costs tens of bytes, however short its text.
	MaxValues = 1_000_000

	// Bodies up to smallBody have a lane of their own, so that they never queue behind large ones.
	smallBody = 1 << 20
	smallRoom = 16 << 20
)

// TooManyValues returns the refusal of a body that is past MaxValues.
func TooManyValues() error {
	return fault.New(fault.LimitExceeded, "the body has more than %s values; send it in several calls", humanize.Comma(MaxValues))
}

// lane is room that requests wait for, in the order of their arrival.
type lane struct {
	room    *semaphore.Weighted
	waiting atomic.Int64
}

func newLane(size int64) *lane { return &lane{room: semaphore.NewWeighted(size)} }

// lanes is what one server's requests share.
type lanes struct {
	smallBodies, largeBodies, largeAnswers *lane
}

// account is what one request holds.
type account struct {
	lanes

	mu     sync.Mutex
	held   map[*lane]int64
	answer answer
}

type accountKey struct{}

func accountOf(ctx context.Context) *account {
	a, _ := ctx.Value(accountKey{}).(*account)
	return a
}

// Handler applies the limits to next. patience is the longest that a client may keep it waiting for the next bytes.
func Handler(patience time.Duration, next http.Handler) http.Handler {
	shared := lanes{smallBodies: newLane(smallRoom), largeBodies: newLane(MaxBody), largeAnswers: newLane(1)}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		a := &account{lanes: shared, held: map[*lane]int64{}}
		defer a.release()
		r = r.WithContext(context.WithValue(r.Context(), accountKey{}, a))
		p := newPaced(w, r, patience, a.inTheWay)
		defer p.finish()
		r.Body = p
		next.ServeHTTP(p, r)
	})
}

// Reserve waits until there is room for a body of up to MaxBody bytes. The request keeps it until it has been
// answered, since what is made from a body is larger than the body.
func Reserve(ctx context.Context, size int64) error {
	switch a := accountOf(ctx); {
	case a == nil || size <= FreeBody:
		return nil
	case size <= smallBody:
		return a.take(ctx, a.smallBodies, size)
	default:
		return a.take(ctx, a.largeBodies, size)
	}
}

func (a *account) take(ctx context.Context, l *lane, size int64) error {
	l.waiting.Add(1)
	defer l.waiting.Add(-1)
	if err := l.room.Acquire(ctx, size); err != nil {
		return err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.held[l] += size
	return nil
}

// inTheWay reports whether other requests are waiting for room that this one holds.
func (a *account) inTheWay() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	for l := range a.held {
		if l.waiting.Load() > 0 {
			return true
		}
	}
	return false
}

func (a *account) release() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for l, size := range a.held {
		l.room.Release(size)
	}
}
