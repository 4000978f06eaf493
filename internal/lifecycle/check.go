package lifecycle

import (
	"maps"
	"slices"

	"winnow/internal/objstore"
	"winnow/internal/operation"
	"winnow/internal/sqldb"
)

// Check compares the recycle bin with the stores' trash folders, and looks for overlapping attachments.
func (s *Service) Check(tx *sqldb.Tx, f *operation.Findings) {
	f.AddEach(tx, "the attached prefix %s contains another", `SELECT DISTINCT a.prefix FROM attachment a CROSS JOIN attachment o
		WHERE o.store = a.store AND o.prefix > a.prefix AND o.prefix < SUBSTR(a.prefix, 1, LENGTH(a.prefix) - 1) || '0'`)
	f.AddEach(tx, "the hold on %s protects nothing: the entity has gone",
		`SELECT urn FROM hold WHERE urn <> '' AND NOT EXISTS (SELECT 1 FROM entity e WHERE e.urn = hold.urn)
		AND urn NOT IN (SELECT urn FROM data_hold)`)
	for _, store := range sqldb.Column[string](tx.Query("SELECT store FROM attachment UNION SELECT store FROM trash")) {
		if s.stores[store] == nil {
			f.Add("the store %s holds attached or trashed data, but is not configured", store)
		}
	}
	for store := range s.buckets() {
		f.AddEach(tx, "the bucket rule of store "+store+" does not follow its policy yet: %s",
			"SELECT error FROM bucket WHERE store = $1 AND owed_by <> 0 AND error <> ''", store)
	}
	all := loadTerms(tx)
	for _, store := range s.stores.Names() {
		s.checkTrash(tx, f, store, all[store].rules)
	}
}

// checkTrash reports the trash folders that do not hold what the bin says. A listing is not part of the snapshot, so
// a folder that seems wrong is passed over if work on it was under way then, or has been recorded since.
func (s *Service) checkTrash(tx *sqldb.Tx, f *operation.Findings, store string, rules rules) {
	found := map[string]operation.DataSize{}
	for _, folder := range []string{objstore.TrashFolder, objstore.HeldFolder} {
		for object, err := range s.stores[store].List(tx.Context(), folder) {
			if err != nil {
				f.Add("the trash of the store %s cannot be listed: %v", store, err)
				return
			}
			path := trashPathOf(object.Key)
			size := found[path]
			size.Add(operation.DataSize{Objects: 1, Bytes: object.Size})
			found[path] = size
		}
	}
	suspects := map[string]string{}
	for row := range tx.Query("SELECT "+trashColumns+" FROM trash d WHERE d.store = $1", store) {
		var d trash
		row.Scan(d.fields()...)
		// A bucket expires objects one by one, at its leisure.
		expiring := found[d.path].Objects < d.size.Objects && rules.mayHaveExpired(&d, tx.Now)
		if found[d.path] != d.size && !expiring {
			suspects[d.path] = "holds " + found[d.path].String() + ", but " + d.size.String() + " of " + d.urn + " were put there"
		}
		delete(found, d.path)
	}
	for path, size := range found {
		suspects[path] = "holds " + size.String() + " that the recycle bin does not know"
	}
	if len(suspects) == 0 {
		return
	}
	paths := slices.Sorted(maps.Keys(suspects))
	then := folderStates(tx, store, paths)
	tx.Fail(s.db.Read(tx.Context(), func(later *sqldb.Tx) error {
		for i, now := range folderStates(later, store, paths) {
			if !now.busy && now == then[i] {
				f.Add("%s in store %s %s", paths[i], store, suspects[paths[i]])
			}
		}
		return nil
	}))
}

type folderState struct {
	recorded, busy bool
}

func folderStates(tx *sqldb.Tx, store string, paths []string) []folderState {
	states, busy := make([]folderState, len(paths)), busyFolders(tx, store)
	for i, path := range paths {
		states[i] = folderState{recorded: isRecorded(tx, store, path), busy: busy[path]}
	}
	return states
}
