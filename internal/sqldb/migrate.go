package sqldb

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"strings"

	"github.com/pressly/goose/v3"
)

const versionTable = "schema_version"

//go:embed migrations/*.sql
var migrationFiles embed.FS

// migrate brings the schema up to date, and refuses one that a later Winnow has written.
func (db *DB) migrate(ctx context.Context) error {
	migrations, err := db.migrations()
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(db.engine.dialect(), db.writer, nil,
		goose.WithGoMigrations(migrations...), goose.WithTableName(versionTable))
	if err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if stored > known {
		return fmt.Errorf("it has format version %d, and this winnow knows only up to %d: run a newer winnow", stored, known)
	}
	_, err = provider.Up(ctx)
	return err
}

// migrations returns the embedded files in the engine's own types. On SQLite, a file for PostgreSQL only counts a version.
func (db *DB) migrations() ([]*goose.Migration, error) {
	files, err := migrationFiles.ReadDir("migrations")
	if err != nil {
		return nil, err
	}
	var all []*goose.Migration
	for _, file := range files {
		version, err := goose.NumericComponent(file.Name())
		if err != nil {
			return nil, err
		}
		text, err := migrationFiles.ReadFile("migrations/" + file.Name())
		if err != nil {
			return nil, err
		}
		up := func(ctx context.Context, tx *sql.Tx) error {
			if strings.HasSuffix(file.Name(), ".postgres.sql") && db.engine.dialect() != goose.DialectPostgres {
				return nil
			}
			_, err := tx.ExecContext(ctx, db.engine.ddl(string(text)))
			return err
		}
		all = append(all, goose.NewGoMigration(version, &goose.GoFunc{RunTx: up}, nil))
	}
	return all, nil
}
