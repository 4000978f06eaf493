package behaviour

import (
	"encoding/json"
	"fmt"
)

// call is an operation without its dryRun and options.
type call struct{ field, args string }

func withInput(field string) func(string, ...any) call {
	return func(format string, args ...any) call {
		return call{field, "input: {" + fmt.Sprintf(format, args...) + "}"}
	}
}

// These take the fields of the input, in GraphQL's syntax.
var (
	deletion    = withInput("deleteEntity")
	restoration = withInput("restoreEntity")
	policy      = withInput("setLifecyclePolicy")
	minimum     = withInput("setMinimumVersion")
	automatic   = withInput("setAutomaticVersionDeletion")
)

var (
	sweep       = call{"sweep", ""}
	clearPolicy = call{"clearLifecyclePolicy", ""}
	directly    = policy("dataDeletionMethod: DELETE_DIRECTLY, deleteMetadataAfterDays: 30")
)

func soft(urn string) call     { return deletion("urn: %q", urn) }
func hard(urn string) call     { return deletion("urn: %q, mode: HARD", urn) }
func withData(urn string) call { return deletion("urn: %q, deleteData: true", urn) }
func restore(urn string) call  { return restoration("urn: %q", urn) }
func unlink(urn string) call   { return call{"deleteReferences", fmt.Sprintf("urn: %q", urn)} }
func rollback(run string) call { return withInput("rollbackRun")("runId: %q", run) }
func nuke(run string) call     { return withInput("rollbackRun")("runId: %q, nuke: true", run) }
func purge(ids ...string) call { return call{"purge", "items: " + list(ids...)} }

func keep(dataDays, metadataDays int) call {
	return policy("dataDeletionMethod: RECYCLE_BIN, deleteDataAfterDays: %d, deleteMetadataAfterDays: %d", dataDays, metadataDays)
}

// list writes strings as a list, which reads the same in JSON and in GraphQL.
func list(items ...string) string {
	text, _ := json.Marshal(append([]string{}, items...)) // Strings always marshal.
	return string(text)
}

const (
	urnPage       = " { nodes totalCount } "
	referencePage = " { nodes { source aspect relationship target } totalCount } "
	dataSize      = " { objects bytes } "
	counts        = " { name count } "
	policyFields  = " { store dataDeletionMethod deleteDataAfterDays deleteMetadataAfterDays } "

	purgeReport   = "PurgeReport { entities" + urnPage + "dataErased" + dataSize + "}"
	versionReport = "VersionDeletionReport { previousMinimumVersion minimumVersion versionsDeleted partitionsDeleted " +
		"partitionsDeletedByLayer" + counts + "dataErased" + dataSize + "}"
	policyReport = "LifecyclePolicyReport { previous" + policyFields + "policy" + policyFields +
		"expiringEntities" + urnPage + "expiringData" + dataSize + "bucketRule warnings }"
)

// reports has each operation's type of report, with all the fields of its own.
var reports = map[string]string{
	"deleteEntity": "DeleteEntityReport { mode entities" + urnPage + "entitiesByType" + counts + "notFound aspects timeseriesValues " +
		"references" + referencePage + "referencesRemoved orphanedChildren" + urnPage + "editedEntities" + urnPage +
		"owners" + counts + "dataTrashed" + dataSize + "dataErased" + dataSize + "}",
	"restoreEntity":    "RestoreEntityReport { entities" + urnPage + "notFound dataRestored" + dataSize + "dataLost" + urnPage + "}",
	"deleteReferences": "DeleteReferencesReport { references" + referencePage + "}",
	"rollbackRun": "RollbackRunReport { deletedEntities" + urnPage + "unsafeEntities" + urnPage + "restoredEntities" + urnPage +
		"hiddenEntities" + urnPage + "aspectsDeleted aspectsReverted timeseriesValues }",
	"setMinimumVersion":           versionReport,
	"setAutomaticVersionDeletion": versionReport,
	"setLifecyclePolicy":          policyReport,
	"clearLifecyclePolicy":        policyReport,
	"sweep":                       purgeReport,
	"purge":                       purgeReport,
}

// figures selects what a dry run, the real call and the audit log must agree on.
func (c call) figures() string {
	return "plan irreversible summary blockers { kind subject } ... on " + reports[c.field]
}

// query returns the mutation with more arguments. Its report is named r.
func (c call) query(more string) string {
	return c.selecting(more, c.figures()+" dryRun operation { id status pendingObjects lastError }")
}

func (c call) selecting(more, selection string) string {
	return fmt.Sprintf("mutation { r: %s(%s %s) { %s } }", c.field, c.args, more, selection)
}

// with returns the real call with options.
func (c call) with(options string, args ...any) string {
	return c.query("options: {" + fmt.Sprintf(options, args...) + "}")
}

func (c call) dry() string    { return c.query("dryRun: true") }
func (c call) forced() string { return c.with("force: true") }
