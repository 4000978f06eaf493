package sqldb

import (
	"context"
	"sync"
)

// claims is a set of named locks within the process, whose waiters can give up.
type claims struct {
	held sync.Map // key → a channel that is closed on release
}

func (c *claims) take(ctx context.Context, key string) (release func(), err error) {
	released := make(chan struct{})
	for {
		other, taken := c.held.LoadOrStore(key, released)
		if !taken {
			return func() { c.held.Delete(key); close(released) }, nil
		}
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
