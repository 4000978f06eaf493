package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"winnow/internal/client"
	"winnow/internal/fault"
	"winnow/internal/recordfile"
)

// How many entities, or time-series values, one call reads. Nothing tells their size beforehand, so the pages are small
// enough for all of them to be large.
const (
	exportPageSize   = 20
	exportSeriesSize = 200
)

const exportSeriesQuery = `query($urn: String!, $aspect: String!, $first: Int!, $after: String) {
	entity(urn: $urn, includeDeleted: true) {
		timeseries(aspect: $aspect, first: $first, after: $after) { nodes { value } pageInfo { hasNextPage endCursor } } } }`

// exporter copies the selected entities from a server to a file.
type exporter struct {
	api       *client.Client
	out       *recordfile.Writer
	selection *exportSelection
	entities  int64
}

// entitiesQuery asks for the entities $e0, $e1 and so on, under the same names.
func entitiesQuery(count int) string {
	var variables, entities strings.Builder
	for i := range count {
		fmt.Fprintf(&variables, ", $e%d: String!", i)
		fmt.Fprintf(&entities, " e%d: entity(urn: $e%[1]d, includeDeleted: $deleted) { ...exported }", i)
	}
	return fmt.Sprintf("query($deleted: Boolean!%s) {%s } fragment exported on Entity { urn type aspects { name value } timeseriesAspects }",
		&variables, &entities)
}

func (e *exporter) run(ctx context.Context) error {
	var page []string
	for urn, err := range e.selection.all(ctx, e.api) {
		if err != nil {
			return err
		}
		if page = append(page, urn); len(page) == exportPageSize {
			if err := e.writePage(ctx, page); err != nil {
				return err
			}
			page = page[:0]
		}
	}
	if len(page) > 0 {
		if err := e.writePage(ctx, page); err != nil {
			return err
		}
	}
	return e.out.Finish()
}

func (e *exporter) writePage(ctx context.Context, urns []string) error {
	vars := client.Vars{"deleted": e.selection.status() != "LIVE"}
	for i, urn := range urns {
		vars[fmt.Sprint("e", i)] = urn
	}
	var found map[string]json.RawMessage
	err := e.api.Do(ctx, entitiesQuery(len(urns)), vars, &found)
	if half := len(urns) / 2; half > 0 && fault.Is(err, fault.LimitExceeded) {
		if err := e.writePage(ctx, urns[:half]); err != nil {
			return err
		}
		return e.writePage(ctx, urns[half:])
	} else if err != nil {
		return err
	}
	for i, urn := range urns {
		// An entity that was listed and is now gone has been deleted meanwhile, and is left out.
		if entity := gjson.ParseBytes(found[fmt.Sprint("e", i)]); entity.IsObject() {
			if err := e.writeEntity(ctx, entity); err != nil {
				return err
			}
		} else if len(e.selection.urns) > 0 {
			return fault.New(fault.NotFound, "%s does not exist, or is soft-deleted and needs --include-soft-deleted", fault.Clip(urn))
		}
	}
	return nil
}

func (e *exporter) writeEntity(ctx context.Context, entity gjson.Result) error {
	e.entities++
	fields := entity.Map()
	entityType, urn := fields["type"].Str, fields["urn"].Str
	for _, a := range fields["aspects"].Array() {
		if err := e.out.Upsert(entityType, urn, a.Get("name").Str, a.Get("value").Raw); err != nil {
			return err
		}
	}
	for _, name := range fields["timeseriesAspects"].Array() {
		if err := e.writeSeries(ctx, entityType, urn, name.Str); err != nil {
			return err
		}
	}
	return nil
}

func (e *exporter) writeSeries(ctx context.Context, entityType, urn, name string) error {
	vars := client.Vars{"urn": urn, "aspect": name, "first": exportSeriesSize}
	for node, err := range client.All[struct{ Value json.RawMessage }](ctx, e.api, exportSeriesQuery, vars, "entity.timeseries") {
		if err != nil {
			return fmt.Errorf("reading %s of %s: %w", name, urn, err)
		}
		if err := e.out.Upsert(entityType, urn, name, string(node.Value)); err != nil {
			return err
		}
	}
	return nil
}
