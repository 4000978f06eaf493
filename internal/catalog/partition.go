package catalog

import (
	"context"
	"encoding/hex"
	"fmt"
	"path"

	"winnow/internal/fault"
	"winnow/internal/page"
	"winnow/internal/sqldb"
)

// forever is the until of a current revision. It is spelled out in queries, so that they match the partial index.
const forever = "9223372036854775807"

// Partition is the value that a layer has under a name.
type Partition struct {
	Name string
	// Version is the version that last changed it, or nil in a volatile layer.
	Version    *int64
	DataHandle string
	Size       int64

	checksum []byte
}

// Checksum returns the data's SHA-256, in hex.
func (p *Partition) Checksum() string { return hex.EncodeToString(p.checksum) }

// slice is a layer at a version. A volatile layer is the same at all of them.
type slice struct {
	layer   *Layer
	version int64
}

// shown selects the revisions r of the slice, given its layer as $1 and its version as $2. Those of the catalog's latest
// version have an index of their own, so reading them costs the same however many versions are kept.
func (c *Catalog) shown(s slice) string {
	if s.version == c.latest {
		return "r.layer = $1 AND r.since <= $2 AND r.until = " + forever
	}
	return "r.layer = $1 AND r.since <= $2 AND r.until > $2"
}

// slice resolves a caller's layer and version, which is the latest if it is nil.
func (c *Catalog) slice(tx *sqldb.Tx, layerID string, version *int64) (slice, error) {
	layer, err := findLayer(c.layers(tx), layerID)
	if err != nil || version == nil {
		return slice{layer, c.latest}, err
	}
	return slice{layer, *version}, c.checkVersion(*version)
}

// partitions returns those of a slice that meet a condition, whose arguments start at $3.
func (c *Catalog) partitions(tx *sqldb.Tx, s slice, condition string, args ...any) []*Partition {
	rows := tx.Query(`SELECT r.name, NULLIF(r.since, 0), b.object_key, b.size, b.checksum
		FROM revision r CROSS JOIN data_blob b WHERE b.id = r.blob_id AND `+c.shown(s)+" AND "+condition,
		append([]any{s.layer.key, s.version}, args...)...)
	found := sqldb.Collect(rows, func(p *Partition) []any {
		return []any{&p.Name, &p.Version, &p.DataHandle, &p.Size, &p.checksum}
	})
	for _, p := range found {
		p.DataHandle = path.Base(p.DataHandle)
	}
	return found
}

// Partition returns one partition at a version, by default the latest, or nil.
func (c *Catalog) Partition(ctx context.Context, layer, name string, version *int64) (*Partition, error) {
	if err := fault.CheckText("name", name, maxName); err != nil {
		return nil, err
	}
	return view(ctx, c, func(tx *sqldb.Tx, c *Catalog) (*Partition, error) {
		s, err := c.slice(tx, layer, version)
		if err != nil {
			return nil, err
		}
		if found := c.partitions(tx, s, "r.name = $3 LIMIT 1", name); len(found) > 0 {
			return found[0], nil
		}
		return nil, nil
	})
}

// Partitions returns a page of a layer's partitions in byte order of their names, at a version, by default the latest.
// A cursor keeps to the version of the first page, so that a publication cannot make a listing mix two.
func (c *Catalog) Partitions(ctx context.Context, layer string, version *int64, request page.Request) (*page.Page[*Partition], error) {
	var after string
	var pinned int64
	reader, err := request.Open(fmt.Sprintf("partitions of %q in %q", layer, c.ID), &pinned, &after)
	if err != nil {
		return nil, err
	}
	if pinned != 0 {
		if version != nil && *version != pinned {
			return nil, fault.Invalid("after is a cursor of version %d; read version %d from its start", pinned, *version)
		}
		version = &pinned
	}
	return view(ctx, c, func(tx *sqldb.Tx, c *Catalog) (*page.Page[*Partition], error) {
		s, err := c.slice(tx, layer, version)
		if err != nil {
			return nil, err
		}
		if s.layer.Type == Volatile {
			s.version = 0
		}
		found := c.partitions(tx, s, "r.name > $3 ORDER BY r.name LIMIT $4", after, reader.Limit())
		key := func(p *Partition) []any { return []any{s.version, p.Name} }
		return page.Of(reader, found, key, func(ctx context.Context) (int64, error) { return c.count(ctx, s) }), nil
	})
}

func (c *Catalog) count(ctx context.Context, s slice) (int64, error) {
	return view(ctx, c, func(tx *sqldb.Tx, c *Catalog) (int64, error) {
		if s.version != 0 {
			if err := c.checkVersion(s.version); err != nil {
				return 0, err
			}
		}
		return tx.Int("SELECT COUNT(*) FROM revision r WHERE "+c.shown(s), s.layer.key, s.version), nil
	})
}
