package entity

import (
	"winnow/internal/operation"
	"winnow/internal/sqldb"
)

// This file holds what can be done to all the Targets at once.

const inTargets = " IN (SELECT id FROM " + Targets + ")"

// Content counts what entities hold.
type Content struct {
	// Aspects leaves out status.
	Aspects          int64
	TimeseriesValues int64
}

// phrase counts some entities and this content, for a summary.
func (c Content) phrase(entities int64) string {
	return operation.Tally(operation.Count{Name: "entity", Count: entities}, operation.Count{Name: "aspect", Count: c.Aspects},
		operation.Count{Name: "time-series value", Count: c.TimeseriesValues})
}

// CoverTargets adds the targets, their state and their values to the plan's digest, and counts their content.
func CoverTargets(p *operation.Plan) Content {
	var content Content
	for row := range p.Query(`SELECT t.urn, e.deleted_at <> 0, e.edited, h.digest, h.aspects
		FROM ` + Targets + " t CROSS JOIN entity e CROSS JOIN head h WHERE e.id = t.id AND h.entity = t.id ORDER BY t.id") {
		var text string
		var deleted, edited bool
		var digest, aspects int64
		row.Scan(&text, &deleted, &edited, &digest, &aspects)
		p.Cover(text, deleted, edited, digest)
		content.Aspects += aspects
	}
	content.TimeseriesValues = coverSamples(p, "TRUE")
	return content
}

// PlanErase erases the targets, with all their writes. Their attached data stays where it is.
func PlanErase(p *operation.Plan) {
	if !p.Exists("SELECT 1 FROM " + Targets) {
		return
	}
	p.Destroys(true)
	p.OnApply(func() {
		eraseSamples(p.Tx, "TRUE") // Counting them looks at the logs.
		eraseLogs(p.Tx)
		p.Exec("DELETE FROM link WHERE source" + inTargets)
		p.Exec("DELETE FROM entity WHERE id" + inTargets)
		p.Exec("DELETE FROM attachment WHERE entity" + inTargets)
	})
	p.EraseRemnants(Targets)
}

// eraseLogs deletes the targets' logs, and takes them out of the tally. SQLite deletes a statement's rows in the order in
// which they were written, so it would pass over the whole index once for each run. A few entities' part stays in its cache.
func eraseLogs(tx *sqldb.Tx) {
	const some = "(SELECT id FROM " + Targets + " WHERE id > $1 AND id <= $2)"
	erased, size := tally{}, 500
	for after, last := range tx.Ranges(Targets, &size) {
		erased.addLogs(tx, some, after, last)
		tx.Exec("DELETE FROM log WHERE entity IN "+some, after, last)
	}
	erased.save(tx, -1)
}

// contentTables are read only by way of an entity's row, so their rows may outlast it for a while.
var contentTables = []string{"head", "bundle"}

func eraseContent(tx *sqldb.Tx, ids string, args ...any) {
	for _, table := range contentTables {
		tx.Exec("DELETE FROM "+table+" WHERE entity IN ("+ids+")", args...)
	}
}

// planHide soft-deletes the targets, which are live.
func planHide(p *operation.Plan) {
	p.OnApply(func() {
		markTargets(p.Tx, p.Operation, verdictRemoved, "TRUE")
		p.Exec("UPDATE entity SET deleted_at = $1, deleted_by = $2 WHERE id"+inTargets, p.Now, p.Operation)
	})
}

// PlanRestore makes the soft-deleted targets live.
func PlanRestore(p *operation.Plan) {
	p.OnApply(func() {
		markTargets(p.Tx, p.Operation, verdictLive, "EXISTS (SELECT 1 FROM entity e WHERE e.id = t.id AND "+StatusDeleted.OfFound()+")")
		p.Exec("UPDATE entity SET deleted_at = 0, deleted_by = 0, hider = 0, parked_by = 0, rehidden = FALSE WHERE id" + inTargets)
	})
}

// markTargets appends a mark to the log of each target t that meets a condition.
func markTargets(tx *sqldb.Tx, operation int64, v verdict, condition string) {
	tx.Exec(`INSERT INTO log (entity, seq, run, at, operation, weight, writes)
		SELECT t.id, (SELECT COALESCE(MAX(seq), 0) + 1 FROM log WHERE log.entity = t.id), 0, $1, $2, $3, $4
		FROM `+Targets+" t WHERE "+condition, tx.Now, operation, int64(weightStatus), encodeWrites([]write{mark(v)}))
}
