package catalog

import (
	"iter"
	"path"

	"winnow/internal/fault"
	"winnow/internal/objstore"
	"winnow/internal/operation"
	"winnow/internal/sqldb"
)

// checkStore compares a store's blob folder with the database.
//
// The listing is later than the snapshot, so a difference is only a suspicion: the blob may have been written or erased
// in between. A third look, at the database as it is after the listing, settles it.
func (s *Service) checkStore(tx *sqldb.Tx, name string, f *operation.Findings) {
	err := listBlobs(tx, s.runner.Stores[name])
	if err == nil {
		f.AddEach(tx, "the blob %s has the wrong size", `SELECT b.object_key FROM data_blob b CROSS JOIN listed_blob o
			WHERE b.store = $1 AND b.written AND o.object_key = b.object_key AND o.size <> b.size`, name)
		err = s.checkMissing(tx, name, f)
	}
	if err == nil {
		err = s.checkStrays(tx, name, f)
	}
	if err != nil {
		f.Add("the blobs in store %s could not be checked: %s", name, fault.Public(err).Message)
	}
}

// listBlobs fills the scratch table listed_blob.
func listBlobs(tx *sqldb.Tx, store objstore.Store) error {
	tx.Exec("DELETE FROM listed_blob")
	insert := tx.Batch("INSERT INTO listed_blob @rows ON CONFLICT DO NOTHING")
	for object, err := range store.List(tx.Context(), objstore.BlobFolder) {
		if err != nil {
			return err
		}
		insert.Add([]byte(object.Key), object.Size)
	}
	insert.Flush()
	tx.Analyze("listed_blob")
	return nil
}

// checkMissing reports the blobs that were written before the listing, still exist after it, and were not in it.
func (s *Service) checkMissing(tx *sqldb.Tx, name string, f *operation.Findings) error {
	for keys := range suspects(tx.Query(`SELECT object_key FROM data_blob b WHERE store = $1 AND written
		AND NOT EXISTS (SELECT 1 FROM listed_blob o WHERE o.object_key = b.object_key)`, name)) {
		known, err := sqldb.View(tx.Context(), s.db, func(now *sqldb.Tx) (map[string]bool, error) {
			return recorded(now, name, keys), nil
		})
		if err != nil {
			return err
		}
		for _, key := range keys {
			if known[key] {
				f.Add("the blob %s is missing from store %s", key, name)
			}
		}
	}
	return nil
}

// checkStrays reports the objects that are still there at a time when neither a blob nor a job names them. Since an
// object's row comes before it and its job goes after it, no writer leaves one in that state.
func (s *Service) checkStrays(tx *sqldb.Tx, name string, f *operation.Findings) error {
	for keys := range suspects(tx.Query(`SELECT object_key FROM listed_blob
		EXCEPT SELECT object_key FROM data_blob WHERE store = $1 EXCEPT SELECT source FROM job WHERE store = $1`, name)) {
		known, err := sqldb.View(tx.Context(), s.db, func(now *sqldb.Tx) (map[string]bool, error) {
			known := recorded(now, name, keys)
			queued := now.Lookup("SELECT store, source FROM job WHERE source IN (@rows)", mark(known, name))
			for _, key := range keys {
				queued.Add([]byte(key))
			}
			queued.Flush()
			return known, nil
		})
		if err != nil {
			return err
		}
		present, err := s.runner.Stores[name].Taken(tx.Context(), keys)
		if err != nil {
			return err
		}
		for i, key := range keys {
			if present[i] && !known[key] {
				f.Add("the object %q in store %s belongs to no blob", key, name)
			}
		}
	}
	return nil
}

// suspects yields a column of keys in batches, so that wide damage takes no more memory than slight.
func suspects(rows iter.Seq[sqldb.Row]) iter.Seq[[]string] {
	const batch = 1000
	return func(yield func([]string) bool) {
		var keys []string
		for row := range rows {
			var key string
			row.Scan(&key)
			if keys = append(keys, key); len(keys) == batch {
				if !yield(keys) {
					return
				}
				keys = nil
			}
		}
		if len(keys) > 0 {
			yield(keys)
		}
	}
}

// recorded returns a set that holds those of the keys that are blobs in a store.
func recorded(tx *sqldb.Tx, store string, keys []string) map[string]bool {
	known := map[string]bool{}
	lookup := tx.Lookup("SELECT store, object_key FROM data_blob WHERE id IN (@rows)", mark(known, store))
	for _, key := range keys {
		lookup.Add(idOf(path.Base(key)))
	}
	lookup.Flush()
	return known
}

// mark reads rows of a store and a key, and adds the keys of one store to a set.
func mark(keys map[string]bool, store string) func(sqldb.Row) {
	return func(row sqldb.Row) {
		var in, key string
		if row.Scan(&in, &key); in == store {
			keys[key] = true
		}
	}
}
