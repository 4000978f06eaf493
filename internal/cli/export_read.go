package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"winnow/internal/client"
	"winnow/internal/fault"
	"winnow/internal/page"
	"winnow/internal/recordfile"
)

const (
	// exportPageSize is how many entities one call reads, unless they turn out too large for one answer.
	exportPageSize = 200
	// seriesStartSize is how many values of each of their time series the next call reads. With four series an entity,
	// that call is still within the server's limit on cost.
	seriesStartSize = 100
)

const (
	exportFields    = "{ urn type aspects { name value } timeseriesAspects }"
	exportListQuery = `query($filter: EntityFilter, $status: StatusFilter!, $first: Int!, $after: String) {
		entities(filter: $filter, status: $status, first: $first, after: $after) {
			nodes ` + exportFields + ` pageInfo { hasNextPage endCursor } } }`
	seriesFields      = "{ nodes { value } pageInfo { hasNextPage endCursor } }"
	exportSeriesQuery = `query($urn: String!, $aspect: String!, $first: Int!, $after: String) {
		entity(urn: $urn, includeDeleted: true) { timeseries(aspect: $aspect, first: $first, after: $after) ` + seriesFields + ` } }`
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

// seriesValue is a node of seriesFields.
type seriesValue struct{ Value json.RawMessage }

// seriesStart is the first page of a time series. The page is nil if it has not been read.
type seriesStart struct{ Timeseries *client.Page[seriesValue] }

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
	vars := client.Vars{"filter": e.selection.filter.input(), "status": e.selection.status()}
	for entities, err := range client.Pages[*exported](ctx, e.api, exportListQuery, vars, "entities", exportPageSize) {
		if err == nil {
			err = e.writeEntities(ctx, entities)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *exporter) writeNamed(ctx context.Context) error {
	urns := slices.Compact(slices.Sorted(slices.Values(e.selection.urns)))
	for size := exportPageSize; len(urns) > 0; urns = urns[size:] {
		size = min(size, len(urns))
		entities, err := client.Fit(&size, func() ([]*exported, error) { return e.readNamed(ctx, urns[:size]) })
		if err != nil {
			return err
		}
		if i := slices.Index(entities, nil); i >= 0 {
			return fault.New(fault.NotFound, "%s does not exist, or is soft-deleted and needs --include-soft-deleted", fault.Clip(urns[i]))
		}
		if err := e.writeEntities(ctx, entities); err != nil {
			return err
		}
	}
	return nil
}

// readNamed gives nil for an entity that it does not find.
func (e *exporter) readNamed(ctx context.Context, urns []string) ([]*exported, error) {
	fields := make([]string, len(urns))
	for i, urn := range urns {
		fields[i] = fmt.Sprintf("entity(urn: %s, includeDeleted: %t) %s", client.Quote(urn), e.selection.status() != "LIVE", exportFields)
	}
	return client.Fields[*exported](ctx, e.api, fields)
}

func (e *exporter) writeEntities(ctx context.Context, entities []*exported) error {
	starts, err := e.readStarts(ctx, entities)
	if err != nil {
		return err
	}
	for _, entity := range entities {
		e.entities++
		for _, a := range entity.Aspects {
			if err := e.out.Upsert(entity.Type, entity.URN, a.Name, string(a.Value)); err != nil {
				return err
			}
		}
		for _, name := range entity.TimeseriesAspects {
			if err := e.writeSeries(ctx, entity, name, starts[0]); err != nil {
				return err
			}
			starts = starts[1:]
		}
	}
	return nil
}

// readStarts reads the start of each of the entities' time series, in order and in one call. Most series end there.
func (e *exporter) readStarts(ctx context.Context, entities []*exported) ([]seriesStart, error) {
	var fields []string
	for _, entity := range entities {
		for _, name := range entity.TimeseriesAspects {
			fields = append(fields, fmt.Sprintf("entity(urn: %s, includeDeleted: true) { timeseries(aspect: %s, first: %d) %s }",
				client.Quote(entity.URN), client.Quote(name), seriesStartSize, seriesFields))
		}
	}
	starts, err := client.Fields[seriesStart](ctx, e.api, fields)
	if fault.Is(err, fault.LimitExceeded) {
		return make([]seriesStart, len(fields)), nil // Each is then read by itself, in pages that fit.
	}
	return starts, err
}

func (e *exporter) writeSeries(ctx context.Context, entity *exported, name string, start seriesStart) error {
	write := func(nodes []seriesValue) error {
		for _, node := range nodes {
			if err := e.out.Upsert(entity.Type, entity.URN, name, string(node.Value)); err != nil {
				return err
			}
		}
		return nil
	}
	vars := client.Vars{"urn": entity.URN, "aspect": name}
	if first := start.Timeseries; first != nil {
		if err := write(first.Nodes); err != nil || !first.PageInfo.HasNextPage {
			return err
		}
		vars["after"] = first.PageInfo.EndCursor
	}
	for nodes, err := range client.Pages[seriesValue](ctx, e.api, exportSeriesQuery, vars, "entity.timeseries", page.MaxSize) {
		if err != nil {
			return fmt.Errorf("reading %s of %s: %w", name, entity.URN, err)
		}
		if err := write(nodes); err != nil {
			return err
		}
	}
	return nil
}
