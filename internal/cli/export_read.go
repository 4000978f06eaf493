package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"winnow/internal/client"
	"winnow/internal/fault"
	"winnow/internal/recordfile"
)

// exportPageSize is how many entities one call reads, unless they turn out too large for one answer.
const exportPageSize = 200

const (
	exportFields    = "fragment exported on Entity { urn type aspects { name value } timeseriesAspects }"
	exportListQuery = `query($filter: EntityFilter, $status: StatusFilter!, $first: Int!, $after: String) {
		entities(filter: $filter, status: $status, first: $first, after: $after) {
			nodes { ...exported } pageInfo { hasNextPage endCursor } } } ` + exportFields
	exportSeriesQuery = `query($urn: String!, $aspect: String!, $first: Int!, $after: String) {
		entity(urn: $urn, includeDeleted: true) {
			timeseries(aspect: $aspect, first: $first, after: $after) { nodes { value } pageInfo { hasNextPage endCursor } } } }`
)

// exported is what exportFields selects.
type exported struct {
	URN, Type string
	Aspects   []struct {
		Name  string
		Value json.RawMessage
	}
	TimeseriesAspects []string
}

// exporter copies the selected entities from a server to a file, in byte order of their URNs.
type exporter struct {
	api       *client.Client
	out       *recordfile.Writer
	selection *exportSelection
	entities  int64
}

func (e *exporter) run(ctx context.Context) error {
	write := e.writeMatches
	if len(e.selection.urns) > 0 {
		write = e.writeNamed
	}
	if err := write(ctx); err != nil {
		return err
	}
	return e.out.Finish()
}

func (e *exporter) writeMatches(ctx context.Context) error {
	vars := client.Vars{"filter": e.selection.filter.input(), "status": e.selection.status(), "first": exportPageSize}
	for entity, err := range client.All[*exported](ctx, e.api, exportListQuery, vars, "entities") {
		if err == nil {
			err = e.writeEntity(ctx, entity)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *exporter) writeNamed(ctx context.Context) error {
	urns := slices.Compact(slices.Sorted(slices.Values(e.selection.urns)))
	for size := exportPageSize; len(urns) > 0; {
		page := urns[:min(size, len(urns))]
		found, err := e.readNamed(ctx, page)
		if len(page) > 1 && fault.Is(err, fault.LimitExceeded) {
			size = len(page) / 2
			continue
		} else if err != nil {
			return err
		}
		for i, urn := range page {
			entity := found[fmt.Sprint("e", i)]
			if entity == nil {
				return fault.New(fault.NotFound, "%s does not exist, or is soft-deleted and needs --include-soft-deleted", fault.Clip(urn))
			}
			if err := e.writeEntity(ctx, entity); err != nil {
				return err
			}
		}
		urns = urns[len(page):]
	}
	return nil
}

// readNamed returns the entities under the names e0, e1 and so on.
func (e *exporter) readNamed(ctx context.Context, urns []string) (found map[string]*exported, err error) {
	var variables, entities strings.Builder
	vars := client.Vars{"deleted": e.selection.status() != "LIVE"}
	for i, urn := range urns {
		vars[fmt.Sprint("e", i)] = urn
		fmt.Fprintf(&variables, ", $e%d: String!", i)
		fmt.Fprintf(&entities, " e%d: entity(urn: $e%[1]d, includeDeleted: $deleted) { ...exported }", i)
	}
	err = e.api.Do(ctx, fmt.Sprintf("query($deleted: Boolean!%s) {%s } %s", &variables, &entities, exportFields), vars, &found)
	return found, err
}

func (e *exporter) writeEntity(ctx context.Context, entity *exported) error {
	e.entities++
	for _, a := range entity.Aspects {
		if err := e.out.Upsert(entity.Type, entity.URN, a.Name, string(a.Value)); err != nil {
			return err
		}
	}
	for _, name := range entity.TimeseriesAspects {
		if err := e.writeSeries(ctx, entity, name); err != nil {
			return err
		}
	}
	return nil
}

func (e *exporter) writeSeries(ctx context.Context, entity *exported, name string) error {
	vars := client.Vars{"urn": entity.URN, "aspect": name, "first": client.MaxPageSize}
	for node, err := range client.All[struct{ Value json.RawMessage }](ctx, e.api, exportSeriesQuery, vars, "entity.timeseries") {
		if err != nil {
			return fmt.Errorf("reading %s of %s: %w", name, entity.URN, err)
		}
		if err := e.out.Upsert(entity.Type, entity.URN, name, string(node.Value)); err != nil {
			return err
		}
	}
	return nil
}
