// Package aspect holds what Winnow knows about DataHub's metadata model: the kinds of aspect, the canonical form of
// their values, patches, references, and the facts that filters look at.
//
// Its functions are pure and safe for concurrent use. Those that take a value or a patch expect the canonical bytes
// that Normalize, NewWrite and Apply give, and never change them.
package aspect

import (
	"slices"
	"strings"

	"winnow/internal/fault"
)

// Status is the name of the aspect that says whether an entity is soft-deleted.
const Status = "status"

const maxNameLength = 200

// Class says what a write to an aspect means for its entity.
type Class uint8

const (
	// ClassDefining is what a source reports about an entity. A run that writes it revives the entity.
	ClassDefining Class = iota
	// ClassAnnotation is what people and enrichment jobs add.
	ClassAnnotation
	// ClassStatus is the status aspect.
	ClassStatus
	// ClassTimeseries holds one value for each Sample instead of one current value.
	ClassTimeseries
)

var timeseries = []string{
	"assertionRunEvent", "chartUsageStatistics", "dashboardUsageStatistics", "dataProcessInstanceRunEvent",
	"datahubIngestionCheckpoint", "datahubIngestionRunSummary", "datasetProfile", "datasetUsageStatistics",
	"documentUsageStatistics", "operation", "queryUsageStatistics",
}

// TimeseriesNames returns the names of the time-series aspects, in byte order.
func TimeseriesNames() []string { return slices.Clone(timeseries) }

// ClassOf returns the class of the named aspect, known or not.
func ClassOf(name string) Class {
	switch name {
	case Status:
		return ClassStatus
	case "applications", "deprecation", "documentation", "domains", "forms", "globalTags", "glossaryTerms",
		"incidentsSummary", "institutionalMemory", "lineageFeatures", "ownership", "siblings",
		"structuredProperties", "testResults", "usageFeatures":
		return ClassAnnotation
	}
	if slices.Contains(timeseries, name) {
		return ClassTimeseries
	}
	if strings.HasPrefix(name, "editable") || strings.HasSuffix(name, "EditableInfo") {
		return ClassAnnotation
	}
	return ClassDefining
}

// IsKey reports whether name is the key aspect of the entity type.
func IsKey(entityType, name string) bool {
	return strings.HasSuffix(name, "Key") && name == KeyName(entityType)
}

// KeyName returns the name of an entity type's key aspect.
func KeyName(entityType string) string {
	if entityType == "corpuser" {
		return "corpUserKey"
	}
	return entityType + "Key"
}

// CheckName refuses a name that no aspect can have.
func CheckName(name string) error {
	if name == "" {
		return fault.Invalid("the aspect name is missing")
	}
	if len(name) > maxNameLength {
		return fault.Invalid("the aspect name is %d bytes long; the limit is %d", len(name), maxNameLength)
	}
	for i, r := range name {
		letter := r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r == '_'
		inner := r >= '0' && r <= '9' || r == '.' || r == '-'
		if !letter && (i == 0 || !inner) {
			return fault.Invalid("%q is not an aspect name: use a letter, then letters, digits, _, - or .", name)
		}
	}
	return nil
}
