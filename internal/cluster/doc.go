// Package cluster has the tests of several servers on one PostgreSQL database, and of moving there from SQLite.
package cluster
