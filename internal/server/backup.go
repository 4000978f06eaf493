package server

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"winnow/internal/backup"
	"winnow/internal/fault"
	"winnow/internal/objstore"
)

// Backup copies a data folder, whose server may be running, to a new folder that can take its place.
func Backup(ctx context.Context, config Config, folder string) (*backup.Result, error) {
	config = config.withDefaults()
	if config.Database != "" || checkNotRetired(config.DataDir) != nil {
		return nil, fault.Invalid("this command backs up SQLite only; back up a PostgreSQL database with pg_dump")
	}
	source := backup.Source{Database: filepath.Join(config.DataDir, DatabaseFile)}
	if _, err := os.Stat(source.Database); errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.NotFound,
			"there is no %s in %s; name the server's data folder with --data-dir, or use pg_dump for PostgreSQL", DatabaseFile, config.DataDir)
	}
	if _, named := config.Stores[objstore.DefaultName]; !named {
		source.Store = filepath.Join(config.DataDir, StoreFolder)
	}
	return backup.Write(ctx, source, folder)
}

// checkNotPaused fails while a data folder that comes from a backup has yet to be reviewed.
func checkNotPaused(dataDir string) error {
	note := filepath.Join(dataDir, backup.PauseFile)
	if _, err := os.Lstat(note); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return fault.New(fault.Conflict, "the janitor is paused, since the data folder comes from a backup; review the holds and policies, then remove %s", note)
}
