package sqldb

import (
	"context"
	"database/sql/driver"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// cachedStatements is how many parsed statements a connection keeps.
const cachedStatements = 128

// cachingConnector gives connections that keep their parsed statements, as pgx's do. Parsing would otherwise be most of
// a small call.
type cachingConnector struct{ driver.Connector }

func (c cachingConnector) Connect(ctx context.Context) (driver.Conn, error) {
	statements, err := simplelru.NewLRU(cachedStatements, func(_ string, s sqliteStatement) { _ = s.Close() })
	if err != nil {
		return nil, err
	}
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &cachingConn{conn.(sqliteConn), statements}, nil
}

// sqliteConn and sqliteStatement are the optional interfaces that the driver promises.
type (
	sqliteConn interface {
		driver.Conn
		driver.ConnBeginTx
		driver.ConnPrepareContext
		driver.Pinger
		driver.SessionResetter
		driver.Validator
	}
	sqliteStatement interface {
		driver.Stmt
		driver.StmtExecContext
		driver.StmtQueryContext
	}
)

// cachingConn relies on Tx, which lets no statement begin before the last has ended.
type cachingConn struct {
	sqliteConn
	statements *simplelru.LRU[string, sqliteStatement]
}

func (c *cachingConn) statement(ctx context.Context, query string) (sqliteStatement, error) {
	if s, ok := c.statements.Get(query); ok {
		return s, nil
	}
	prepared, err := c.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	s := prepared.(sqliteStatement)
	c.statements.Add(query, s)
	return s, nil
}

func (c *cachingConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	s, err := c.statement(ctx, query)
	if err != nil {
		return nil, err
	}
	return s.ExecContext(ctx, args)
}

func (c *cachingConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	s, err := c.statement(ctx, query)
	if err != nil {
		return nil, err
	}
	return s.QueryContext(ctx, args)
}

func (c *cachingConn) Close() error {
	c.statements.Purge()
	return c.sqliteConn.Close()
}
