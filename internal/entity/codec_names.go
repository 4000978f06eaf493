package entity

// commonNames are the aspects whose names are stored as one byte, which makes logs and heads two fifths smaller.
// The positions are stored, so add names only at the end.
var commonNames = []string{
	"status", "dataPlatformInstance", "container", "browsePaths", "browsePathsV2", "subTypes", "siblings", "embed",
	"ownership", "globalTags", "glossaryTerms", "domains", "deprecation", "institutionalMemory", "structuredProperties",
	"documentation", "testResults",
	"datasetKey", "datasetProperties", "editableDatasetProperties", "schemaMetadata", "editableSchemaMetadata",
	"upstreamLineage", "viewProperties", "schemaFieldKey", "containerKey", "containerProperties",
	"queryProperties", "querySubjects", "chartKey", "chartInfo", "dashboardKey", "dashboardInfo", "inputFields",
	"dataFlowKey", "dataFlowInfo", "dataJobKey", "dataJobInfo", "dataJobInputOutput", "dataTransformLogic",
	"dataProcessInstanceProperties", "dataProcessInstanceRelationships", "dataProcessInstanceInput", "dataProcessInstanceOutput",
	"assertionInfo", "tagKey", "tagProperties", "glossaryTermInfo", "corpUserInfo", "corpGroupInfo", "groupMembership",
}

var commonPositions = func() map[string]int64 {
	positions := make(map[string]int64, len(commonNames))
	for i, name := range commonNames {
		positions[name] = int64(i)
	}
	return positions
}()

func appendName(b []byte, name string) []byte {
	if position, ok := commonPositions[name]; ok {
		return appendNumber(b, 1+position)
	}
	return appendText(appendNumber(b, 0), name)
}

func (d *decoder[T]) name() string {
	switch n := d.number(); {
	case n == 0:
		return string(d.text())
	case n < 0 || n > int64(len(commonNames)):
		d.take(-1)
		return ""
	default:
		return commonNames[n-1]
	}
}
