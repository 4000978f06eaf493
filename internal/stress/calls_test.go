package stress

import (
	"encoding/base64"
	"fmt"
	"strings"
)

// Each query here has one field, which is named r.

const pii = "urn:li:tag:pii"

func table(name string) string { return "urn:li:dataset:(urn:li:dataPlatform:hive," + name + ",PROD)" }

// record writes an aspect, whose value is in GraphQL's syntax.
func record(name, change, aspect, value string) string {
	return fmt.Sprintf(`{entityType: "dataset", entityUrn: %q, changeType: %q, aspectName: %q, aspect: {json: %s}}`,
		table(name), change, aspect, value)
}

func described(name, text string) string {
	return record(name, "UPSERT", "datasetProperties", fmt.Sprintf("{description: %q}", text))
}

func tagged(name, context string) string {
	return record(name, "UPSERT", "globalTags", fmt.Sprintf("{tags: [{tag: %q, context: %q}]}", pii, context))
}

func tagPatch(name, context string) string {
	return record(name, "PATCH", "globalTags", fmt.Sprintf(`[{op: "add", path: "/tags/%s", value: {tag: %[1]q, context: %q}}]`, pii, context))
}

func profiled(name string, millis int, note string) string {
	return record(name, "UPSERT", "datasetProfile", fmt.Sprintf("{timestampMillis: %d, note: %q}", millis, note))
}

// many makes a record for each of n tables whose names share a prefix.
func many(prefix string, n int, build func(name string) string) string {
	records := make([]string, n)
	for i := range records {
		records[i] = build(fmt.Sprintf("%s%04d", prefix, i))
	}
	return strings.Join(records, " ")
}

func describedAs(text string) func(string) string {
	return func(name string) string { return described(name, text) }
}

func ingest(run string, records ...string) string {
	return fmt.Sprintf(`mutation { r: ingest(input: {runId: %q, records: [%s]}) { records } }`, run, strings.Join(records, " "))
}

// attach gives a table the folder of its own name.
func attach(name string) string {
	return fmt.Sprintf(`mutation { r: attachData(urn: %q, prefix: %q) { urn } }`, table(name), name)
}

func createCatalog(id string) string {
	return fmt.Sprintf(`mutation { r: createCatalog(input: {id: %q, layers: [{id: "roads"}]}) { id } }`, id)
}

// publish writes n partitions, which hold the text and their number.
func publish(catalog string, n int, text string) string {
	var changes strings.Builder
	for i := range n {
		data := base64.StdEncoding.EncodeToString(fmt.Append(nil, text, i))
		fmt.Fprintf(&changes, `{layer: "roads", partition: "p%d", data: %q} `, i, data)
	}
	return fmt.Sprintf(`mutation { r: publish(input: {catalog: %q, changes: [%s]}) { latestVersion } }`, catalog, &changes)
}

// call is an operation without its options.
type call struct{ field, args string }

func withInput(field string) func(string, ...any) call {
	return func(format string, args ...any) call {
		return call{field, "input: {" + fmt.Sprintf(format, args...) + "}"}
	}
}

// These take the fields of the input.
var (
	deletion    = withInput("deleteEntity")
	restoration = withInput("restoreEntity")
	rollback    = withInput("rollbackRun")
	minimum     = withInput("setMinimumVersion")
	automatic   = withInput("setAutomaticVersionDeletion")
	policy      = withInput("setLifecyclePolicy")
)

var (
	sweep     = call{"sweep", ""}
	unlinkPII = call{"deleteReferences", fmt.Sprintf("urn: %q", pii)}
)

func trash(name string) call     { return deletion("urn: %q, deleteData: true", table(name)) }
func restore(name string) call   { return restoration("urn: %q", table(name)) }
func eraseAll(query string) call { return deletion("filter: {query: %q}, mode: HARD", query) }
func purge(id string) call       { return call{"purge", fmt.Sprintf("items: [%q]", id)} }

func keepDays(days int) call {
	return policy("dataDeletionMethod: RECYCLE_BIN, deleteDataAfterDays: %d, deleteMetadataAfterDays: %[1]d", days)
}

// with returns the forced call with more options.
func (c call) with(options string, args ...any) string {
	return fmt.Sprintf("mutation { r: %s(%s options: {force: true %s}) { operation { id status lastError } } }",
		c.field, c.args, fmt.Sprintf(options, args...))
}

func (c call) forced() string { return c.with("") }

func count(query, status string) string {
	return fmt.Sprintf(`{ r: entities(filter: {query: %q}, status: %s, first: 1) { totalCount } }`, query, status)
}

const binItems = `{ r: recycleBin(first: 1000) { nodes { id urn } } }`

// itemOf is the path of a table's id in the answer to binItems.
func itemOf(name string) string { return fmt.Sprintf("r.nodes.#(urn==%q).id", table(name)) }
