package entity

import (
	"context"
	"maps"
	"slices"
	"strings"

	"winnow/internal/aspect"
	"winnow/internal/sqldb"
	"winnow/internal/urn"
)

// IngestReport says what a call of Ingest did. An aspect or a time-series value that it wrote twice counts once.
type IngestReport struct {
	// Records is for the caller to set, since only it has seen the records.
	Records          int64
	EntitiesCreated  int64
	EntitiesRevived  int64
	AspectsChanged   int64
	AspectsUnchanged int64
	TimeseriesValues int64
}

// Ingest applies writes in order, all of them or none.
func (s *Service) Ingest(ctx context.Context, writes []aspect.Write) (*IngestReport, error) {
	in := newIngestion(writes)
	if err := s.db.Write(ctx, sqldb.Shared, func(tx *sqldb.Tx) error {
		in.load(tx)
		return in.apply(tx)
	}); err != nil {
		return nil, err
	}
	return &in.report, nil
}

// SetAspect edits one aspect of a live or soft-deleted entity.
func (s *Service) SetAspect(ctx context.Context, text, name string, body []byte) (*Entity, error) {
	parsed, err := urn.Parse(text)
	if err != nil {
		return nil, err
	}
	w, err := aspect.NewWrite(parsed, name, aspect.Upsert, body)
	if err != nil {
		return nil, err
	}
	in := newIngestion([]aspect.Write{w})
	var edited *Entity
	err = s.db.Write(ctx, sqldb.Shared, func(tx *sqldb.Tx) error {
		if in.load(tx); !in.arrivals[0].existed {
			return notFound(text)
		}
		if err := in.apply(tx); err != nil {
			return err
		}
		edited = s.Load(tx, text)
		return nil
	})
	return edited, err
}

// ingestion is one call's writes, by entity.
type ingestion struct {
	arrivals []*arrival
	byURN    map[string]*arrival
	// runs maps names to ids.
	runs   map[string]int64
	report IngestReport
}

func newIngestion(writes []aspect.Write) *ingestion {
	in := &ingestion{byURN: map[string]*arrival{}, runs: map[string]int64{}}
	for i := range writes {
		w := &writes[i]
		a := in.byURN[w.URN.Text]
		if a == nil {
			a = &arrival{record: record{urn: w.URN}}
			in.arrivals, in.byURN[w.URN.Text] = append(in.arrivals, a), a
		}
		a.input = append(a.input, w)
		if w.Run != "" {
			in.runs[w.Run] = 0
		}
	}
	// New entities get their ids in this order, so those that filters and lists take together are stored together.
	slices.SortFunc(in.arrivals, func(a, b *arrival) int { return strings.Compare(a.urn.Text, b.urn.Text) })
	return in
}

// load locks the entities, and reads those that exist.
func (in *ingestion) load(tx *sqldb.Tx) {
	tx.Lock(slices.Collect(maps.Keys(in.byURN))...)
	lookup := tx.Lookup("SELECT "+recordColumns+`, (SELECT COALESCE(MAX(seq), 0) FROM log WHERE log.entity = e.id)
		FROM (@rows) k CROSS JOIN entity e CROSS JOIN head h WHERE e.urn = k.column1 AND h.entity = e.id`,
		func(row sqldb.Row) {
			r, lastSeq := record{tx: tx}, int64(0)
			r.scan(row, &lastSeq)
			if a := in.byURN[r.urn.Text]; a != nil {
				a.record, a.lastSeq, a.existed = r, lastSeq, true
			}
		})
	for _, a := range in.arrivals {
		a.tx = tx
		lookup.Add(a.urn.Text)
	}
	lookup.Flush()
}

func (in *ingestion) apply(tx *sqldb.Tx) error {
	in.startRuns(tx)
	fresh := slices.DeleteFunc(slices.Clone(in.arrivals), func(a *arrival) bool { return a.existed })
	for i, id := range tx.NextIDs("entity", len(fresh)) {
		fresh[i].id = id
	}
	in.loadEarlier(tx)
	changes, samples, written := newChanges(tx.Batch), &sampleWriter{}, tally{}
	for _, a := range in.arrivals {
		if err := a.read(in.runs, samples); err != nil {
			return err
		}
		a.save(changes, &in.report)
		a.count(written, in.runs)
		a.bundles, a.drafts, a.log = nil, nil, nil
	}
	changes.flush()
	in.report.TimeseriesValues = samples.save(tx, written)
	in.touchRuns(tx)
	written.save(tx, 1)
	return nil
}

// startRuns finds the runs' ids, and creates those that are new.
func (in *ingestion) startRuns(tx *sqldb.Tx) {
	// Two calls that meet over the same new runs take them in the same order, so they cannot deadlock.
	names := slices.Sorted(maps.Keys(in.runs))
	find := tx.Lookup("SELECT name, id FROM run WHERE name IN (@rows)", func(row sqldb.Row) {
		var name string
		var id int64
		row.Scan(&name, &id)
		in.runs[name] = id
	})
	for _, name := range names {
		find.Add(name)
	}
	find.Flush()
	create := tx.Batch("INSERT INTO run (name, started_at, last_write_at, rolled_back) @rows ON CONFLICT (name) DO NOTHING")
	find.After(create)
	for _, name := range names {
		if in.runs[name] == 0 {
			create.Add(name, tx.Now, tx.Now, false)
			find.Add(name)
		}
	}
	find.Flush()
}

// touchRuns comes late, because it makes parallel calls of the same run wait for this one's commit.
func (in *ingestion) touchRuns(tx *sqldb.Tx) {
	for _, id := range slices.Sorted(maps.Values(in.runs)) {
		tx.Exec(`UPDATE run SET last_write_at = CASE WHEN last_write_at > $1 THEN last_write_at ELSE $1 END, rolled_back = FALSE
			WHERE id = $2`, tx.Now, id)
	}
}
