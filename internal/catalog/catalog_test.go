package catalog_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"winnow/internal/catalog"
	"winnow/internal/fault"
	"winnow/internal/page"
	"winnow/internal/testkit/testdb"
)

func TestCreateAndAddLayer(t *testing.T) {
	f := setup(t)
	const id = "hrn:here:data::org:roads"
	f.ok(failure(f.Create(f.ctx, catalog.CreateInput{
		ID: id, Store: "cold", Layers: []catalog.LayerInput{{ID: "tiles"}}, NumberOfVersionsToKeep: new(10),
	})))
	f.ok(failure(f.AddLayer(f.ctx, id, catalog.LayerInput{ID: "flow", Type: catalog.Volatile})))
	f.refused(failure(f.AddLayer(f.ctx, id, catalog.LayerInput{ID: "tiles"})), fault.AlreadyExists)
	f.refused(failure(f.AddLayer(f.ctx, "other", catalog.LayerInput{ID: "tiles"})), fault.NotFound)

	c, none := f.get(id), (*int64)(nil)
	f.equal([]any{c.Name, c.Store, c.NumberOfVersionsToKeep(), c.MinimumVersion(), c.LatestVersion()}, []any{id, "cold", new(10), none, none})
	layers, err := c.Layers(f.ctx)
	f.ok(err)
	want := []*catalog.Layer{{ID: "tiles", Type: catalog.Versioned}, {ID: "flow", Type: catalog.Volatile}}
	f.equal(cmp.Diff(want, layers, cmpopts.IgnoreUnexported(catalog.Layer{})), "")
	f.equal(f.read(id, "tiles", 0), map[string]string{})
	f.equal(f.get("other") == nil, true)
}

func TestCreateRefusesBadInput(t *testing.T) {
	var many []catalog.LayerInput
	for i := range 1001 {
		many = append(many, catalog.LayerInput{ID: strconv.Itoa(i)})
	}
	type in = catalog.CreateInput
	for name, test := range map[string]struct {
		in   in
		code fault.Code
	}{
		"blank id":        {in{ID: " ", Store: "default"}, fault.InvalidInput},
		"long id":         {in{ID: strings.Repeat("x", 257), Store: "default"}, fault.LimitExceeded},
		"id in use":       {in{ID: "roads", Store: "default"}, fault.AlreadyExists},
		"blank name":      {in{ID: "new", Store: "default", Name: new("")}, fault.InvalidInput},
		"unknown store":   {in{ID: "new", Store: "hot"}, fault.NotFound},
		"keeps none":      {in{ID: "new", Store: "default", NumberOfVersionsToKeep: new(0)}, fault.InvalidInput},
		"layer twice":     {in{ID: "new", Store: "default", Layers: []catalog.LayerInput{{ID: "a"}, {ID: "a"}}}, fault.InvalidInput},
		"unknown type":    {in{ID: "new", Store: "default", Layers: []catalog.LayerInput{{ID: "a", Type: "STREAM"}}}, fault.InvalidInput},
		"too many layers": {in{ID: "new", Store: "default", Layers: many}, fault.LimitExceeded},
	} {
		t.Run(name, func(t *testing.T) {
			f := setup(t, "roads")
			f.refused(failure(f.Create(f.ctx, test.in)), test.code)
			f.equal(f.get("new") == nil, true)
		})
	}
}

func TestCatalogsArePagedInByteOrder(t *testing.T) {
	f := setup(t, "b", "a", "C")
	first, err := f.Catalogs(f.ctx, page.Request{First: 2})
	f.ok(err)
	rest, err := f.Catalogs(f.ctx, page.Request{First: 2, After: *first.PageInfo.EndCursor})
	f.ok(err)
	f.equal([]any{first.Nodes[0].ID, first.Nodes[1].ID, rest.Nodes[0].ID, rest.PageInfo.HasNextPage}, []any{"C", "a", "b", false})
}

func TestVersionsAreListedNewestFirstWithTheirDependencies(t *testing.T) {
	f := setup(t, "roads", "routes")
	f.history("roads", "r")
	f.history("routes", "1")
	f.ok(f.depend(1))
	f.clock.Advance(testdb.Day)
	f.history("routes", "3")
	f.minimum("routes", 2, force)

	first, err := f.get("routes").Versions(f.ctx, page.Request{First: 1})
	f.ok(err)
	f.equal([]any{first.Nodes[0].Version, first.Nodes[0].CreatedAt(), len(first.Nodes[0].Dependencies)}, []any{int64(3), f.clock.Now(), 0})
	rest, err := f.get("routes").Versions(f.ctx, page.Request{First: 5, After: *first.PageInfo.EndCursor})
	f.ok(err)
	total, err := rest.TotalCount(f.ctx)
	f.ok(err)
	f.equal([]any{total, len(rest.Nodes), rest.Nodes[0].Dependencies}, []any{int64(2), 1, []catalog.Dependency{{Catalog: "roads", Version: 1}}})
}

func TestPartitionCursorKeepsToItsVersion(t *testing.T) {
	f := setup(t, "roads")
	c := f.publish("roads", put("a", "p", "p"), put("a", "q", "q"))
	first, err := c.Partitions(f.ctx, "a", nil, page.Request{First: 1})
	f.ok(err)
	next := page.Request{First: 5, After: *first.PageInfo.EndCursor}
	f.publish("roads", drop("a", "q"), put("a", "r", "r"))

	rest, err := c.Partitions(f.ctx, "a", nil, next)
	f.ok(err)
	f.equal([]any{len(rest.Nodes), rest.Nodes[0].Name, rest.Nodes[0].Version}, []any{1, "q", new(int64(1))})
	f.refused(failure(c.Partitions(f.ctx, "a", new(int64(2)), next)), fault.InvalidInput)
	f.refused(failure(c.Partitions(f.ctx, "b", nil, next)), fault.InvalidInput)

	f.minimum("roads", 2, force)
	f.refused(failure(c.Partitions(f.ctx, "a", nil, next)), fault.VersionDeleted)
	f.refused(failure(rest.TotalCount(f.ctx)), fault.VersionDeleted)
}
