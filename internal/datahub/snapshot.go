package datahub

import (
	"maps"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"winnow/internal/aspect"
	"winnow/internal/fault"
	"winnow/internal/urn"
)

// snapshot is the body of a MetadataChangeEvent: several aspects of one entity, each under the name of its class.
type snapshot struct {
	URN     string                      `json:"urn"`
	Aspects []map[string]jsontext.Value `json:"aspects"`
}

func appendSnapshot(writes []aspect.Write, union map[string]*snapshot, run string) ([]aspect.Write, error) {
	_, s, ok := onlyMember(union, func(s *snapshot) bool { return s != nil })
	if !ok {
		return nil, fault.Invalid("proposedSnapshot must have exactly one member, named after the snapshot's class")
	}
	u, err := urn.Parse(s.URN)
	if err != nil {
		return nil, err
	}
	for i, union := range s.Aspects {
		class, value, ok := onlyMember(union, isPresent)
		if !ok {
			return nil, fault.Invalid("aspects[%d] must have exactly one member, named after the aspect's class", i)
		}
		w, err := aspect.NewWrite(u, aspectName(class), aspect.Upsert, value)
		if err != nil {
			return nil, err
		}
		w.Run = run
		writes = append(writes, w)
	}
	return writes, nil
}

// onlyMember returns the one member of a union that is present.
func onlyMember[T any](union map[string]T, present func(T) bool) (name string, value T, ok bool) {
	maps.DeleteFunc(union, func(_ string, value T) bool { return !present(value) })
	for name, value = range union {
		ok = len(union) == 1
	}
	return name, value, ok
}

// irregularPrefixes lists the beginnings of class names that do not just lose their capital in the aspect's name.
var irregularPrefixes = []struct{ class, aspect string }{
	{"AI", "ai"},
	{"EditableML", "editableMl"},
	{"ERModel", "erModel"},
	{"ExecutionRequest", "dataHubExecutionRequest"},
	{"ML", "ml"},
}

// aspectName returns the name of the aspect that a class, known or not, holds.
func aspectName(class string) string {
	short := class[strings.LastIndexByte(class, '.')+1:]
	switch short {
	case "":
		return ""
	case "CaveatsAndRecommendations", "EthicalConsiderations", "EvaluationData", "Metrics", "QuantitativeAnalyses",
		"TrainingData":
		return "mlModel" + short
	case "SchemaFieldInfo":
		return "schemafieldInfo"
	case "StructuredPropertyDefinition":
		return "propertyDefinition"
	}
	for _, prefix := range irregularPrefixes {
		if rest, ok := strings.CutPrefix(short, prefix.class); ok {
			return prefix.aspect + rest
		}
	}
	return strings.ToLower(short[:1]) + short[1:]
}
