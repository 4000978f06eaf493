// Package stress holds the tests of what survives crashes, faults and load, and of what an erasure leaves behind.
// They all run on SQLite; package cluster has their counterparts for PostgreSQL.
package stress
