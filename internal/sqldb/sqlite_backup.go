package sqldb

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// BackUpSQLite writes one state of the database file at from to a new, private file, and lets inspect read that copy.
// It takes no lock that a server holds, and holds up no commit.
func BackUpSQLite(ctx context.Context, from, to string, inspect func(*Tx) error) (err error) {
	if from, err = filepath.Abs(from); err != nil {
		return err
	}
	if to, err = filepath.Abs(to); err != nil {
		return err
	}
	if err := registerWipingVFS(); err != nil {
		return err
	}
	// SQLite accepts an empty file, and would let everyone read one that it made itself.
	file, err := os.OpenFile(to, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	source := sqlitePool(from, sqliteReader, 1)
	_, err = source.ExecContext(ctx, "VACUUM INTO $1", to)
	if err = errors.Join(err, source.Close(), file.Sync(), file.Close()); err != nil {
		return fmt.Errorf("copy the database %s: %w", from, err)
	}
	copied := &DB{engine: &sqliteEngine{}, reader: sqlitePool(to, sqliteReader, 1), clock: time.Now}
	return errors.Join(copied.Read(ctx, inspect), copied.reader.Close())
}
