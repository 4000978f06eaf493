package gms

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"winnow/internal/fault"
	"winnow/internal/rest"
	"winnow/internal/urn"
)

// entityItem is an entity in the body of an OpenAPI write.
type entityItem struct {
	URN     string                `json:"urn"`
	Aspects map[string]aspectItem `json:",embed"`
}

type aspectItem struct {
	Value          jsontext.Value    `json:"value"`
	SystemMetadata jsontext.Value    `json:"systemMetadata"`
	Headers        map[string]string `json:"headers"`
}

// writeEntities restates each aspect as a proposal.
func (s service) writeEntities(r *http.Request) (any, error) {
	if err := checkParameters(r, "async", "systemMetadata"); err != nil {
		return nil, err
	}
	items, err := rest.Decode[[]entityItem](r, envelope)
	if err != nil {
		return nil, err
	}
	var records [][]byte
	written := make([]object, len(items))
	for i, item := range items {
		if item.URN == "" || len(item.Aspects) == 0 {
			return nil, fault.Invalid("item %d of the body needs a urn and at least one aspect", i)
		}
		for _, name := range slices.Sorted(maps.Keys(item.Aspects)) {
			a := item.Aspects[name]
			record, err := json.Marshal(object{
				"entityType": r.PathValue("type"), "entityUrn": item.URN, "changeType": a.changeType(r.Method),
				"aspectName": name, "aspect": object{"json": a.Value}, "systemMetadata": a.SystemMetadata, "headers": a.Headers,
			}, envelope)
			if err != nil {
				return nil, err
			}
			records = append(records, record)
		}
		written[i] = object{"urn": item.URN}
	}
	return written, s.ingest(r.Context(), records)
}

func (a aspectItem) changeType(method string) string {
	if method == http.MethodPatch {
		return "PATCH"
	}
	// This route has no change type, so the header is all that is left of a conditional CREATE.
	for name := range a.Headers {
		if strings.EqualFold(name, "If-None-Match") {
			return "CREATE"
		}
	}
	return "UPSERT"
}

func (s service) deleteEntity(r *http.Request) (any, error) {
	if err := checkParameters(r, "async"); err != nil {
		return nil, err
	}
	u, err := urn.Parse(r.PathValue("urn"))
	if err != nil {
		return nil, err
	}
	if entityType := r.PathValue("type"); !strings.EqualFold(entityType, u.Type) {
		return nil, fault.Invalid("the path names the type %q, but the URN is that of a %s", fault.Clip(entityType), u.Type)
	}
	return s.delete(r.Context(), deleteInput{URN: u.Text})
}

// checkParameters refuses the query parameters that are not listed. DataHub has some that narrow a write or a delete.
func checkParameters(r *http.Request, known ...string) error {
	for name := range r.URL.Query() {
		if !slices.Contains(known, name) {
			return fault.Invalid("Winnow does not support the parameter %q here", fault.Clip(name))
		}
	}
	return nil
}
