package gms

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"winnow/internal/aspect"
	"winnow/internal/datahub"
	"winnow/internal/entity"
	"winnow/internal/fault"
	"winnow/internal/urn"
)

// systemActor fills the audit stamps that clients expect. Winnow knows the run that wrote a value, not the person.
const systemActor = "urn:li:corpuser:__datahub_system"

// getEntity answers for a soft-deleted entity too, and with no aspects for an absent one: connectors read entities
// that they are about to create, and take a 404 for a failure.
func (s service) getEntity(r *http.Request) (any, error) {
	u, err := urn.Parse(r.PathValue("urn"))
	if err != nil {
		return nil, err
	}
	wanted, err := parseList(r.URL.Query().Get("aspects"))
	if err != nil {
		return nil, err
	}
	found, err := s.aspects(r.Context(), u)
	if err != nil {
		return nil, err
	}
	aspects := object{}
	for _, a := range found {
		if len(wanted) == 0 || slices.Contains(wanted, a.Name) || aspect.IsKey(u.Type, a.Name) {
			aspects[a.Name] = enveloped(a)
		}
	}
	return object{"urn": u.Text, "entityName": u.Type, "aspects": aspects}, nil
}

// parseList reads Rest.li's List(a,b).
func parseList(text string) ([]string, error) {
	inner, opened := strings.CutPrefix(text, "List(")
	inner, closed := strings.CutSuffix(inner, ")")
	if text != "" && (!opened || !closed) {
		return nil, fault.Invalid("aspects must have the form List(status,ownership)")
	}
	return strings.FieldsFunc(inner, func(r rune) bool { return r == ',' }), nil
}

// enveloped has name, type and version because `datahub get --details` fails unless it can remove them.
func enveloped(a *entity.Aspect) object {
	var at int64
	if !a.WrittenAt.IsZero() {
		at = a.WrittenAt.UnixMilli()
	}
	return object{
		"name": a.Name, "type": "VERSIONED", "version": 0, "value": a.Value,
		"created":        object{"time": at, "actor": systemActor},
		"systemMetadata": object{"lastObserved": at, "runId": cmp.Or(a.RunID, new("no-run-id-provided"))},
	}
}

// getAspect answers 404 for an absent aspect. Asking for the key aspect is how clients learn whether an entity exists.
func (s service) getAspect(r *http.Request) (any, error) {
	text, name := r.PathValue("urn"), r.URL.Query().Get("aspect")
	if err := aspect.CheckName(name); err != nil {
		return nil, err
	}
	if version := r.URL.Query().Get("version"); version != "" && version != "0" {
		return nil, fault.Invalid("only version 0, the current one, can be read here; Winnow's GraphQL API has the history")
	}
	a, err := s.aspect(r.Context(), text, name)
	if err != nil {
		return nil, err
	}
	if a == nil {
		return nil, fault.New(fault.NotFound, "there is no %s of %s", name, fault.Clip(text))
	}
	return object{"version": 0, "aspect": object{datahub.ClassName(name): a.Value}}, nil
}

// aspect returns one aspect of a live or soft-deleted entity, or nil.
func (s service) aspect(ctx context.Context, text, name string) (*entity.Aspect, error) {
	u, err := urn.Parse(text)
	if err != nil {
		return nil, err
	}
	e, err := s.Entities.Entity(ctx, u.Text, true)
	if e == nil {
		return nil, err
	}
	found, err := e.Aspect(ctx, name)
	if found != nil || err != nil || !aspect.IsKey(u.Type, name) {
		return found, err
	}
	return impliedKey(u)
}

// aspects returns the aspects of a live or soft-deleted entity.
func (s service) aspects(ctx context.Context, u urn.URN) ([]*entity.Aspect, error) {
	e, err := s.Entities.Entity(ctx, u.Text, true)
	if e == nil {
		return nil, err
	}
	all, err := s.Entities.Aspects(ctx, []*entity.Entity{e})
	if err != nil {
		return nil, err
	}
	found := all[0]
	if slices.ContainsFunc(found, func(a *entity.Aspect) bool { return aspect.IsKey(u.Type, a.Name) }) {
		return found, nil
	}
	key, err := impliedKey(u)
	if key != nil {
		found = append(found, key)
	}
	return found, err
}

// impliedKey stands in for a key aspect that nobody has written, since DataHub gives every entity one. It is nil if the
// fields of the URN's type are not known.
func impliedKey(u urn.URN) (*entity.Aspect, error) {
	fields := u.Key()
	if fields == nil {
		return nil, nil
	}
	value, err := json.Marshal(fields)
	return &entity.Aspect{Name: aspect.KeyName(u.Type), AspectVersion: entity.AspectVersion{Value: value}}, err
}
