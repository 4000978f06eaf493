package objstore

import (
	"maps"
	"slices"
	"strings"

	"winnow/internal/fault"
)

// Set holds the stores that a server was started with, by name.
type Set map[string]Store

// Names returns the stores' names in order.
func (s Set) Names() []string {
	return slices.Sorted(maps.Keys(s))
}

// Get returns the store that a caller has named.
func (s Set) Get(name string) (Store, error) {
	if err := fault.CheckText("store", name, 256); err != nil {
		return nil, err
	}
	if store, ok := s[name]; ok {
		return store, nil
	}
	return nil, fault.New(fault.NotFound, "there is no store %q; this server has %s", name, strings.Join(s.Names(), ", "))
}

// Need returns a store that the database refers to. The server may have been restarted without it.
func (s Set) Need(name string) (Store, error) {
	if store, ok := s[name]; ok {
		return store, nil
	}
	return nil, fault.New(fault.Unavailable, "the store %q is not configured; start the server with --store %s=URL", name, name)
}
