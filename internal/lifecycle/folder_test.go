package lifecycle

import (
	"testing"

	"winnow/internal/sqldb"
	"winnow/internal/testkit/testdb"
)

func TestLetterCaseSeparatesFoldersOnlyWhereTheSystemDoes(t *testing.T) {
	defer func(was bool) { ignoresCase = was }(ignoresCase)
	err := testdb.Open(t, new(testdb.Clock)).Write(t.Context(), sqldb.Exclusive, func(tx *sqldb.Tx) error {
		tx.Exec("INSERT INTO entity VALUES (1, 'urn:li:tag:owner', '', '', '', '', 0, 0, 0, 0, 0, FALSE, FALSE)")
		tx.Exec("INSERT INTO attachment (entity, store, prefix, emptied_by) VALUES (1, 'default', 'Sales/Orders/', 0)")
		for _, ignoresCase = range []bool{false, true} {
			for prefix, want := range map[string]bool{
				"Sales/": true, "SALES/": ignoresCase, "sales/orders/": ignoresCase, "sales/orders/eu/": ignoresCase, "sales/orders_v2/": false,
			} {
				if owner, _ := otherOwner(tx, 2, "default", prefix); (owner != "") != want {
					t.Errorf("ignoring case %v: the owner of %s is %q", ignoresCase, prefix, owner)
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
