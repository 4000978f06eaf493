package catalog

import (
	"context"

	"winnow/internal/objstore"
	"winnow/internal/sqldb"
)

// Publish applies changes to a catalog, all or none, and returns the catalog as of that commit. Changes to versioned
// layers make one new version. Deleting a partition that does not exist is not an error, so a call can be repeated.
func (s *Service) Publish(ctx context.Context, in PublishInput) (*Catalog, error) {
	// Most refusals come here, before anything is written.
	p, err := sqldb.View(ctx, s.db, func(tx *sqldb.Tx) (*publication, error) {
		c, err := load(s.db, tx, in.Catalog)
		if err != nil {
			return nil, err
		}
		p, err := prepare(in, c, c.layers(tx))
		if err != nil {
			return nil, err
		}
		return p, s.admit(tx, p)
	})
	if err != nil {
		return nil, err
	}
	if len(p.inline) == 0 {
		err = s.commit(ctx, p)
	} else {
		err = s.writeAndCommit(ctx, p)
	}
	if err != nil {
		return nil, err
	}
	s.runner.Wake()
	return p.catalog, nil
}

// writeAndCommit writes the inline blobs while no lock is held, and takes them back if the publication then fails.
func (s *Service) writeAndCommit(ctx context.Context, p *publication) error {
	store, err := s.runner.Stores.Need(p.catalog.Store)
	if err != nil {
		return err
	}
	if err := s.reserve(ctx, p.inline); err != nil {
		return err
	}
	items := make([]objstore.Item, len(p.inline))
	for i, b := range p.inline {
		items[i] = objstore.Item{Key: b.key, Data: p.data[i]}
	}
	if err = store.PutAll(ctx, items); err == nil {
		err = s.commit(ctx, p)
	}
	if err != nil {
		s.abandon(ctx, store, p.inline)
	}
	return err
}

func (s *Service) commit(ctx context.Context, p *publication) error {
	return s.db.Write(ctx, sqldb.Shared, func(tx *sqldb.Tx) error {
		tx.Lock(p.locks()...)
		if err := s.admit(tx, p); err != nil {
			return err
		}
		// Uses are added before any are released, so that a blob which only changes places is never without one.
		if err := p.stage(tx); err != nil {
			return err
		}
		if p.volatile {
			replaceVolatile(tx)
		}
		if p.versioned {
			p.addVersion(tx)
		}
		tx.Exec(`INSERT INTO revision (layer, name, until, since, blob_id)
			SELECT layer, name, `+forever+`, CASE WHEN versioned THEN CAST($1 AS BIGINT) ELSE 0 END, blob_id
			FROM staged WHERE blob_id <> 0`, p.catalog.latest)
		return nil
	})
}

// locks returns the keys that keep other publications out of the way. One that takes up an existing blob must not
// overlap one that drops the same blob's last use, in whichever catalog of the store. Everything else that drops uses
// or versions runs alone.
func (p *publication) locks() []string {
	keys := []string{catalogLock(p.Catalog)}
	if len(p.handles) > 0 || p.volatile {
		keys = append(keys, "blobs in "+p.catalog.Store)
	}
	return keys
}

// stage puts the changes in the scratch table staged, and counts the new uses of their blobs.
func (p *publication) stage(tx *sqldb.Tx) error {
	tx.Scratch("staged", "(layer BIGINT, name TEXT, versioned BOOLEAN, blob_id BIGINT)")
	insert := tx.Batch("INSERT INTO staged @rows")
	blobs := map[int64]bool{}
	for i, c := range p.changes {
		var id int64
		if c.blob != nil {
			id = c.blob.id
			blobs[id] = true
		}
		insert.Add(c.layer.key, p.Changes[i].Partition, c.layer.Type == Versioned, id)
	}
	insert.Flush()
	tx.Analyze("staged")
	if tx.Exec(`UPDATE data_blob SET uses = uses + taken.n, written = TRUE
		FROM (SELECT blob_id, COUNT(*) AS n FROM staged GROUP BY blob_id) taken
		WHERE data_blob.id = taken.blob_id`) != int64(len(blobs)) {
		return tookTooLong()
	}
	return nil
}

// replaceVolatile deletes the volatile values that the staged changes replace.
func replaceVolatile(tx *sqldb.Tx) {
	planRelease(tx, "staged s CROSS JOIN revision r WHERE NOT s.versioned AND r.layer = s.layer AND r.name = s.name").apply(0)
	tx.Exec("DELETE FROM revision WHERE (layer, name) IN (SELECT layer, name FROM staged WHERE NOT versioned)")
}

// addVersion starts the next version, and ends the revisions that the staged changes replace.
func (p *publication) addVersion(tx *sqldb.Tx) {
	c := p.catalog
	c.latest++
	c.minimum = max(c.minimum, 1)
	tx.Exec("UPDATE catalog SET latest = $1, minimum = $2 WHERE id = $3", c.latest, c.minimum, c.ID)
	tx.Exec("INSERT INTO catalog_version (catalog, version, created_at) VALUES ($1, $2, $3)", c.ID, c.latest, tx.Now)
	for _, d := range p.Dependencies {
		tx.Exec(`INSERT INTO dependency (catalog, version, on_catalog, on_version) VALUES ($1, $2, $3, $4)
			ON CONFLICT DO NOTHING`, c.ID, c.latest, d.Catalog, d.Version)
	}
	tx.Exec(`UPDATE revision SET until = $1
		WHERE (layer, name) IN (SELECT layer, name FROM staged WHERE versioned) AND until = `+forever, c.latest)
}
