package catalog

import (
	"winnow/internal/operation"
	"winnow/internal/sqldb"
)

// release is the effect on blobs of deleting some revisions. It lives in the scratch table released, which has a row
// for each blob that they name: how many uses it loses, and whether those are its last.
type release struct {
	tx *sqldb.Tx
	// erased measures the blobs that lose their last use.
	erased operation.DataSize
	// spared counts the others.
	spared int64
}

// planRelease works out a release without making it. revisions is a FROM clause in which r is a revision that goes.
func planRelease(tx *sqldb.Tx, revisions string, args ...any) release {
	tx.Scratch("released", "(id INTEGER PRIMARY KEY, lost BIGINT, erased BOOLEAN, size BIGINT)")
	blobs := tx.Exec(`INSERT INTO released SELECT b.id, gone.lost, b.uses = gone.lost, b.size
		FROM (SELECT r.blob_id, COUNT(*) AS lost FROM `+revisions+` GROUP BY r.blob_id) gone
		CROSS JOIN data_blob b WHERE b.id = gone.blob_id`, args...)
	tx.Analyze("released")
	r := release{tx: tx}
	sqldb.First(tx.Query("SELECT COUNT(*), COALESCE(SUM(size), 0) FROM released WHERE erased"), &r.erased.Objects, &r.erased.Bytes)
	r.spared = blobs - r.erased.Objects
	return r
}

// apply lowers the counts of the blobs that stay, and queues the others for erasure.
func (r release) apply(operationID int64) {
	if r.spared > 0 {
		r.tx.Exec(`UPDATE data_blob SET uses = uses - (SELECT lost FROM released WHERE released.id = data_blob.id)
			WHERE id IN (SELECT id FROM released WHERE NOT erased)`)
	}
	eraseBlobs(r.tx, operationID, "id IN (SELECT id FROM released WHERE erased)")
}
