package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"
)

// The figures of each type of ImpactReport.
var (
	deleteFigures = []figure{
		{"Entities", "entities", asURNs},
		{"By type", "entitiesByType", asCounts},
		{"Aspects", "aspects", asNumber},
		{"Time-series values", "timeseriesValues", asNumber},
		{"Edited by hand", "editedEntities", asURNs},
		{"Owners", "owners", asCounts},
		{"References to them", "references", asReferences},
		{"References removed", "referencesRemoved", asNumber},
		{"Children left behind", "orphanedChildren", asURNs},
		{"Data to the bin", "dataTrashed", asSize},
		{"Data erased", "dataErased", asSize},
		{"Not found", "notFound", asNames},
	}
	restoreFigures = []figure{
		{"Entities", "entities", asURNs},
		{"Data restored", "dataRestored", asSize},
		{"Without all their data", "dataLost", asURNs},
		{"Not found", "notFound", asNames},
	}
	referenceFigures = []figure{{"References", "references", asReferences}}
	rollbackFigures  = []figure{
		{"Entities deleted", "deletedEntities", asURNs},
		{"Unsafe entities", "unsafeEntities", asURNs},
		{"Live again", "restoredEntities", asURNs},
		{"Soft-deleted again", "hiddenEntities", asURNs},
		{"Aspects deleted", "aspectsDeleted", asNumber},
		{"Aspects reverted", "aspectsReverted", asNumber},
		{"Time-series values", "timeseriesValues", asNumber},
	}
	versionFigures = []figure{
		{"Minimum before", "previousMinimumVersion", asText},
		{"Minimum after", "minimumVersion", asText},
		{"Versions deleted", "versionsDeleted", asNumber},
		{"Partitions deleted", "partitionsDeleted", asNumber},
		{"By layer", "partitionsDeletedByLayer", asCounts},
		{"Data erased", "dataErased", asSize},
	}
	policyFigures = []figure{
		{"Policy before", "previous", asPolicy},
		{"Policy after", "policy", asPolicy},
		{"Entities now expired", "expiringEntities", asURNs},
		{"Data now expired", "expiringData", asSize},
		{"Bucket rule", "bucketRule", asWord},
		{"Warnings", "warnings", asNames},
	}
	purgeFigures = []figure{
		{"Entities", "entities", asURNs},
		{"Data erased", "dataErased", asSize},
	}

	figuresByType = map[string][]figure{
		"DeleteEntityReport":     deleteFigures,
		"RestoreEntityReport":    restoreFigures,
		"DeleteReferencesReport": referenceFigures,
		"RollbackRunReport":      rollbackFigures,
		"VersionDeletionReport":  versionFigures,
		"LifecyclePolicyReport":  policyFigures,
		"PurgeReport":            purgeFigures,
	}
)

// impactFields are the fields that every ImpactReport has.
const impactFields = `dryRun plan irreversible summary blockers { kind subject message }
	operation { id status pendingObjects lastError } `

// report is an ImpactReport.
type report struct {
	gjson.Result
	// urnFile holds the whole of one list, if the call asked for it.
	urnFile string
}

// MarshalJSON gives the report as the server did.
func (r report) MarshalJSON() ([]byte, error) { return raw(r.Result), nil }

func (r report) plan() string       { return r.Get("plan").Str }
func (r report) irreversible() bool { return r.Get("irreversible").Bool() }
func (r report) blocked() bool      { return r.Get("blockers.#").Int() > 0 }

// with returns the report with one more field, for --json.
func (r report) with(name string, value []byte) report {
	r.Result = gjson.Parse(fmt.Sprintf("%s,%q:%s}", strings.TrimSuffix(r.Raw, "}"), name, value))
	return r
}

// write shows the impact: a sentence, a table, and whatever stands in the way.
func (r report) write(w io.Writer, figures []figure) error {
	var rows, text strings.Builder
	if err := writeRows(&rows, "  ", figures, r.Result); err != nil {
		return err
	}
	fmt.Fprintf(&text, "%s\n\n", printable(r.Get("summary").Str))
	if rows.Len() > 0 {
		fmt.Fprintln(&text, &rows)
	}
	for _, blocker := range r.Get("blockers").Array() {
		fmt.Fprintf(&text, "Blocked: %s\n", printable(blocker.Get("message").Str))
	}
	_, err := io.WriteString(w, text.String())
	return err
}
