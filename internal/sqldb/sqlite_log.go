package sqldb

import (
	"context"
	"database/sql"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// backlogPages is how much of the log waits before it is copied to the database file. Index pages that every call
	// rewrites are copied once for all those calls.
	backlogPages = 8_000
	// longLogPages is the length at which writers are held up, so that the log can start again from its beginning.
	longLogPages = 64_000
)

// sqliteLog looks after the write-ahead log. A commit is durable once it is in there, so copying it on to the database
// file is left to a goroutine with a connection of its own, and no caller waits for that.
type sqliteLog struct {
	writer, reader, copier *sql.DB
	wake                   chan struct{}
	stop                   context.CancelFunc
	stopped                sync.WaitGroup
	// copying is held during a checkpoint, since SQLite refuses a second one.
	copying sync.Mutex
	// scrubbed is false while a scrub is owed: after one that was cut short, and at the start, in case of a crash.
	scrubbed atomic.Bool
}

func newSQLiteLog(path string, writer, reader, copier *sql.DB) *sqliteLog {
	ctx, stop := context.WithCancel(context.Background())
	l := &sqliteLog{writer: writer, reader: reader, copier: copier, wake: make(chan struct{}, 1), stop: stop}
	l.stopped.Go(func() { writeBack(ctx, path, func() bool { return writer.Stats().InUse+copier.Stats().InUse > 0 }) })
	l.stopped.Go(func() {
		for {
			select {
			case <-l.wake:
				l.catchUp(ctx)
			case <-ctx.Done():
				return
			}
		}
	})
	return l
}

func (l *sqliteLog) committed() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

func (l *sqliteLog) close() error {
	l.copying.Lock()
	err := l.copier.Close()
	l.copying.Unlock()
	l.stop()
	l.stopped.Wait()
	return err
}

// progress is the result of a checkpoint, in pages.
type progress struct {
	busy           bool
	length, copied int
}

// connection is the copier, or the writer's connection, which must be taken first so as not to wait with copying held.
type connection interface {
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

func (l *sqliteLog) checkpoint(ctx context.Context, on connection, mode string) (p progress, err error) {
	l.copying.Lock()
	defer l.copying.Unlock()
	err = on.QueryRowContext(ctx, "PRAGMA wal_checkpoint("+mode+")").Scan(&p.busy, &p.length, &p.copied)
	return p, err
}

// catchUp copies the log if enough of it waits. A failure loses nothing, and the next commit tries again.
func (l *sqliteLog) catchUp(ctx context.Context) {
	p, _ := l.checkpoint(ctx, l.copier, "NOOP")
	if p.length-p.copied >= backlogPages {
		p, _ = l.checkpoint(ctx, l.copier, "PASSIVE")
	}
	// The log restarts only when a writer finds all of it copied, which steady writing prevents. On the writer's own
	// connection, nothing can be added meanwhile.
	if p.length >= longLogPages {
		if conn, err := l.writer.Conn(ctx); err == nil {
			_, _ = l.checkpoint(ctx, conn, "PASSIVE")
			_ = conn.Close()
		}
	}
}

// scrub empties the log. That has to wait for the readers that began before the last commit, and holds up writers
// only once those have gone.
func (l *sqliteLog) scrub(ctx context.Context) error {
	l.scrubbed.Store(false)
	goal, err := l.checkpoint(ctx, l.copier, "PASSIVE")
	for now := goal; err == nil; now, err = l.checkpoint(ctx, l.copier, "PASSIVE") {
		if now.copied >= goal.length || now.copied == now.length {
			if now, err = l.truncate(ctx); err != nil || !now.busy {
				l.scrubbed.Store(err == nil)
				return err
			}
			goal = now
		}
		time.Sleep(5 * time.Millisecond)
	}
	return err
}

// truncate also empties the writer's cache, whose pages have not been wiped and would come back into the log.
func (l *sqliteLog) truncate(ctx context.Context) (progress, error) {
	conn, err := l.writer.Conn(ctx)
	if err != nil {
		return progress{}, err
	}
	defer conn.Close()
	if _, err := conn.ExecContext(ctx, "PRAGMA shrink_memory"); err != nil {
		return progress{}, err
	}
	return l.checkpoint(ctx, conn, "TRUNCATE")
}

// shrink works in small steps. After the first, it stops as soon as a call reads or has had to wait.
func (l *sqliteLog) shrink(ctx context.Context) error {
	const step = 1024
	if !l.scrubbed.Load() {
		if err := l.scrub(ctx); err != nil {
			return err
		}
	}
	for waits, shrunk := l.writer.Stats().WaitCount, false; ; shrunk = true {
		var free int
		if err := l.copier.QueryRowContext(ctx, "PRAGMA freelist_count").Scan(&free); err != nil {
			return err
		}
		switch few := free < step/8; { // The next writes will use a few free pages anyway.
		case few && shrunk:
			return l.scrub(ctx) // The files get shorter only at a checkpoint.
		case few, shrunk && (waits != l.writer.Stats().WaitCount || l.reader.Stats().InUse > 0):
			return nil
		}
		if _, err := l.writer.ExecContext(ctx, fmt.Sprintf("PRAGMA incremental_vacuum(%d)", step)); err != nil {
			return err
		}
		l.committed()
	}
}
