package catalog

import (
	"winnow/internal/operation"
	"winnow/internal/sqldb"
)

// invariants pairs each problem with the query that finds its subjects.
var invariants = []struct{ problem, query string }{
	{"catalog %s does not have exactly the versions from its minimum to its latest", `
		SELECT c.id FROM catalog c LEFT JOIN catalog_version v ON v.catalog = c.id GROUP BY c.id, c.minimum, c.latest
		HAVING COALESCE(MIN(v.version), 0) <> c.minimum OR COALESCE(MAX(v.version), 0) <> c.latest
			OR c.latest > 0 AND COUNT(v.version) <> c.latest - c.minimum + 1`},
	{"catalog %s is missing, but has layers or versions", `
		SELECT catalog FROM layer UNION SELECT catalog FROM catalog_version EXCEPT SELECT id FROM catalog`},
	{"layer number %s is missing, but has partitions", `SELECT layer FROM revision EXCEPT SELECT id FROM layer`},
	{"catalog %s has a dependency from or on a version that does not remain", `
		SELECT DISTINCT catalog FROM dependency d
		WHERE NOT EXISTS (SELECT 1 FROM catalog_version v WHERE v.catalog = d.catalog AND v.version = d.version)
			OR NOT EXISTS (SELECT 1 FROM catalog_version v WHERE v.catalog = d.on_catalog AND v.version = d.on_version)`},
	{"hold %s is on a catalog version that does not remain", `
		SELECT id FROM hold h WHERE catalog <> ''
			AND NOT EXISTS (SELECT 1 FROM catalog_version v WHERE v.catalog = h.catalog AND v.version = h.version)`},
	{"partition %s has a revision outside the remaining versions", revisionsWhere(`CASE l.type
		WHEN 'VOLATILE' THEN r.since <> 0 OR r.until <> ` + forever + `
		ELSE r.since < 1 OR r.since > c.latest OR r.until <= r.since OR r.until <= c.minimum
			OR r.until > c.latest AND r.until <> ` + forever + ` END`)},
	{"partition %s has two revisions in one version", revisionsWhere(`r.since < (
		SELECT MAX(e.until) FROM revision e WHERE e.layer = r.layer AND e.name = r.name AND e.until < r.until)`)},
	{"partition %s names a blob that its catalog's store does not have", revisionsWhere(`NOT EXISTS (
		SELECT 1 FROM data_blob b WHERE b.id = r.blob_id AND b.written AND b.store = c.store)`)},
	{"blob %s has a wrong count of uses", `
		SELECT id FROM (SELECT id, uses FROM data_blob UNION ALL SELECT blob_id, -1 FROM revision) balance
		GROUP BY id HAVING SUM(uses) <> 0`},
	{"blob %s is queued for erasure, but has not been deleted", `
		SELECT id FROM data_blob WHERE (store, object_key) IN (SELECT store, source FROM job)`},
}

// revisionsWhere names the partitions with a revision r, in layer l of catalog c, that meets a condition.
func revisionsWhere(condition string) string {
	return `SELECT DISTINCT c.id || '/' || l.name || '/' || r.name FROM catalog c CROSS JOIN layer l CROSS JOIN revision r
		WHERE l.catalog = c.id AND r.layer = l.id AND (` + condition + ")"
}

// Check looks for damage in the catalogs' tables, as the snapshot tx shows them, and in each store's blob folder.
// Writers may run beside it. To tell their work from damage it may open a second snapshot while tx is open, so the
// caller must not run so many checks at once that they hold every connection.
func (s *Service) Check(tx *sqldb.Tx, f *operation.Findings) {
	for _, invariant := range invariants {
		f.AddEach(tx, invariant.problem, invariant.query)
	}
	for _, name := range sqldb.Column[string](tx.Query("SELECT store FROM catalog UNION SELECT store FROM data_blob")) {
		if _, err := s.runner.Stores.Need(name); err != nil {
			f.Add("%v", err)
		}
	}
	tx.Scratch("listed_blob", "(object_key BLOB PRIMARY KEY, size BIGINT) WITHOUT ROWID")
	for _, name := range s.runner.Stores.Names() {
		s.checkStore(tx, name, f)
	}
}
