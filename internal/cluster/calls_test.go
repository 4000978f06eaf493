package cluster

import (
	"encoding/base64"
	"fmt"
	"strings"
)

// Each function returns a query whose one field is named r.

func table(name string) string { return "urn:li:dataset:(urn:li:dataPlatform:hive," + name + ",PROD)" }

// ingest gives tables a description.
func ingest(run, description string, names ...string) string {
	records := make([]string, len(names))
	for i, name := range names {
		records[i] = record(name, "UPSERT", "datasetProperties", fmt.Sprintf("{description: %q}", description))
	}
	return ingestRecords(run, records...)
}

func record(name, change, aspect, value string) string {
	return fmt.Sprintf(`{entityType: "dataset", entityUrn: %q, changeType: %q, aspectName: %q, aspect: {json: %s}}`,
		table(name), change, aspect, value)
}

func ingestRecords(run string, records ...string) string {
	return fmt.Sprintf(`mutation { r: ingest(input: {runId: %q, records: [%s]}) { entitiesCreated } }`, run, strings.Join(records, " "))
}

func history(name string) string {
	return fmt.Sprintf(`{ r: entity(urn: %q) { aspect(name: "datasetProperties") { value history { value } } } }`, table(name))
}

func createCatalog(id string) string {
	return fmt.Sprintf(`mutation { r: createCatalog(input: {id: %q, layers: [{id: "roads"}]}) { id } }`, id)
}

// publish writes a partition that holds its own name.
func publish(catalog, partition string) string {
	return fmt.Sprintf(`mutation { r: publish(input: {catalog: %q, changes: [{layer: "roads", partition: %q, data: %q}]}) {
		latestVersion partition(layer: "roads", name: %[2]q) { dataHandle } } }`,
		catalog, partition, base64.StdEncoding.EncodeToString([]byte(partition)))
}

// operate calls an operation with the fields of its input and of its options.
func operate(field, input, options string) string {
	return fmt.Sprintf(`mutation { r: %s(input: {%s}, options: {%s}) { plan operation { id status } } }`, field, input, options)
}

func trash(name, options string) string {
	return operate("deleteEntity", fmt.Sprintf("urn: %q, deleteData: true", table(name)), options)
}

func restore(name string) string {
	return operate("restoreEntity", fmt.Sprintf("urn: %q", table(name)), "")
}

func rollback(run string) string {
	return operate("rollbackRun", fmt.Sprintf("runId: %q", run), "force: true")
}

func operationStatus(id string) string { return fmt.Sprintf(`{ r: operation(id: %q) { status } }`, id) }

const allURNs = `{ r: entities(status: ANY, first: 1000) { nodes { urn } } }`
