package aspect

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"winnow/internal/urn"
)

const (
	platformPrefix = "urn:li:dataPlatform:"
	platformAspect = "dataPlatformInstance"
	maxFactLength  = 1024
)

// Facts are what filters look at. A field is empty if its source does not say.
type Facts struct {
	// Platform is the short name, such as "snowflake", as it was spelled.
	Name, Platform string
	// Envs are upper case, sorted and distinct.
	Envs []string
}

var environments = setOf(strings.Fields(
	"CERT CORP DEV EI NON_PROD PRD PRE PROD QA RVW SANDBOX SBX SIT STG TEST TST UAT"))

// URNFacts returns what a URN says about its entity. Name never includes the platform or the environment.
func URNFacts(u urn.URN) Facts {
	p := u.Parts
	switch u.Type {
	case "dataset", "mlModel", "mlModelDeployment", "mlModelGroup":
		return Facts{Name: p[1], Platform: shortPlatform(p[0]), Envs: []string{strings.ToUpper(p[2])}}
	case "dataProcess":
		return Facts{Name: p[0], Platform: shortPlatform(p[1]), Envs: []string{strings.ToUpper(p[2])}}
	case "dataFlow":
		return Facts{Name: p[1], Platform: shortPlatform(p[0]), Envs: appendEnvironment(nil, p[2])}
	case "dataJob":
		var facts Facts
		if flow, ok := parentOf(u); ok && flow.Type == "dataFlow" {
			facts = URNFacts(flow)
		}
		facts.Name = p[1]
		return facts
	case "chart", "dashboard", "mlFeatureTable":
		return Facts{Name: p[1], Platform: shortPlatform(p[0])}
	case "metric", "semanticModel":
		return Facts{Name: p[2], Platform: shortPlatform(p[0])}
	case "dataPlatformInstance", "mlFeature", "mlPrimaryKey", "notebook", "schemaField":
		return Facts{Name: p[1]}
	}
	if len(p) == 1 {
		return Facts{Name: p[0]}
	}
	names := slices.DeleteFunc(slices.Clone(p), func(part string) bool {
		return urn.HasPrefix(part) || environments[part]
	})
	return Facts{Name: strings.Join(names, ",")}
}

// URNParent returns the parent that is part of a URN: a job's flow or a schema field's dataset. Otherwise it is "".
func URNParent(u urn.URN) string {
	parent, _ := parentOf(u)
	return parent.Text
}

func parentOf(u urn.URN) (urn.URN, bool) {
	if u.Type != "dataJob" && u.Type != "schemaField" {
		return urn.URN{}, false
	}
	parent, err := urn.Parse(u.Parts[0])
	return parent, err == nil
}

// Most entity types describe themselves in <type>Properties or <type>Info, with the display name in its field
// "name". These tables hold the exceptions.
var (
	propertiesAspects = map[string]string{
		"corpuser": "corpUserInfo", "schemaField": "schemafieldInfo", "structuredProperty": "propertyDefinition",
	}
	nameFields = map[string]string{
		"chart": "title", "dashboard": "title", "document": "title", "incident": "title", "notebook": "title",

		"corpGroup": "displayName", "corpuser": "displayName", "dataHubPolicy": "displayName",
		"dataType": "displayName", "entityType": "displayName", "service": "displayName",
		"structuredProperty": "displayName",
	}
	namedByKey = setOf(strings.Fields("mlFeature mlFeatureTable mlModel mlModelDeployment mlModelGroup mlPrimaryKey"))
)

func isProperties(entityType, name string) bool {
	if suffix, ok := strings.CutPrefix(name, entityType); ok && (suffix == "Properties" || suffix == "Info") {
		return true
	}
	return name != "" && name == propertiesAspects[entityType]
}

// holdsName reports whether the aspect is the one in which entities of the type have their display name.
func holdsName(entityType, name string) bool {
	if namedByKey[entityType] {
		return IsKey(entityType, name)
	}
	return isProperties(entityType, name)
}

// HasFacts reports whether FactsOf can find anything in the named aspect of an entity of this type.
func HasFacts(entityType, name string) bool {
	return name == platformAspect || isProperties(entityType, name) || holdsName(entityType, name)
}

// FactsOf returns what one value says about its entity. The results are short and free of NUL characters.
func FactsOf(entityType, name string, value []byte) Facts {
	var facts Facts
	if !HasFacts(entityType, name) {
		return facts
	}
	nameField, ok := nameFields[entityType]
	if !ok {
		nameField = "name"
	}
	gjson.ParseBytes(value).ForEachRaw(func(field, raw string) bool {
		switch {
		case field == "platform" && name == platformAspect:
			facts.Platform = storable(shortPlatform(unquote(raw)))
		case field == nameField && holdsName(entityType, name):
			facts.Name = storable(unquote(raw))
		case field == "env" && isProperties(entityType, name):
			if env := storable(strings.ToUpper(unquote(raw))); env != "" {
				facts.Envs = append(facts.Envs, env)
			}
		case field == "customProperties" && isProperties(entityType, name):
			facts.Envs = appendCustomEnvironments(facts.Envs, raw)
		}
		return true
	})
	slices.Sort(facts.Envs)
	facts.Envs = slices.Compact(facts.Envs)
	return facts
}

func appendCustomEnvironments(envs []string, properties string) []string {
	gjson.Parse(properties).ForEachRaw(func(key, raw string) bool {
		if key == "env" || key == "instance" {
			envs = appendEnvironment(envs, storable(unquote(raw)))
		}
		return true
	})
	return envs
}

// appendEnvironment appends text only if it names an environment: a cluster or an instance can be called anything.
func appendEnvironment(envs []string, text string) []string {
	if env := strings.ToUpper(text); environments[env] {
		return append(envs, env)
	}
	return envs
}

func shortPlatform(platform string) string { return strings.TrimPrefix(platform, platformPrefix) }

// storable returns a copy of text that any database can hold and index.
func storable(text string) string {
	text = strings.ReplaceAll(text, "\x00", "")
	if len(text) > maxFactLength {
		text = strings.ToValidUTF8(text[:maxFactLength], "")
	}
	return strings.Clone(text)
}
