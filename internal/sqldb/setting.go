package sqldb

import "context"

// Settings holds values that the servers on a database agree on: the first proposal for a name stands for good.
type Settings interface {
	// Setting returns a value, or nothing if none has been proposed.
	Setting(ctx context.Context, name string) (string, error)
	// Settle proposes a value, and returns the one that stands.
	Settle(ctx context.Context, name, proposal string) (string, error)
}

// Setting implements Settings. It waits for no transaction, so it may be called during one.
func (db *DB) Setting(ctx context.Context, name string) (string, error) {
	return db.beside(ctx, func(tx *Tx) (string, error) { return tx.Setting(ctx, name) })
}

// Settle implements Settings. On PostgreSQL it takes no writer's lock, so it too may be called during a transaction.
func (db *DB) Settle(ctx context.Context, name, proposal string) (string, error) {
	return db.beside(ctx, func(tx *Tx) (string, error) { return tx.Settle(ctx, name, proposal) })
}

func (db *DB) beside(ctx context.Context, fn func(*Tx) (string, error)) (string, error) {
	tx, err := db.begin(ctx, db.spare, nil)
	if err != nil {
		return "", err
	}
	defer tx.Close()
	value, err := fn(tx)
	if err != nil {
		return "", err
	}
	return value, tx.commit()
}

// Setting implements Settings.
func (tx *Tx) Setting(_ context.Context, name string) (value string, err error) {
	First(tx.Query("SELECT value FROM setting WHERE name = $1", name), &value)
	return value, tx.Err()
}

// Settle implements Settings.
func (tx *Tx) Settle(ctx context.Context, name, proposal string) (string, error) {
	tx.Exec("INSERT INTO setting (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING", name, proposal)
	return tx.Setting(ctx, name)
}
