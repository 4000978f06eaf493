package sqldb

import (
	"iter"
	"strconv"
)

// Ranges cuts the positive ids of a table, or of a named subquery, into ranges: those above the first number, up to and
// including the second. Each has *size ids, which the loop's body may change, except that the last may have fewer.
func (tx *Tx) Ranges(table string, size *int) iter.Seq2[int64, int64] {
	return func(yield func(after, last int64) bool) {
		for after := int64(0); ; {
			wanted := *size
			last, found := tx.firstIDs(wanted, "SELECT id FROM "+table+" WHERE id > $1 ORDER BY id", after)
			if found == 0 || !yield(after, last) || found < wanted {
				return
			}
			after = last
		}
	}
}

// NthOrLast returns the nth id that a query gives in rising order, or its last one if there are fewer, or zero.
// The query has the one column id, and ends with its ORDER BY.
func (tx *Tx) NthOrLast(n int, query string, args ...any) int64 {
	last, _ := tx.firstIDs(n, query, args...)
	return last
}

func (tx *Tx) firstIDs(n int, query string, args ...any) (last int64, found int) {
	limit := " LIMIT $" + strconv.Itoa(len(args)+1)
	First(tx.Query("SELECT COALESCE(MAX(id), 0), COUNT(*) FROM ("+query+limit+") first_ids", append(args, n)...), &last, &found)
	return last, found
}
