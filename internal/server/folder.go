package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"winnow/internal/objstore"
	"winnow/internal/sqldb"
)

// What the data folder holds, besides the admin token.
const (
	DatabaseFile = "winnow.db"
	StoreFolder  = "store"
	// MigratedFile is there once the database has been copied to PostgreSQL.
	MigratedFile = "migrated"
)

// openStores creates the data folder, and opens the named stores and the default one.
func openStores(config Config) (objstore.Set, error) {
	err := os.MkdirAll(config.DataDir, 0o700)
	if err != nil {
		return nil, fmt.Errorf("open the data folder: %w", err)
	}
	urls := map[string]string{}
	maps.Copy(urls, config.Stores)
	if _, named := urls[objstore.DefaultName]; !named {
		if urls[objstore.DefaultName], err = makeFolder(filepath.Join(config.DataDir, StoreFolder)); err != nil {
			return nil, fmt.Errorf("open the default store: %w", err)
		}
	}
	stores, err := objstore.Open(urls)
	if err != nil {
		return nil, err
	}
	for _, name := range stores.Names() {
		if dir, ok := stores[name].(*objstore.Dir); ok && objstore.Contains(dir.Path(), config.DataDir) {
			return nil, errors.Join(fmt.Errorf(
				"the store %q contains the data folder, so a deletion could take the database and the token: move one of them",
				name), stores.Close())
		}
	}
	return stores, nil
}

// makeFolder creates a private folder unless it exists, and returns the URL that it would have as a store.
func makeFolder(path string) (string, error) {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return "", err
	}
	dir, err := objstore.OpenDir(path)
	if err != nil {
		return "", err
	}
	return dir.URL(), dir.Close()
}

func openDatabase(ctx context.Context, config Config) (*sqldb.DB, error) {
	if config.Database != "" {
		return sqldb.OpenPostgres(ctx, config.Database, config.Clock)
	}
	return openSQLite(ctx, config)
}

func openSQLite(ctx context.Context, config Config) (*sqldb.DB, error) {
	if err := checkNotRetired(config.DataDir); err != nil {
		return nil, err
	}
	path := filepath.Join(config.DataDir, DatabaseFile)
	// SQLite would let everyone read the file, which matters in a folder that the user made.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("create the database: %w", err)
	}
	return sqldb.OpenSQLite(ctx, path, config.Clock)
}
