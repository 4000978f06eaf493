package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"winnow/internal/app"
	"winnow/internal/fault"
	"winnow/internal/objstore"
	"winnow/internal/operation"
	"winnow/internal/sqldb"
)

// Migration is what Migrate has copied, and what the integrity check has found in the copy.
type Migration struct {
	Tables   []sqldb.Copied `json:"tables"`
	Problems []string       `json:"problems"`
}

// Migrate copies the SQLite database in a stopped server's data folder into the empty database config.Database, and
// checks the copy against the stores. From then on no server starts on the SQLite database.
func Migrate(ctx context.Context, config Config) (_ *Migration, err error) {
	config = config.withDefaults()
	if err := config.check(); err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(config.DataDir, DatabaseFile)); errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.NotFound, "there is no %s in %s; name the server's data folder with --data-dir", DatabaseFile, config.DataDir)
	}
	source, err := openSQLite(ctx, config)
	if errors.Is(err, sqldb.ErrInUse) {
		return nil, fault.New(fault.Conflict, "a server is running on %s; stop it first", config.DataDir)
	} else if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, source.Close()) }()
	stores, err := openStores(config)
	if err != nil {
		return nil, blameFlags(err)
	}
	defer func() { err = errors.Join(err, stores.Close()) }()
	target, err := sqldb.OpenPostgres(ctx, config.Database, config.Clock)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, target.Close()) }()

	tables, err := sqldb.Copy(ctx, source, target, func(tx *sqldb.Tx) error {
		if err := occupyStores(tx, stores); err != nil {
			return err
		}
		// This comes before the commit, so that no crash leaves two usable databases on the same stores.
		return retire(config.DataDir)
	})
	if err != nil {
		return nil, err
	}
	findings, err := app.New(operation.NewRunner(target, stores)).Check(ctx)
	if err != nil {
		return nil, fmt.Errorf("the copy is complete, but could not be checked; start a server on it and run \"winnow check\": %w", err)
	}
	return &Migration{Tables: tables, Problems: append([]string{}, findings.Problems()...)}, nil
}

// occupyStores records the place of each store that holds data, before any server can take another for it.
func occupyStores(tx *sqldb.Tx, stores objstore.Set) error {
	names := app.StoresInUse(tx)
	for _, name := range names {
		if stores[name] == nil {
			return fault.Invalid("the store %q holds data; name it as for the server, with --store %[1]s=URL", name)
		}
	}
	for _, name := range names {
		if err := newPlace(name, stores[name], tx).occupy(tx.Context()); err != nil {
			return err
		}
	}
	return tx.Err()
}

// retire keeps servers off a folder's SQLite database. Its janitor would erase objects that the copy still uses.
func retire(dataDir string) error {
	file, err := os.Create(filepath.Join(dataDir, MigratedFile))
	if err != nil {
		return err
	}
	_, err = file.WriteString("The database has moved to PostgreSQL. While this file is here, winnow starts only with --database.\n")
	return errors.Join(err, file.Sync(), file.Close())
}

// checkNotRetired fails if a folder's SQLite database has been migrated.
func checkNotRetired(dataDir string) error {
	note := filepath.Join(dataDir, MigratedFile)
	if _, err := os.Stat(note); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return fault.New(fault.Conflict, "the database in %s has been migrated to PostgreSQL, so serve that with --database. "+
		"To go back to SQLite, which is safe only if no server has used the copy, remove %s", dataDir, note)
}
