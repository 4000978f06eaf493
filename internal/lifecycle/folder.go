package lifecycle

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"iter"
	"runtime"
	"strings"
	"unicode"

	"winnow/internal/fault"
	"winnow/internal/objstore"
	"winnow/internal/operation"
	"winnow/internal/sqldb"
)

const maxPrefix = 900 // S3 allows keys of 1,024 bytes, and a prefix should leave room for names.

// parsePrefix returns a prefix with its final slash, so that it covers a whole folder and nothing beside it.
func parsePrefix(text string) (string, error) {
	if err := fault.CheckText("prefix", text, maxPrefix); err != nil {
		return "", err
	}
	if strings.ContainsFunc(text, func(r rune) bool { return r == '\\' || unicode.IsControl(r) }) {
		return "", fault.Invalid("the prefix %q holds a backslash or a control character; separate folders with /", text)
	}
	prefix := strings.TrimSuffix(text, "/")
	for part := range strings.SplitSeq(prefix, "/") {
		if part == "" || part == "." || part == ".." {
			return "", fault.Invalid(`the prefix %q must name a folder inside the store, such as sales/orders: `+
				`no leading slash, and no empty, "." or ".." part`, text)
		}
	}
	prefix += "/"
	for _, reserved := range []string{objstore.TrashFolder, objstore.HeldFolder, objstore.BlobFolder} {
		// Some file systems ignore letter case, and take a long s for an s.
		if top, _, _ := strings.Cut(prefix, "/"); strings.EqualFold(top+"/", reserved) {
			return "", fault.Invalid("the prefix %q is in %s, which Winnow keeps for itself", text, reserved)
		}
	}
	return prefix, nil
}

// overlapping returns a query for the rows of a table that are in a store, and whose column names the folder prefix,
// one inside it or one around it.
func overlapping(selection, column, store, prefix string) (string, sqldb.Args) {
	var args sqldb.Args
	selection += " AND store = " + args.Add(store) + " AND " + column
	var around []string
	for i := range len(prefix) {
		if prefix[i] == '/' {
			around = append(around, args.Add(prefix[:i+1]))
		}
	}
	return selection + " IN (" + strings.Join(around, ", ") + ") UNION ALL " +
		selection + " > " + args.Add(prefix) + " AND " + column + " < " + args.Add(folderEnd(prefix)), args
}

// folderEnd returns the first string that comes after all the keys in a folder: "0" follows the slash.
func folderEnd(folder string) string { return strings.TrimSuffix(folder, "/") + "0" }

// isEmpty reads no more of a folder than its first object.
func isEmpty(ctx context.Context, store objstore.Store, folder string) (bool, error) {
	for _, err := range store.List(ctx, folder) {
		return false, err
	}
	return true, nil
}

// checkIdle refuses a call on a folder that earlier calls are still working in.
func checkIdle(tx *sqldb.Tx, store, prefix string) error {
	query, args := overlapping("SELECT operation FROM job WHERE folder <> ''", "folder", store, prefix)
	if id := tx.Int(query+" LIMIT 1", args...); id != 0 {
		return fault.New(fault.Conflict, "operation %d is still moving or erasing objects in %s of store %s; try again when it is DONE",
			id, prefix, store)
	}
	return nil
}

// ignoresCase is set where the usual file systems take Sales/ and sales/ for one folder.
var ignoresCase = runtime.GOOS == "darwin" || runtime.GOOS == "windows"

// otherOwner returns the URN and prefix of an entity, other than the given one, whose data overlaps a prefix.
func otherOwner(tx *sqldb.Tx, entity int64, store, prefix string) (urn, theirs string) {
	column := "prefix"
	if ignoresCase {
		// The database folds both sides, so that they are folded alike.
		column = "LOWER(prefix)"
		sqldb.First(tx.Query("SELECT LOWER(CAST($1 AS TEXT))", prefix), &prefix)
	}
	query, args := overlapping(fmt.Sprint("SELECT entity, prefix FROM attachment WHERE entity <> ", entity), column, store, prefix)
	sqldb.First(tx.Query("SELECT e.urn, a.prefix FROM ("+query+" LIMIT 1) a CROSS JOIN entity e WHERE e.id = a.entity", args...), &urn, &theirs)
	return urn, theirs
}

// survey lists a folder: it passes each object to visit, adds them all to the digest, and returns their size.
func (s *Service) survey(p *operation.Plan, store, folder string, visit func(objstore.Object)) (size operation.DataSize) {
	objects, err := s.stores.Need(store)
	if p.Fail(err); p.Err() != nil {
		return size
	}
	p.Cover(store, folder)
	return cover(p, objects.List(p.Context(), folder), visit)
}

// listingError marks the failure of a listing, as opposed to one of the database.
type listingError struct{ error }

func (e listingError) Unwrap() error { return e.error }

// cover is survey for any listing.
func cover(p *operation.Plan, objects listing, visit func(objstore.Object)) (size operation.DataSize) {
	var digest [sha256.Size]byte // The order of a listing is not fixed, and XOR does not depend on it.
	for object, err := range objects {
		if err != nil {
			p.Fail(listingError{err})
		}
		if p.Err() != nil {
			return size
		}
		sum := sha256.Sum256(fmt.Append(nil, object.Key, "\x00", object.Size, "\x00", object.Stamp))
		subtle.XORBytes(digest[:], digest[:], sum[:])
		size.Add(operation.DataSize{Objects: 1, Bytes: object.Size})
		visit(object)
	}
	p.Cover(string(digest[:]))
	return size
}

// moved describes the move of an object from one folder to the same place in another.
func moved(object objstore.Object, from, to string) objstore.Move {
	return objstore.Move{Object: object, To: to + strings.TrimPrefix(object.Key, from)}
}

// inChunks yields the rows of a query a few at a time, so that the loop's body may run statements. The query takes the
// last id seen as $1 and then args, and is ordered by that id, which is the first of the fields.
func inChunks[T any](tx *sqldb.Tx, query string, fields func(*T) []any, args ...any) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for after := int64(0); ; {
			chunk := sqldb.Collect(tx.Query(query+" LIMIT 500", append([]any{after}, args...)...), fields)
			if len(chunk) == 0 {
				return
			}
			for _, row := range chunk {
				if tx.Err() != nil || !yield(row) {
					return
				}
			}
			after = *fields(chunk[len(chunk)-1])[0].(*int64)
		}
	}
}
