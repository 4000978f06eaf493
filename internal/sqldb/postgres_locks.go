package sqldb

import (
	"context"
	"crypto/sha256"
	"database/sql/driver"
	"encoding/binary"
	"slices"
	"time"
)

// advisoryKey is the key of an advisory lock on $1. Those belong to a whole database, so it includes the schema.
const advisoryKey = "hashtextextended(current_schema() || ' ' || $1, 0)"

// enter takes the lock that every writer takes. Under READ COMMITTED, each later statement sees all that was committed
// before the lock was granted, and nothing can be committed beside an exclusive holder.
func (*postgresEngine) enter(tx *Tx, mode Mode) {
	function := "pg_advisory_xact_lock_shared"
	if mode == Exclusive {
		function = "pg_advisory_xact_lock"
	}
	tx.Exec("SELECT "+function+"("+advisoryKey+")", "writers")
}

// lock uses a unique index, because a call may lock more entities than there is room for advisory locks. A second
// insert of a key waits for the transaction that made the first, even if that has deleted it again. Everyone inserts
// in the same order, so there is no deadlock.
func (*postgresEngine) lock(tx *Tx, keys []string) {
	hashes := make([]int64, len(keys))
	for i, key := range keys {
		sum := sha256.Sum256([]byte(key))
		hashes[i] = int64(binary.LittleEndian.Uint64(sum[:]))
	}
	slices.Sort(hashes)
	hashes = slices.Compact(hashes)
	tx.Exec("INSERT INTO write_lock SELECT unnest($1::BIGINT[])", hashes)
	tx.Exec("DELETE FROM write_lock WHERE key = ANY ($1::BIGINT[])", hashes)
}

// claim holds a lock on a connection of its own, so the database releases it if this server dies.
func (e *postgresEngine) claim(ctx context.Context, key string) (func(), error) {
	releaseHere, err := e.claims.take(ctx, key)
	if err != nil {
		return nil, err
	}
	// Asking again and again, where waiting would be simpler, leaves the connections to those who hold a claim.
	for pause := time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond) {
		release, err := e.tryClaim(ctx, key)
		if err != nil {
			releaseHere()
			return nil, e.explain(err)
		}
		if release != nil {
			return func() { release(); releaseHere() }, nil
		}
		time.Sleep(pause)
	}
}

// tryClaim returns nil if another server has the key.
func (e *postgresEngine) tryClaim(ctx context.Context, key string) (release func(), err error) {
	conn, err := e.claimers.Conn(ctx)
	if err != nil {
		return nil, err
	}
	// After a failure it is not known whether the lock is held, so the connection must not be used again.
	giveBack := func(err error) {
		if err != nil {
			_ = conn.Raw(func(any) error { return driver.ErrBadConn })
		}
		_ = conn.Close()
	}
	var granted bool
	if err := conn.QueryRowContext(ctx, "SELECT pg_try_advisory_lock("+advisoryKey+")", key).Scan(&granted); err != nil || !granted {
		giveBack(err)
		return nil, err
	}
	return func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
		defer cancel()
		_, err := conn.ExecContext(ctx, "SELECT pg_advisory_unlock("+advisoryKey+")", key)
		giveBack(err)
	}, nil
}
