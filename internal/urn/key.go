package urn

import (
	"strings"

	"winnow/internal/fault"
)

// keyFields lists, for each known entity type, the fields of its key aspect in the order of the URN's parts.
var keyFields = byType(map[string]string{
	"name,orchestrator,origin":    `dataProcess`,
	"orchestrator,flowId,cluster": `dataFlow`,
	"platform,name,origin":        `dataset mlModel mlModelDeployment mlModelGroup`,
	"platform,path,id":            `metric semanticModel`,
	"dashboardTool,chartId":       `chart`,
	"dashboardTool,dashboardId":   `dashboard`,
	"entityName,aspectName":       `dataHubRetention`,
	"featureNamespace,name":       `mlFeature mlPrimaryKey`,
	"flow,jobId":                  `dataJob`,
	"id,entityType":               `versionSet`,
	"notebookTool,notebookId":     `notebook`,
	"parent,fieldPath":            `schemaField`,
	"platform,instance":           `dataPlatformInstance`,
	"platform,name":               `mlFeatureTable`,
	"assertionId":                 `assertion`,
	"guid":                        `container`,
	"id": `agentSkill aiAgent api application businessAttribute dataContract
		dataHubAccessToken dataHubAction dataHubConnection dataHubExecutionRequest
		dataHubFile dataHubIngestionSource dataHubOpenAPISchema dataHubPageModule
		dataHubPageTemplate dataHubPersona dataHubPolicy dataHubRole dataHubSecret
		dataHubStepState dataHubUpgrade dataHubView dataProcessInstance dataProduct
		dataType document domain entityType erModelRelationship form globalSettings
		incident inviteToken lifecycleStageType ownershipType platformResource post
		query repository role service structuredProperty test`,
	"name":         `corpGroup glossaryNode glossaryTerm tag telemetry`,
	"platformName": `dataPlatform`,
	"username":     `corpuser`,
})

func byType(typesByFields map[string]string) map[string][]string {
	table := make(map[string][]string)
	for fields, types := range typesByFields {
		for entityType := range strings.FieldsSeq(types) {
			table[entityType] = strings.Split(fields, ",")
		}
	}
	return table
}

// escaper encodes the four characters that DataHub's URN builders encode. It leaves % alone, as they do.
var escaper = strings.NewReplacer(",", "%2C", "(", "%28", ")", "%29", string(unitSeparator), "%E2%90%9F")

// FromKey builds the URN that a key aspect, given as its fields, stands for. The entity type must be a known one.
func FromKey(entityType string, key map[string]string) (URN, error) {
	fields, ok := keyFields[entityType]
	if !ok {
		return URN{}, fault.Invalid("the key of entity type %q is not known; give the URN", fault.Clip(entityType))
	}
	parts := make([]string, len(fields))
	for i, field := range fields {
		switch part := key[field]; {
		case part == "":
			return URN{}, fault.Invalid("the key of a %s needs the field %s", entityType, field)
		case HasPrefix(part):
			parts[i] = part
		default:
			parts[i] = escaper.Replace(part)
		}
	}
	id := strings.Join(parts, ",")
	if len(parts) > 1 {
		id = "(" + id + ")"
	}
	return Parse(prefix + entityType + ":" + id)
}

// HasPrefix reports whether text begins as a URN does. It tells a nested URN from a plain name.
func HasPrefix(text string) bool {
	return strings.HasPrefix(text, prefix)
}
