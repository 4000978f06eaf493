package entity

import (
	"strings"

	"golang.org/x/text/cases"

	"winnow/internal/aspect"
	"winnow/internal/sqldb"
)

// bundleSize is the size at which a bundle is full. It bounds what reading one small value costs.
const bundleSize = 32 << 10

// changes turns changed records into rows. Ingestion sends the rows at once; a planner stages them.
type changes struct {
	entities, heads, commits       *sqldb.Batch
	bundles, droppedBundles        *sqldb.Batch
	agedLinks, droppedLinks, links *sqldb.Batch
	pastLinks                      *sqldb.Batch
}

func newChanges(batch func(statement string) *sqldb.Batch) *changes {
	const aspectsOf = " WHERE (source, aspect) IN (SELECT column1, column2 FROM (@rows) k)"
	const insertLink = "INSERT INTO link (target, source, aspect, relationship, role) @rows ON CONFLICT (target, source, aspect) "
	c := &changes{}
	c.entities = batch(`INSERT INTO entity (id, urn, type, platform, envs, names,
			creator, parked_by, deleted_at, deleted_by, hider, edited, rehidden) @rows
		ON CONFLICT (id) DO UPDATE SET platform = excluded.platform, envs = excluded.envs, names = excluded.names,
			creator = excluded.creator, parked_by = excluded.parked_by, deleted_at = excluded.deleted_at,
			deleted_by = excluded.deleted_by, hider = excluded.hider, edited = excluded.edited, rehidden = excluded.rehidden`).Scattered()
	c.heads = batch(`INSERT INTO head (entity, aspects, digest, slots) @rows
		ON CONFLICT (entity) DO UPDATE SET aspects = excluded.aspects, digest = excluded.digest, slots = excluded.slots`)
	c.commits = batch(`INSERT INTO log (entity, seq, run, at, operation, weight, writes) @rows
		ON CONFLICT (entity, seq) DO UPDATE SET writes = excluded.writes`)
	c.droppedBundles = batch("DELETE FROM bundle WHERE (entity, number) IN (SELECT column1, column2 FROM (@rows) k)")
	c.bundles = batch("INSERT INTO bundle (entity, number, data) @rows ON CONFLICT (entity, number) DO UPDATE SET data = excluded.data")
	c.agedLinks = batch("UPDATE link SET relationship = '', role = 0" + aspectsOf + " AND (relationship <> '' OR role <> 0)")
	c.droppedLinks = batch("DELETE FROM link" + aspectsOf).After(c.agedLinks)
	c.links = batch(insertLink + "DO UPDATE SET relationship = excluded.relationship, role = excluded.role").After(c.droppedLinks)
	c.pastLinks = batch(insertLink + "DO NOTHING").After(c.droppedLinks)
	return c
}

// discarded is true in a dry run, which can spare itself the work of making the rows.
func (c *changes) discarded() bool { return c.heads == nil }

func (c *changes) flush() {
	for _, batch := range []*sqldb.Batch{c.entities, c.heads, c.commits, c.droppedBundles, c.bundles, c.links, c.pastLinks} {
		batch.Flush()
	}
}

// separator divides the parts of the columns envs and names. No filter may contain it.
const separator = "\x1f"

var fold = cases.Fold().String

// filterColumns is the part of an entity's row that filters match.
type filterColumns struct {
	typ, platform, envs, names string
}

func (r *record) filterColumns() filterColumns {
	own := aspect.URNFacts(r.urn)
	all := r.facts(own)
	names := own.Name
	if !strings.Contains(names, all.Name) {
		names += separator + all.Name
	}
	return filterColumns{
		typ:      fold(r.urn.Type),
		platform: fold(all.Platform),
		envs:     fold(separator + strings.Join(all.Envs, separator) + separator),
		names:    fold(names),
	}
}

// putRecord saves the head, and the row if that has changed. Every value must have been stored.
func (c *changes) putRecord(r *record, factsChanged bool) {
	if c.discarded() {
		return
	}
	if factsChanged || r.state != r.stored {
		f := r.filterColumns()
		c.entities.Add(r.id, r.urn.Text, f.typ, f.platform, f.envs, f.names,
			r.creator, r.parkedBy, r.deletedAt, r.deletedBy, r.hider, r.edited, r.rehidden)
	}
	c.heads.Add(r.id, r.count(), r.digest(), encodeHead(&r.head))
}

func (c *changes) putCommit(r *record, one *commit) {
	if !c.discarded() {
		c.commits.Add(r.id, one.seq, one.run, one.at, one.operation, one.weight(), encodeWrites(one.writes))
	}
}

func (c *changes) putBundle(r *record, number int64, bundle []byte) {
	if !c.discarded() {
		c.bundles.Add(r.id, number, compress(bundle))
	}
}

func (c *changes) putLinks(r *record, name string, all links) {
	for target, l := range all {
		batch := c.links
		if l == (link{}) {
			batch = c.pastLinks
		}
		batch.Add(target, r.id, name, l.relationship, l.role)
	}
}

// putSlot makes s the aspect's state, stores its value if that is new, and reports whether its facts have changed.
func (c *changes) putSlot(p *packer, s slot) (factsChanged bool) {
	old := p.record.slot(s.aspect).value
	if old.derived && s.value.derived && old.hash == s.value.hash {
		s.value = old
	} else if old.derived {
		c.droppedBundles.Add(p.record.id, old.bundle)
	}
	p.store(&s.value)
	for i := range s.patches {
		p.store(&s.patches[i])
	}
	p.record.set(s)
	return !sameFacts(old.facts, s.value.facts)
}

func sameFacts(a, b *aspect.Facts) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Name == b.Name && a.Platform == b.Platform && strings.Join(a.Envs, separator) == strings.Join(b.Envs, separator)
}

// packer puts one entity's new values into bundles.
type packer struct {
	changes *changes
	record  *record
	stored  map[hash]int64
	// open is the bundle being filled.
	open   []value
	number int64
	size   int
}

func (c *changes) packer(r *record) *packer {
	return &packer{changes: c, record: r}
}

// store gives a value its bundle, unless it has one. The value keeps its body.
func (p *packer) store(v *value) {
	switch {
	case v.absent() || v.bundle != 0:
	case v.derived:
		p.record.lastBundle++
		v.bundle = p.record.lastBundle
		p.changes.putBundle(p.record, v.bundle, appendBody(nil, v.hash, v.body))
	case p.stored[v.hash] != 0:
		v.bundle = p.stored[v.hash]
	default:
		if p.size+len(v.body) > bundleSize {
			p.close()
		}
		if len(p.open) == 0 {
			p.record.lastBundle++
			p.number = p.record.lastBundle
		}
		if p.stored == nil {
			p.stored = make(map[hash]int64, typicalAspects)
		}
		v.bundle, p.stored[v.hash] = p.number, p.number
		p.open = append(p.open, *v)
		p.size += len(v.hash) + 4 + len(v.body)
	}
}

// close saves the open bundle.
func (p *packer) close() {
	if len(p.open) == 0 {
		return
	}
	data := make([]byte, 0, p.size)
	for _, v := range p.open {
		data = appendBody(data, v.hash, v.body)
	}
	p.changes.putBundle(p.record, p.number, data)
	p.open, p.size = p.open[:0], 0
}
