package sqldb

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"strings"

	"winnow/internal/fault"
)

// Copied says how many rows of one table were copied.
type Copied struct {
	Table string `json:"table"`
	Rows  int64  `json:"rows"`
}

// Copy copies every row of a SQLite database into an empty PostgreSQL one, in one transaction. It reads the copy back,
// and commits only if that equals the original. finish is the transaction's last step.
func Copy(ctx context.Context, from, to *DB, finish func(*Tx) error) (copied []Copied, err error) {
	err = from.Read(ctx, func(source *Tx) error {
		return to.Write(ctx, Exclusive, func(target *Tx) error {
			tables := sqliteTables(source)
			for _, t := range tables {
				if target.Exists("SELECT 1 FROM " + t.name) {
					return fault.New(fault.Conflict, "the PostgreSQL database is not empty: its table %s has rows; create a new one", t.name)
				}
			}
			for _, t := range tables {
				insert := target.Batch("INSERT INTO " + t.name + " (" + t.columns + ") @rows")
				original := t.read(source, insert.Add)
				insert.Flush()
				if t.read(target, func(...any) {}) != original {
					return fmt.Errorf("the copy of the table %s differs from the original", t.name)
				}
				target.Analyze(t.name)
				copied = append(copied, Copied{t.name, original.rows})
			}
			// The counters go on from where they were, since the ids of erased rows must not be used again.
			for row := range source.Query("SELECT name, seq FROM sqlite_sequence WHERE seq > 0 AND name <> $1", versionTable) {
				var name string
				var last int64
				row.Scan(&name, &last)
				target.Exec("SELECT setval(pg_get_serial_sequence($1, 'id'), $2)", name, last)
			}
			if err := cmp.Or(source.Err(), target.Err()); err != nil {
				return err
			}
			return finish(target)
		})
	})
	return copied, err
}

type table struct {
	name, columns string
	types         []string
}

func sqliteTables(tx *Tx) []table {
	var tables []table
	for _, name := range Column[string](tx.Query(`SELECT name FROM sqlite_schema
		WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name <> $1 ORDER BY name`, versionTable)) {
		tables = append(tables, table{
			name:    name,
			columns: strings.Join(Column[string](tx.Query("SELECT name FROM pragma_table_info($1) ORDER BY cid", name)), ", "),
			types:   Column[string](tx.Query("SELECT type FROM pragma_table_info($1) ORDER BY cid", name)),
		})
	}
	return tables
}

// contents is a digest of a table that does not depend on the order of its rows.
type contents struct {
	rows   int64
	digest [sha256.Size]byte
}

// read passes each row to visit, in the types that a Batch takes.
func (t table) read(tx *Tx, visit func(row ...any)) (c contents) {
	values, dest := make([]any, len(t.types)), make([]any, len(t.types))
	for i := range values {
		dest[i] = &values[i]
	}
	for row := range tx.Query("SELECT " + t.columns + " FROM " + t.name) {
		row.Scan(dest...)
		hash := sha256.New()
		for i := range values {
			values[i] = declared(t.types[i], values[i])
			if data, ok := values[i].([]byte); ok {
				fmt.Fprintln(hash, len(data))
				hash.Write(data)
			} else {
				fmt.Fprintf(hash, "%#v\n", values[i])
			}
		}
		subtle.XORBytes(c.digest[:], c.digest[:], hash.Sum(nil))
		c.rows++
		visit(values...)
	}
	return c
}

// declared gives a value the type of its column. SQLite has no booleans, keeps text and bytes as they were bound,
// and its driver does not tell no bytes from NULL.
func declared(columnType string, value any) any {
	switch v := value.(type) {
	case int64:
		if columnType == "BOOLEAN" {
			return v != 0
		}
	case string:
		if columnType == "BLOB" {
			return []byte(v)
		}
	case []byte, nil:
		data, _ := v.([]byte)
		if columnType == "TEXT" {
			return string(data)
		}
		return append([]byte{}, data...)
	}
	return value
}
