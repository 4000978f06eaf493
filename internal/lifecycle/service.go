// Package lifecycle looks after deleted things: attached data, the recycle bin, policies and expiry.
//
// Nothing here touches an object directly. A planner lists a folder and queues one job for each object that it saw,
// with its size and stamp, so that whatever is written there later is left alone.
package lifecycle

import (
	"sync/atomic"

	"winnow/internal/entity"
	"winnow/internal/objstore"
	"winnow/internal/operation"
	"winnow/internal/sqldb"
)

// The kinds of operation in the audit log.
const (
	KindRestoreEntity        = "restoreEntity"
	KindSetLifecyclePolicy   = "setLifecyclePolicy"
	KindClearLifecyclePolicy = "clearLifecyclePolicy"
	KindSweep                = "sweep"
	KindPurge                = "purge"
	// KindMoveHeldData follows a hold, or its release, on trashed data in a bucket.
	KindMoveHeldData = "moveHeldData"
)

// Service is the entry point to deletes, restores and expiry.
type Service struct {
	runner   *operation.Runner
	db       *sqldb.DB
	stores   objstore.Set
	entities *entity.Service
	idle     atomic.Pointer[idlePass]
}

// New returns the service.
func New(runner *operation.Runner, entities *entity.Service) *Service {
	runner.OnMissedTrash = discount
	return &Service{runner: runner, db: runner.DB, stores: runner.Stores, entities: entities}
}
