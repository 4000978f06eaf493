package server

import (
	"cmp"
	"net"
	"regexp"
	"strings"
	"time"

	"github.com/rs/zerolog"

	"winnow/internal/auth"
	"winnow/internal/fault"
)

// The defaults of a Config.
const (
	DefaultListen          = "127.0.0.1:8080"
	DefaultDataDir         = "./winnow-data"
	DefaultJanitorInterval = 5 * time.Second
)

// Config says how to start a server. The zero value has the defaults, and logs nothing.
type Config struct {
	// Listen is a host and a port. Port 0 picks a free one.
	Listen string
	// DataDir holds the database, the admin token and, unless Stores names another, the default store.
	DataDir string
	// Database is a postgres:// URL. Without it, the database is a SQLite file in the data folder.
	Database string
	// Stores gives the URL of each store, by name.
	Stores map[string]string
	// AdminToken takes the place of the token in the data folder.
	AdminToken string
	// NoAuth serves callers without a token. It is accepted on loopback only.
	NoAuth bool
	// TLSCert and TLSKey are PEM files. With them, the server speaks only HTTPS.
	TLSCert, TLSKey string
	// AllowOrigins are the other sites whose pages may call the server.
	AllowOrigins auth.Origins
	// Clock tells the time of deletions and expiry.
	Clock  func() time.Time
	Logger zerolog.Logger
	// JanitorInterval is the longest pause between the janitor's passes. If it is negative, the janitor never runs.
	JanitorInterval time.Duration
}

func (c Config) withDefaults() Config {
	c.Listen = cmp.Or(c.Listen, DefaultListen)
	c.DataDir = cmp.Or(c.DataDir, DefaultDataDir)
	c.JanitorInterval = cmp.Or(c.JanitorInterval, DefaultJanitorInterval)
	c.AdminToken = strings.TrimSpace(c.AdminToken)
	if c.Clock == nil {
		c.Clock = time.Now
	}
	return c
}

// strayAt matches a URL whose password may have a bare /, ? or #. Its pieces would be taken for the host and the name of
// the database, which errors repeat.
var strayAt = regexp.MustCompile(`://.*[/?#].*@`)

func (c Config) check() error {
	if _, _, err := net.SplitHostPort(c.Listen); err != nil {
		return fault.Invalid("--listen takes a host and a port, such as %s: %v", DefaultListen, err)
	}
	if c.NoAuth && !auth.IsLoopback(c.Listen) {
		return fault.Invalid("--no-auth is accepted on loopback only: listen on 127.0.0.1, or leave it out")
	}
	if err := c.AllowOrigins.Check(); err != nil {
		return fault.Invalid("--allow-origin: %v", err)
	}
	if strayAt.MatchString(c.Database) {
		return fault.Invalid("the database's URL has an @ after its host; percent-encode odd characters, such as / in a password as %%2F")
	}
	return nil
}
