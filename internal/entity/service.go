// Package entity keeps metadata: it ingests, reads, deletes, restores and rolls back.
//
// The truth about an entity is its log, the writes that have not been rolled back. Its head (the current values), its
// row (deleted or not, and what filters match) and its links are derived from the log and stored. Ingestion extends
// them by one step; a rollback or the removal of a reference changes the log and works them out again; Check compares.
//
// An operation first puts the entities it concerns in the scratch table Targets. What needs only sets (choosing,
// counting, hiding, erasing) is then done by statements over that table. Only entities that outlive a change to their log
// pass through Go, a few hundred at a time.
package entity

import (
	"winnow/internal/fault"
	"winnow/internal/operation"
	"winnow/internal/sqldb"
	"winnow/internal/urn"
)

// The kinds of operation in the audit log.
const (
	KindDeleteEntity     = "deleteEntity"
	KindDeleteReferences = "deleteReferences"
	KindRollbackRun      = "rollbackRun"
)

// Service is the entry point to entities and runs.
type Service struct {
	runner *operation.Runner
	db     *sqldb.DB
}

// New returns the service.
func New(runner *operation.Runner) *Service {
	runner.OnRemnants = eraseContent
	return &Service{runner: runner, db: runner.DB}
}

// Find returns the id of a live or soft-deleted entity, and NOT_FOUND if there is none.
func Find(tx *sqldb.Tx, text string) (int64, error) {
	if _, err := urn.Parse(text); err != nil {
		return 0, err
	}
	id := tx.Int("SELECT id FROM entity WHERE urn = $1", text)
	if id == 0 {
		return 0, notFound(text)
	}
	return id, nil
}

func notFound(text string) error {
	return fault.New(fault.NotFound, "there is no entity %s; URNs are compared letter for letter", fault.Clip(text))
}
