package aspect

import (
	"fmt"

	"winnow/internal/fault"
	"winnow/internal/urn"
)

const maxRunIDLength = 512

// Change says what a write does to its aspect.
type Change uint8

const (
	// Upsert replaces the value.
	Upsert Change = iota
	// Patch changes parts of the value.
	Patch
	// Delete empties the aspect.
	Delete
	// Create is an Upsert on condition that the aspect does not exist.
	Create
	// CreateEntity is an Upsert on condition that the entity does not exist.
	CreateEntity
)

// Write is one checked and normalised change to one aspect of one entity.
type Write struct {
	// Record is the position in its call of the record that held the write.
	Record int
	URN    urn.URN
	Aspect string
	// Run is empty for an edit.
	Run    string
	Change Change
	// IfAbsent asks that a Create or CreateEntity whose condition fails be dropped, not refused.
	IfAbsent bool
	// Body is the canonical value or patch, and nil for a Delete.
	Body []byte
	// Sample is set for time-series aspects only.
	Sample Sample
}

// NewWrite checks and normalises a change. raw is the value or the patch, and is ignored for a Delete.
func NewWrite(u urn.URN, name string, change Change, raw []byte) (Write, error) {
	if err := CheckName(name); err != nil {
		return Write{}, err
	}
	w := Write{URN: u, Aspect: name, Change: change}
	if err := w.setBody(raw); err != nil {
		return Write{}, fault.At(err, "aspect %s", name)
	}
	return w, nil
}

func (w *Write) setBody(raw []byte) (err error) {
	class := ClassOf(w.Aspect)
	if class == ClassTimeseries && (w.Change == Patch || w.Change == Delete) {
		return fault.Invalid("a time series takes no PATCH or DELETE; write the value again, or delete a time range")
	}
	switch w.Change {
	case Delete:
		return nil
	case Patch:
		w.Body, err = normalizePatch(w.Aspect, raw)
		return err
	}
	if w.Body, err = Normalize(raw); err != nil {
		return err
	}
	switch class {
	case ClassStatus:
		err = checkStatus(w.Body)
	case ClassTimeseries:
		w.Sample, err = sampleOf(w.URN, w.Body)
	}
	return err
}

// Where names the write's record in an error message, as in "records[3] (urn:li:tag:pii)". Positions count from 0,
// as the index notation suggests. The URN is left out if there is none.
func (w Write) Where() string {
	if w.URN.Text == "" {
		return fmt.Sprintf("records[%d]", w.Record)
	}
	return fmt.Sprintf("records[%d] (%s)", w.Record, fault.Clip(w.URN.Text))
}

// RunID checks a run's id. It returns "" for the ids with which DataHub's tools say that there is no run.
func RunID(id string) (string, error) {
	switch id {
	case "no-run-id-provided", "__datahub-delete-cli", "__datahub-graph-client", "delete-run-id":
		return "", nil
	}
	if err := fault.CheckText("runId", id, maxRunIDLength); err != nil {
		return "", err
	}
	return id, nil
}
