// Package backup copies a data folder while its server is running: the SQLite database, and the default store as it
// was at the moment of the database's snapshot.
package backup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"winnow/internal/app"
	"winnow/internal/fault"
	"winnow/internal/objstore"
	"winnow/internal/operation"
	"winnow/internal/sqldb"
)

// PauseFile is in every backup. While a data folder has it, the janitor does nothing: an old database knows neither
// the holds nor the policies that have come since, and would erase by its own in stores that have moved on.
const PauseFile = "janitor-paused"

const (
	pauseNote = "This folder comes from a backup. While this file is here, nothing expires and no old queued work runs.\n" +
		"Review the holds, the policies and \"winnow check\", and then remove it.\n"

	attempts = 6
	// firstPause doubles after each attempt.
	firstPause = 100 * time.Millisecond
)

// Source says what to copy. Each part keeps its last name in the backup.
type Source struct {
	// Database is the SQLite file.
	Database string
	// Store is the default store's folder, or empty to leave that store out.
	Store string
}

// Result describes a finished backup.
type Result struct {
	// Store measures what was copied from the default store.
	Store operation.DataSize `json:"store"`
	// OtherStores names the stores that hold data and are not in the backup.
	OtherStores []string `json:"otherStores"`
	// LostBlobs has the keys of blobs that the default store lacked already.
	LostBlobs []string `json:"lostBlobs"`
}

// Write makes a backup in a new folder, which appears only when it is complete and durable.
func Write(ctx context.Context, source Source, folder string) (*Result, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	if _, err := os.Lstat(folder); err == nil {
		return nil, fault.New(fault.AlreadyExists, "%s exists, and a backup never overwrites; name a new folder", folder)
	}
	if source.Store != "" && objstore.Contains(source.Store, folder) {
		return nil, fault.Invalid("%s is in the default store, so the backup would copy itself; name a folder elsewhere", folder)
	}
	if err := makeFolders(filepath.Dir(folder)); err != nil {
		return nil, fmt.Errorf("create the backup's parent folder: %w", err)
	}
	draft, err := os.MkdirTemp(filepath.Dir(folder), filepath.Base(folder)+".partial-")
	if err != nil {
		return nil, fmt.Errorf("create the backup's folder: %w", err)
	}
	result, err := fill(ctx, source, draft)
	if err == nil {
		err = os.Rename(draft, folder) // It replaces neither a file nor a folder with a folder.
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(draft))
	}
	return result, syncFolder(filepath.Dir(folder))
}

// makeFolders durably creates a private folder and those above it, as far as they are missing.
func makeFolders(path string) error {
	parent := filepath.Dir(path)
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || parent == path {
		return err
	}
	if err := makeFolders(parent); err != nil {
		return err
	}
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	return syncFolder(parent)
}

func fill(ctx context.Context, source Source, draft string) (result *Result, err error) {
	database := filepath.Join(draft, filepath.Base(source.Database))
	if source.Store == "" {
		result = &Result{LostBlobs: []string{}}
		err = sqldb.BackUpSQLite(ctx, source.Database, database, func(tx *sqldb.Tx) error {
			result.OtherStores = app.StoresInUse(tx)
			return nil
		})
	} else {
		result, err = copyBoth(ctx, source, database, filepath.Join(draft, filepath.Base(source.Store)))
	}
	if err != nil {
		return nil, err
	}
	if err := writeFile(filepath.Join(draft, PauseFile), strings.NewReader(pauseNote)); err != nil {
		return nil, err
	}
	return result, filepath.WalkDir(draft, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		return syncFolder(path)
	})
}

// copyBoth takes the snapshot between two passes over the store. The first has what is erased soon after the
// snapshot, and the second what was written just before it. If the two do not add up to the snapshot's objects it
// tries again, and copies only what has changed.
func copyBoth(ctx context.Context, source Source, database, store string) (*Result, error) {
	m, err := newMirror(source.Store, store)
	if err != nil {
		return nil, err
	}
	defer m.close()
	var lacked map[string]bool
	for attempt := range attempts {
		if _, err := m.update(ctx); err != nil {
			return nil, err
		}
		s, err := takeSnapshot(ctx, source.Database, database)
		if err != nil {
			return nil, err
		}
		moved, err := m.update(ctx)
		if err != nil {
			return nil, err
		}
		// A blob's row goes before its object does. So one that a later snapshot still has was not erased, but lost.
		lost, lacking := []string{}, m.lacking(s.blobs)
		for key := range lacking {
			if lacked[key] {
				lost = append(lost, key)
			}
		}
		if !moved && !s.moving && len(lost) == len(lacking) {
			err := m.keepBlobs(s.blobs)
			return &Result{Store: m.size(), OtherStores: s.otherStores, LostBlobs: lost}, err
		}
		lacked = lacking
		if err := os.Remove(database); err != nil {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(firstPause << attempt):
		}
	}
	return nil, fault.New(fault.Conflict, "data in the default store was being moved or erased during each of %d attempts; "+
		"try again when \"winnow operations list\" shows none at work", attempts)
}

// snapshot is what a copy of the database says about the stores.
type snapshot struct {
	// blobs has the size of each of the default store's blobs, by key.
	blobs map[string]int64
	// moving is set if work on attached or trashed data is queued there. It would pass over the copies, which are not
	// the files that its planner saw.
	moving      bool
	otherStores []string
}

func takeSnapshot(ctx context.Context, from, to string) (*snapshot, error) {
	s := &snapshot{blobs: map[string]int64{}}
	return s, sqldb.BackUpSQLite(ctx, from, to, func(tx *sqldb.Tx) error {
		for row := range tx.Query("SELECT object_key, size FROM data_blob WHERE store = $1 AND written", objstore.DefaultName) {
			var key string
			var size int64
			row.Scan(&key, &size)
			s.blobs[key] = size
		}
		s.moving = tx.Exists("SELECT 1 FROM job WHERE store = $1 AND stamp <> ''", objstore.DefaultName)
		s.otherStores = slices.DeleteFunc(app.StoresInUse(tx), func(name string) bool { return name == objstore.DefaultName })
		return nil
	})
}
