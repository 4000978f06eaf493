package server

import (
	"context"
	"crypto/rand"
	"strings"
	"sync/atomic"

	"winnow/internal/fault"
	"winnow/internal/objstore"
	"winnow/internal/sqldb"
)

// inBucket is the mark of every store that is not a directory. A bucket's URL means the same on every server.
const inBucket = "bucket"

// place makes sure that a store's name leads to the same data on every server of a database. A server with a folder
// of its own would take the others' files for missing: its erasures would count as done, and its restores be empty.
//
// The first server to put data in a store marks its folder, and records the mark in the database.
type place struct {
	name string
	// dir is nil if this server has the store in a bucket.
	dir      *objstore.Dir
	settings sqldb.Settings
	// mark is the database's, once it is known to have one.
	mark atomic.Pointer[string]
}

func newPlace(name string, store objstore.Store, settings sqldb.Settings) *place {
	dir, _ := store.(*objstore.Dir)
	return &place{name: name, dir: dir, settings: settings}
}

func (p *place) setting() string { return "store " + p.name }

// verify fails if the store's data is somewhere else. While there is none, any place will do.
func (p *place) verify(ctx context.Context) error {
	if p.mark.Load() == nil {
		mark, err := p.settings.Setting(ctx, p.setting())
		if mark == "" {
			return err
		}
		p.mark.Store(&mark)
	}
	mark := *p.mark.Load()
	switch {
	case mark == inBucket && p.dir == nil:
		return nil
	case mark == inBucket:
		return fault.New(fault.Unavailable,
			"the store %q is in a bucket, but this server has a folder for it; start it with the other servers' --store %[1]s=URL", p.name)
	case p.dir != nil:
		if marked, err := p.dir.Marked(ctx, mark); marked || err != nil {
			return err
		}
	}
	return fault.New(fault.Unavailable, "the data of the store %q is in a folder that this server does not have: the one that holds %s. "+
		"Share that folder, and start this server with --store %[1]s=file:///PATH", p.name, objstore.MarkFolder(mark))
}

// occupy is verify for a call that brings data: if the store has no place yet, this becomes it.
func (p *place) occupy(ctx context.Context) error {
	if p.mark.Load() == nil {
		if err := p.propose(ctx); err != nil {
			return err
		}
	}
	return p.verify(ctx)
}

func (p *place) propose(ctx context.Context) error {
	if mark, err := p.settings.Setting(ctx, p.setting()); mark != "" || err != nil {
		return err
	}
	if p.dir == nil {
		_, err := p.settings.Settle(ctx, p.setting(), inBucket)
		return err
	}
	// The folder comes first, so that no crash leaves the database with a mark that no folder has.
	mine := strings.ToLower(rand.Text())
	if err := p.dir.Mark(ctx, mine); err != nil {
		return err
	}
	mark, err := p.settings.Settle(ctx, p.setting(), mine)
	if err == nil && mark != mine {
		p.dir.Unmark(mine)
	}
	return err
}
