package aspect

import (
	"strconv"
	"strings"

	"winnow/internal/urn"
)

// levelSeparator divides the levels of a key field that lies inside a nested record.
const levelSeparator = "\u241f"

// arrayKey lists the fields by which a patch addresses the elements of an array, one path segment for each.
type arrayKey []keyField

type keyField struct {
	// name is empty if the element is its own key.
	name string
	// absent is the segment that matches an element without the field.
	absent string
	// optional marks a URN that only newer clients put in the path.
	optional bool
}

var (
	byValue       = arrayKey{{}}
	byDestination = keyOn("destinationUrn")
	byURN         = keyOn("urn")
	source        = keyField{name: "attribution" + levelSeparator + "source", optional: true}
	tagKey        = arrayKey{{name: "tag"}, source}
	termKey       = arrayKey{{name: "urn"}, source}
)

// arrayKeys gives, by aspect and field name, the keys of the arrays for which a patch need not state one.
var arrayKeys = map[string]map[string]arrayKey{
	"applications": {"applications": byValue},
	"chartInfo":    {"inputs": byValue, "inputEdges": byDestination},
	"dashboardInfo": {
		"charts": byValue, "datasets": byValue,
		"chartEdges": byDestination, "datasetEdges": byDestination, "dashboards": byDestination,
	},
	"dataJobInputOutput": {
		"inputDatasets": byValue, "outputDatasets": byValue, "inputDatajobs": byValue,
		"inputDatasetFields": byValue, "outputDatasetFields": byValue,
		"inputDatasetEdges": byDestination, "outputDatasetEdges": byDestination, "inputDatajobEdges": byDestination,
		"fineGrainedLineages": lineageKey,
	},
	"dataProcessInstanceInput":  {"inputs": byValue, "inputEdges": byDestination},
	"dataProcessInstanceOutput": {"outputs": byValue, "outputEdges": byDestination},
	"dataProductProperties":     {"assets": byDestination},
	"datasetProperties":         {"tags": byValue},
	"documentation":             {"documentations": keyOn(source.name)},
	"domains":                   {"domains": byValue},
	"editableSchemaMetadata":    {"editableSchemaFieldInfo": keyOn("fieldPath"), "tags": tagKey, "terms": termKey},
	"formInfo":                  {"prompts": keyOn("id"), "users": byValue, "groups": byValue},
	"forms":                     {"incompleteForms": byURN, "completedForms": byURN, "verifications": keyOn("form")},
	"globalTags":                {"tags": tagKey},
	"glossaryRelatedTerms": {
		"isRelatedTerms": byValue, "hasRelatedTerms": byValue, "values": byValue, "relatedTerms": byValue,
	},
	"glossaryTerms":        {"terms": termKey},
	"institutionalMemory":  {"elements": keyOn("url")},
	"ownership":            {"owners": {{name: "owner"}, {name: "type"}, {name: "typeUrn", optional: true}, source}},
	"propertyDefinition":   {"entityTypes": byValue, "allowedValues": keyOn("value")},
	"siblings":             {"siblings": byValue},
	"structuredProperties": {"properties": {{name: "propertyUrn"}, source}},
	"upstreamLineage":      {"upstreams": keyOn("dataset"), "fineGrainedLineages": lineageKey},
}

// keyOn returns the key made of the named fields. Without any, an element is its own key.
func keyOn(names ...string) arrayKey {
	if len(names) == 0 {
		return byValue
	}
	key := make(arrayKey, len(names))
	for i, name := range names {
		key[i].name = name
	}
	return key
}

// cut divides a path into the key values that it begins with and the path inside the element. It also returns the
// key without the optional fields that the path does not give; no field name is empty or looks like a URN.
func (k arrayKey) cut(path []string) (used arrayKey, values, rest []string) {
	for i, field := range k {
		given := i < len(path) && (path[i] == "" || urn.HasPrefix(path[i]))
		if field.optional && !given {
			k = k[:i]
			break
		}
	}
	n := min(len(k), len(path))
	return k, path[:n], path[n:]
}

func (k arrayKey) valuesOf(item *node) []string {
	values := make([]string, len(k))
	for i, field := range k {
		values[i] = field.absent
		if value := item.peek(field.path()...); value != nil {
			values[i] = keyText(value)
		}
	}
	return values
}

// fill gives an element the key fields that it lacks, and returns it.
func (k arrayKey) fill(item *node, values []string) *node {
	for i, value := range values {
		path := k[i].path()
		if len(path) == 0 && keyText(item) == "" {
			return newString(value)
		}
		if value == k[i].absent || item.get(path...) != nil {
			continue
		}
		record, last := item, len(path)-1
		for _, name := range path[:last] {
			if record.get(name) == nil {
				record.set(name, newObject())
			}
			record = record.get(name)
		}
		record.set(path[last], newString(value))
	}
	return item
}

func (f keyField) path() []string {
	if f.name == "" {
		return nil
	}
	return strings.Split(f.name, levelSeparator)
}

// keyText returns the path segment that matches a value. A union or an array of one stands for what it holds.
func keyText(value *node) string {
	switch {
	case value == nil:
		return ""
	case value.isString():
		return value.text()
	case value.isObject():
		return keyText(value.get("string")) + keyText(value.get("double"))
	case value.isArray():
		if items := value.array(); items.size == 1 {
			items.compact()
			return keyText(items.slots[0])
		}
		return ""
	}
	return value.raw
}

// joinKey makes one map key of several values, whatever characters they hold.
func joinKey(values []string) string {
	if len(values) == 1 {
		return values[0]
	}
	var joined []byte
	for _, value := range values {
		joined = append(strconv.AppendInt(joined, int64(len(value)), 10), ':')
		joined = append(joined, value...)
	}
	return string(joined)
}
