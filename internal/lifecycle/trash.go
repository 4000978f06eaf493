package lifecycle

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"winnow/internal/entity"
	"winnow/internal/fault"
	"winnow/internal/objstore"
	"winnow/internal/operation"
	"winnow/internal/sqldb"
)

// trash is one deletion of one entity's data.
type trash struct {
	id, entity               int64
	urn, store, prefix, path string
	size                     operation.DataSize
	deletedAt, writtenAt     int64
	movedBy                  int64
	lapsed                   bool
}

const trashColumns = "d.id, d.entity, d.urn, d.store, d.prefix, d.path, d.objects, d.bytes, d.deleted_at, d.written_at, d.moved_by, d.lapsed"

func (d *trash) fields() []any {
	return []any{
		&d.id, &d.entity, &d.urn, &d.store, &d.prefix, &d.path, &d.size.Objects, &d.size.Bytes,
		&d.deletedAt, &d.writtenAt, &d.movedBy, &d.lapsed,
	}
}

// trashPathOf returns the folder of the deletion that a key in the trash, or the held folder, belongs to.
func trashPathOf(key string) string {
	top, rest, _ := strings.Cut(key, "/")
	name, _, _ := strings.Cut(rest, "/")
	return top + "/" + name + "/"
}

// isRecorded reports whether the bin knows a deletion's folder.
func isRecorded(tx *sqldb.Tx, store, path string) bool {
	return tx.Exists("SELECT 1 FROM trash WHERE store = $1 AND path = $2", store, path)
}

// busyFolders returns the deletions' folders that queued jobs lead into or out of. No index has them, so it is one scan.
func busyFolders(tx *sqldb.Tx, store string) map[string]bool {
	busy := map[string]bool{}
	for row := range tx.Query("SELECT source, destination FROM job WHERE store = $1 AND folder <> ''", store) {
		var keys [2]string
		row.Scan(&keys[0], &keys[1])
		for _, key := range keys {
			if objstore.InBin(key) {
				busy[trashPathOf(key)] = true
			}
		}
	}
	return busy
}

// discount takes an object that never reached the trash out of its deletion's size.
func discount(tx *sqldb.Tx, store string, move objstore.Move) {
	tx.Exec("UPDATE trash SET objects = objects - 1, bytes = bytes - $1 WHERE store = $2 AND path = $3", move.Size, store, trashPathOf(move.To))
}

// sameDeletion joins the row d of trash to the row e of the entity that went into the bin with it and is still there.
var sameDeletion = "d.entity = e.id AND d.operation = e.deleted_by AND " + entity.StatusDeleted.OfFound()

// arriving is true of the row d of trash while its objects are still being moved in.
const arriving = "EXISTS (SELECT 1 FROM job WHERE job.folder <> '' AND job.store = d.store AND job.folder = d.prefix AND job.operation = d.moved_by)"

// newSelection creates the scratch tables of a restore or a purge: entity.Targets, and chosen for rows of trash.
func newSelection(tx *sqldb.Tx) {
	entity.NewTargets(tx)
	tx.Scratch("chosen", "(id INTEGER PRIMARY KEY)")
}

// chooseTrash adds the ids that a query gives.
func chooseTrash(tx *sqldb.Tx, query string, args ...any) {
	tx.Exec("INSERT INTO chosen "+query, args...)
	tx.Analyze("chosen")
}

// takeChosen yields the chosen trash, and adds the step that takes it out of the bin.
func takeChosen(p *operation.Plan) iter.Seq[*trash] {
	p.OnApply(func() { p.Exec("DELETE FROM trash WHERE id IN (SELECT id FROM chosen)") })
	return chosenTrash(p.Tx)
}

func chosenTrash(tx *sqldb.Tx) iter.Seq[*trash] {
	return inChunks(tx, "SELECT "+trashColumns+" FROM chosen c CROSS JOIN trash d WHERE c.id > $1 AND d.id = c.id ORDER BY c.id", (*trash).fields)
}

// itemID names the two parts of a recycle bin item; either may be zero. The id goes on naming what is left when one
// part has expired, and its time keeps it from naming a later deletion of the same entity.
type itemID struct {
	entity, deletedAt, trash int64
}

const itemFormat = "%d-%d-%d"

func (id itemID) String() string { return fmt.Sprintf(itemFormat, id.entity, id.deletedAt, id.trash) }

func parseItemID(text string) (id itemID) {
	if _, err := fmt.Sscanf(text, itemFormat, &id.entity, &id.deletedAt, &id.trash); err != nil || id.String() != text {
		return itemID{}
	}
	return id
}

// selectItems selects what recycle bin items name, and returns the ids that name nothing.
func selectItems(tx *sqldb.Tx, items []string) (missing []string, err error) {
	if len(items) == 0 {
		return nil, fault.Invalid("items is empty; the recycleBin query gives their ids")
	}
	if i := slices.IndexFunc(items, func(text string) bool { return strings.TrimSpace(text) == "" }); i >= 0 {
		return nil, fault.Invalid("items[%d] is blank; the recycleBin query gives the ids", i)
	}
	tx.Scratch("item", "(position BIGINT, entity BIGINT, deleted_at BIGINT, trash BIGINT)")
	rows, seen := tx.Batch("INSERT INTO item @rows"), map[string]bool{}
	for i, text := range items {
		if id := parseItemID(text); !seen[text] {
			seen[text] = true
			rows.Add(int64(i), id.entity, id.deletedAt, id.trash)
		}
	}
	rows.Flush()
	tx.Analyze("item")
	const sameEntity = "e.id = i.entity AND e.deleted_at = i.deleted_at AND i.deleted_at <> 0"
	entity.AddTargets(tx, "e.id IN (SELECT e.id FROM item i CROSS JOIN entity e WHERE "+sameEntity+")")
	chooseTrash(tx, "SELECT DISTINCT d.id FROM item i CROSS JOIN trash d WHERE d.id = i.trash")
	for _, position := range sqldb.Column[int](tx.Query(`SELECT position FROM item i
		WHERE NOT EXISTS (SELECT 1 FROM entity e WHERE ` + sameEntity + `) AND NOT EXISTS (SELECT 1 FROM trash d WHERE d.id = i.trash)
		ORDER BY position`)) {
		missing = append(missing, items[position])
	}
	return missing, nil
}
