package datahub

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"winnow/internal/aspect"
	"winnow/internal/fault"
	"winnow/internal/urn"
)

// proposal is a MetadataChangeProposal: one change to one aspect.
type proposal struct {
	EntityType string            `json:"entityType"`
	EntityURN  string            `json:"entityUrn"`
	EntityKey  *payload          `json:"entityKeyAspect"`
	ChangeType string            `json:"changeType"`
	AspectName string            `json:"aspectName"`
	Aspect     *payload          `json:"aspect"`
	Headers    map[string]string `json:"headers"`
}

// payload holds JSON either as it is, which files do, or as text in a string.
type payload struct {
	JSON        jsontext.Value `json:"json"`
	Value       jsontext.Value `json:"value"`
	ContentType string         `json:"contentType"`
}

func (p *proposal) write() (aspect.Write, error) {
	u, err := p.entity()
	if err != nil {
		return aspect.Write{}, err
	}
	change, err := parseChange(p.ChangeType)
	if err != nil {
		return aspect.Write{}, err
	}
	var body []byte
	if change != aspect.Delete {
		if body, err = p.Aspect.content(); err != nil {
			return aspect.Write{}, fault.At(err, "aspect")
		}
	}
	w, err := aspect.NewWrite(u, p.AspectName, change, body)
	w.IfAbsent = (change == aspect.Create || change == aspect.CreateEntity) && p.ifNoneMatch()
	return w, err
}

func (p *proposal) entity() (urn.URN, error) {
	if p.EntityURN == "" {
		return p.entityFromKey()
	}
	u, err := urn.Parse(p.EntityURN)
	if err == nil && p.EntityType != "" && !strings.EqualFold(p.EntityType, u.Type) {
		err = fault.Invalid("entityType is %q, but the URN is that of a %s", fault.Clip(p.EntityType), u.Type)
	}
	return u, err
}

func (p *proposal) entityFromKey() (urn.URN, error) {
	if p.EntityKey == nil {
		return urn.URN{}, fault.Invalid("a proposal needs entityUrn or entityKeyAspect")
	}
	var key map[string]string
	raw, err := p.EntityKey.content()
	if err == nil {
		err = decode(raw, &key)
	}
	if err != nil {
		return urn.URN{}, fault.At(err, "entityKeyAspect")
	}
	return urn.FromKey(p.EntityType, key)
}

func (p *proposal) ifNoneMatch() bool {
	for name, value := range p.Headers {
		if strings.EqualFold(name, "If-None-Match") && strings.TrimSpace(value) == "*" {
			return true
		}
	}
	return false
}

func parseChange(changeType string) (aspect.Change, error) {
	switch changeType {
	case "", "UPSERT", "UPDATE", "RESTATE":
		return aspect.Upsert, nil
	case "PATCH":
		return aspect.Patch, nil
	case "DELETE":
		return aspect.Delete, nil
	case "CREATE":
		return aspect.Create, nil
	case "CREATE_ENTITY":
		return aspect.CreateEntity, nil
	}
	return 0, fault.Invalid("changeType %q is none of UPSERT, UPDATE, RESTATE, PATCH, DELETE, CREATE and CREATE_ENTITY",
		fault.Clip(changeType))
}

// content returns the JSON that p holds. The content type does not say whether that is a patch: clients label
// patches either way.
func (p *payload) content() ([]byte, error) {
	switch {
	case p != nil && isPresent(p.JSON):
		return p.JSON, nil
	case p == nil || !isPresent(p.Value):
		return nil, fault.Invalid("it needs a json or a value member")
	case p.ContentType != "" && !strings.Contains(strings.ToLower(p.ContentType), "json"):
		return nil, fault.Invalid("contentType %q is not JSON", fault.Clip(p.ContentType))
	case p.Value.Kind() != '"':
		return p.Value, nil
	}
	return jsontext.AppendUnquote(make([]byte, 0, len(p.Value)), p.Value)
}

// isPresent reports whether a member was given. Files spell out absent members as null.
func isPresent(value jsontext.Value) bool {
	return len(value) > 0 && value.Kind() != 'n'
}
