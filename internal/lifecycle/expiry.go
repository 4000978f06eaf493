package lifecycle

import (
	"winnow/internal/entity"
	"winnow/internal/objstore"
	"winnow/internal/sqldb"
)

// These expressions are on the row e of the table entity. Expiry and the recycle bin's listing share them.
const (
	// storeOf names the store whose policy the entity follows.
	storeOf = "COALESCE((SELECT store FROM attachment a WHERE a.entity = e.id), '" + objstore.DefaultName + "')"
	parked  = "e.parked_by <> 0"
	// rehidden is true of an entity whose edits nobody chose to delete: a rollback hid them.
	rehidden = "(e.rehidden AND e.edited)"
)

func held(urn string) string { return "EXISTS (SELECT 1 FROM hold WHERE hold.urn = " + urn + ")" }

// These conditions take the latest time of deletion that has expired as $1, and the store as $2.
var (
	expiredEntity = "e.id IN (SELECT id FROM entity WHERE deleted_at <> 0 AND deleted_at <= $1) AND " + expirable
	expirable     = storeOf + " = $2 AND NOT " + parked + " AND NOT " + rehidden + " AND NOT " + held("e.urn")
	expiredTrash  = "d.deleted_at <= $1 AND d.store = $2 AND NOT " + held("d.urn") + " AND NOT " + arriving
)

// lapsedTrash is true of the row d of trash if it is in the store $1, whose bucket has expired it.
var lapsedTrash = "d.store = $1 AND d.lapsed AND NOT " + held("d.urn")

// selectExpired adds to the selection what has expired at a moment under one store's terms.
func selectExpired(tx *sqldb.Tx, store string, t terms, at int64) {
	if days := t.policy.metadataDays(); days > 0 {
		entity.AddTargets(tx, expiredEntity, at-days*day, store)
	}
	if days := t.dataDays(); days > 0 {
		chooseTrash(tx, "SELECT d.id FROM trash d WHERE "+expiredTrash, at-days*day, store)
	}
}

// anyExpired reports whether a sweep would find something in a store, given that no entity had expired at the time since.
func anyExpired(tx *sqldb.Tx, store string, t terms, since int64) bool {
	metadata, data := t.policy.metadataDays()*day, t.dataDays()*day
	return metadata > 0 && tx.Exists("SELECT 1 FROM entity e WHERE e.deleted_at <> 0 AND e.deleted_at <= $1 AND e.deleted_at > $3 AND "+expirable,
		tx.Now-metadata, store, since-metadata) ||
		data > 0 && tx.Exists("SELECT 1 FROM trash d WHERE "+expiredTrash, tx.Now-data, store) ||
		tx.Exists("SELECT 1 FROM trash d WHERE "+lapsedTrash, store)
}
