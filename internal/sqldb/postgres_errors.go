package sqldb

import (
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"winnow/internal/fault"
)

func (*postgresEngine) explain(err error) error {
	if _, refusal := errors.AsType[*fault.Error](err); refusal || err == nil {
		return err
	}
	state := sqlState(err)
	switch {
	case disconnected(err), strings.HasPrefix(state, "08"), strings.HasPrefix(state, "57"), state == "25006":
		// The last is a server that has become a read-only standby.
		return fault.Wrap(err, fault.Unavailable,
			"the connection to the database is lost; try again. A change that was being committed is whole or absent")
	case strings.HasPrefix(state, "53"), strings.HasPrefix(state, "58"):
		return fault.Wrap(err, fault.Unavailable, "the database is out of disk space, memory or connections; try again")
	case strings.HasPrefix(state, "40"), state == "55P03":
		return fault.Wrap(err, fault.Unavailable, "the database gave way to another call; try again")
	case state == "54000":
		return fault.Wrap(err, fault.LimitExceeded,
			"a URN or a name is too long for PostgreSQL, whose indexes take about 2,600 bytes after compression")
	}
	return err
}

func sqlState(err error) string {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return e.Code
	}
	return ""
}

func disconnected(err error) bool {
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	_, network := errors.AsType[*net.OpError](err)
	return connecting || network || pgconn.SafeToRetry(err) || errors.Is(err, driver.ErrBadConn) ||
		errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed)
}
