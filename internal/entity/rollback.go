package entity

import (
	"context"
	"fmt"

	"winnow/internal/aspect"
	"winnow/internal/fault"
	"winnow/internal/operation"
	"winnow/internal/page"
)

// RollbackInput is the input of rollbackRun.
type RollbackInput struct {
	RunID string `json:"runId"`
	Nuke  bool   `json:"nuke"`
}

// RollbackReport is the impact of rollbackRun.
type RollbackReport struct {
	operation.Impact
	AspectsDeleted   int64 `json:"aspectsDeleted"`
	AspectsReverted  int64 `json:"aspectsReverted"`
	TimeseriesValues int64 `json:"timeseriesValues"`
	// UnsafeAspects counts what others added to the unsafe entities.
	UnsafeAspects int64 `json:"unsafeAspects"`
}

// DeletedEntities lists the entities that cease to exist.
func (r *RollbackReport) DeletedEntities(ctx context.Context, request page.Request) (*page.Page[string], error) {
	return r.URNs(ctx, operation.ListEntities, request)
}

// UnsafeEntities lists the entities that the run created and others added to.
func (r *RollbackReport) UnsafeEntities(ctx context.Context, request page.Request) (*page.Page[string], error) {
	return r.URNs(ctx, operation.ListUnsafe, request)
}

// RestoredEntities lists the entities that are live again.
func (r *RollbackReport) RestoredEntities(ctx context.Context, request page.Request) (*page.Page[string], error) {
	return r.URNs(ctx, operation.ListRestored, request)
}

// HiddenEntities lists the entities that are soft-deleted again.
func (r *RollbackReport) HiddenEntities(ctx context.Context, request page.Request) (*page.Page[string], error) {
	return r.URNs(ctx, operation.ListHidden, request)
}

// Rollback removes every write of a run.
func (s *Service) Rollback(ctx context.Context, in RollbackInput, options operation.Options) (*RollbackReport, error) {
	name, err := aspect.RunID(in.RunID)
	if err != nil {
		return nil, fault.At(err, "runId")
	}
	call := operation.Call{Kind: KindRollbackRun, Input: in, Options: options}
	return operation.Run(ctx, s.runner, call, func(p *operation.Plan, report *RollbackReport) error {
		run := p.Int("SELECT id FROM run WHERE name = $1", name)
		if run == 0 {
			return fault.New(fault.NotFound, "there is no run %q; the runs query lists them", in.RunID)
		}
		(&rollback{Plan: p, report: report, run: run, nuke: in.Nuke}).plan(in.RunID)
		return nil
	})
}

// The fates of the entities that a rollback touches.
const (
	fateStays  = iota // It has another creator, or gets one.
	fateGoes          // The run created it, or it is parked, and nothing but status is left.
	fateUnsafe        // The run created it and others added to it, or with nuke the run has it parked.
)

type rollback struct {
	*operation.Plan
	report *RollbackReport
	run    int64
	nuke   bool
}

func (b *rollback) plan(name string) {
	b.sort()
	blockHeld(b.Plan, "touched")
	b.Destroys(b.Exists("SELECT 1 FROM touched"))
	unsafe := b.ListURNs(operation.ListUnsafe, "SELECT e.urn FROM touched t CROSS JOIN entity e WHERE t.fate = $1 AND e.id = t.id", fateUnsafe)
	b.CoverList(operation.ListUnsafe)
	b.report.UnsafeAspects = b.countAdditions()

	NewTargets(b.Tx)
	AddTargets(b.Tx, "e.id IN (SELECT id FROM touched WHERE fate = $1 OR fate = $2 AND $3)", fateGoes, fateUnsafe, b.nuke)
	deleted, content := ListTargets(b.Plan), CoverTargets(b.Plan)
	// This step comes first, so that erasing need not count the run's own writes.
	b.OnApply(func() {
		b.Exec("UPDATE run SET rolled_back = TRUE WHERE id = $1", b.run)
		b.Exec("DELETE FROM tally WHERE run = $1", b.run)
	})
	PlanErase(b.Plan)
	b.report.AspectsDeleted = content.Aspects

	b.Exec("DELETE FROM touched WHERE id" + inTargets)
	b.report.TimeseriesValues = content.TimeseriesValues + planSampleRollback(b.Plan, b.run)
	// This step comes before those that revise adds: a parking mark may take the place of one of the run's commits.
	b.OnApply(func() { b.Exec("DELETE FROM log WHERE run = $1 AND run <> 0", b.run) })
	restored, hidden := b.reviseAll()

	b.Say("Rolls back %s, which deletes %s.", name, Content{b.report.AspectsDeleted, b.report.TimeseriesValues}.phrase(deleted))
	b.SayCount("Reverts %s.", b.report.AspectsReverted, "aspect")
	if b.nuke {
		b.SayCount("That includes %s with the additions of others.", unsafe, "unsafe entity")
	} else {
		b.SayCount("Soft-deletes %s, keeping the additions of others.", unsafe, "unsafe entity")
	}
	b.SayCount("Restores %s.", restored, "entity")
	b.SayCount("Hides %s again.", hidden, "revived entity")
}

// A rollback reads firstReach commits on each side of the run's, and then reachGrowth times as many with each pass.
const firstReach, reachGrowth = 2, 8

// sort fills the scratch table touched with the entities concerned, their fates, and where the run is in their logs.
func (b *rollback) sort() {
	b.Scratch("touched", "(id INTEGER PRIMARY KEY, fate BIGINT NOT NULL, oldest BIGINT NOT NULL, newest BIGINT NOT NULL, reach BIGINT NOT NULL)")
	b.touch("SELECT entity AS id, MIN(seq) AS oldest, MAX(seq) AS newest FROM log WHERE run = $1 AND run <> 0 GROUP BY entity")
	const end = "(SELECT COALESCE(MAX(seq), 0) FROM log WHERE log.entity = o.id)"
	others := "SELECT DISTINCT entity AS id FROM sample WHERE run = $1 AND run <> 0"
	if b.nuke {
		others += " UNION SELECT id FROM entity WHERE parked_by = $1 AND parked_by <> 0"
	}
	b.touch("SELECT id, " + end + " AS oldest, " + end + " AS newest FROM (" + others + ") o")
	b.Analyze("touched")
}

// touch adds the entities that a query gives, unless they are there.
func (b *rollback) touch(concerned string) {
	const othersWrote = "EXISTS (SELECT 1 FROM log WHERE log.entity = e.id AND log.run <> $1 AND log.weight >= %d)"
	b.Exec(fmt.Sprintf(`INSERT INTO touched SELECT e.id, CASE
			WHEN e.creator <> $1 AND e.parked_by = 0 THEN %[1]d
			WHEN NOT %[4]s
				AND NOT EXISTS (SELECT 1 FROM sample WHERE sample.entity = e.id AND sample.run <> $1)
				AND NOT EXISTS (SELECT 1 FROM attachment WHERE attachment.entity = e.id) THEN %[2]d
			WHEN e.creator = $1 AND NOT %[5]s OR e.parked_by = $1 AND $2 THEN %[3]d
			ELSE %[1]d END, c.oldest, c.newest, %[7]d
		FROM (%[6]s) c CROSS JOIN entity e WHERE e.id = c.id ON CONFLICT (id) DO NOTHING`,
		fateStays, fateGoes, fateUnsafe, fmt.Sprintf(othersWrote, weightAddition), fmt.Sprintf(othersWrote, weightDefinition), concerned, firstReach),
		b.run, b.nuke)
}

// countAdditions counts the current aspects of the unsafe entities, status aside, that others wrote last.
func (b *rollback) countAdditions() (n int64) {
	for row := range b.Query("SELECT h.slots FROM touched t CROSS JOIN head h WHERE t.fate = $1 AND h.entity = t.id", fateUnsafe) {
		var data string
		row.Scan(&data)
		h, err := decodeHead(data)
		b.Fail(err)
		for _, s := range h.slots {
			if s.run != b.run && s.aspect != aspect.Status {
				n++
			}
		}
	}
	return n
}

// reviseAll takes the run out of the entities that remain, and lists those that come back or are hidden again.
// An entity of whose log too little was read is put off to the next pass, which reads more.
func (b *rollback) reviseAll() (restored, hidden int64) {
	b.Scratch("flipped", "(urn TEXT NOT NULL, deleted BOOLEAN NOT NULL)")
	changes, flipped := newChanges(b.Stage), b.Batch("INSERT INTO flipped @rows")
	putOff := b.Batch(fmt.Sprintf("UPDATE touched SET reach = %d * reach WHERE id IN (@rows)", reachGrowth))
	for reach, more := firstReach, true; more; reach *= reachGrowth {
		more = false
		pass := fmt.Sprint("SELECT id, oldest - reach AS low, newest + reach AS high FROM touched WHERE reach = ", reach)
		for r := range records(b.Tx, pass) {
			gone, later := r.withdraw(b.run)
			if !r.suffices(b.run, gone, later) {
				putOff.Add(r.id)
				more = true
			} else if parked := b.revise(changes, r, gone); r.deleted != r.stored.deleted && !parked {
				flipped.Add(r.urn.Text, r.deleted)
			}
		}
		putOff.Flush()
	}
	flipped.Flush()
	return b.ListURNs(operation.ListRestored, "SELECT urn FROM flipped WHERE NOT deleted"),
		b.ListURNs(operation.ListHidden, "SELECT urn FROM flipped WHERE deleted")
}

// revise works out one entity without the run's writes, and reports whether that parks it.
func (b *rollback) revise(c *changes, r *record, gone []write) (parked bool) {
	if r.creator == b.run {
		r.creator = firstDefiner(r.log)
		parked = r.creator == 0
	}
	if parked {
		parking := commit{seq: 1, at: b.Now, operation: b.Operation, writes: []write{mark(verdictRemoved)}}
		if len(r.log) > 0 {
			parking.seq += r.log[len(r.log)-1].seq
		}
		r.log, r.parkedBy = append(r.log, parking), b.run
		c.putCommit(r, &parking)
	}
	if !r.newer {
		r.standing = standingOf(r.log)
		r.edited = r.stored.edited // No rollback undoes an edit, which may be among the unread commits.
	}
	r.rehidden = r.rehidden || r.deleted && !r.stored.deleted && !parked
	r.settle(b.Now)

	for _, revision := range c.rewrite(c.packer(r), gone) {
		switch {
		case revision.aspect == aspect.Status:
		case revision.after == hash{}:
			b.report.AspectsDeleted++
		default:
			b.report.AspectsReverted++
		}
	}
	// The order of the entities depends on how much of each log had to be read.
	b.CoverMember(r.urn.Text, int64(len(gone)), r.stored.deleted, r.deleted, r.storedDigest, r.digest())
	return parked
}
