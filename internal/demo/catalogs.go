package demo

import (
	"context"
	"encoding/base64"
	"fmt"

	"winnow/internal/catalog"
	"winnow/internal/objstore"
)

const (
	zonesCatalog  = "delivery-zones"
	routesCatalog = "delivery-routes"
	zoneVersions  = 12
)

var zones = []string{"north", "east", "south", "west"}

// loadCatalogs publishes a catalog with a dozen versions, and a second that was built from the tenth and so keeps it
// from being deleted.
func loadCatalogs(ctx context.Context, catalogs *catalog.Service) error {
	for _, in := range []catalog.CreateInput{
		{ID: zonesCatalog, Name: new("Delivery zones"), Layers: []catalog.LayerInput{
			{ID: "boundaries"}, {ID: "fees"}, {ID: "free-slots", Type: catalog.Volatile},
		}},
		{ID: routesCatalog, Name: new("Delivery routes"), Layers: []catalog.LayerInput{{ID: "routes"}}},
	} {
		in.Store = objstore.DefaultName
		if _, err := catalogs.Create(ctx, in); err != nil {
			return err
		}
	}
	for version := 1; version <= zoneVersions; version++ {
		if _, err := catalogs.Publish(ctx, catalog.PublishInput{Catalog: zonesCatalog, Changes: zoneChanges(version)}); err != nil {
			return err
		}
	}
	_, err := catalogs.Publish(ctx, catalog.PublishInput{
		Catalog:      routesCatalog,
		Changes:      []catalog.PartitionChange{put("routes", "weekdays", `{"vans":[["north","east"],["south","west"]]}`)},
		Dependencies: []catalog.Dependency{{Catalog: zonesCatalog, Version: 10}},
	})
	return err
}

// zoneChanges sets every zone's fee in each version but redraws only one zone, so that old versions share files with
// new ones.
func zoneChanges(version int) []catalog.PartitionChange {
	var changes []catalog.PartitionChange
	for i, zone := range zones {
		changes = append(changes,
			put("fees", zone, fmt.Sprintf(`{"zone":%q,"cents":%d}`, zone, 290+20*i+5*version)),
			put("free-slots", zone, fmt.Sprintf(`{"zone":%q,"slots":%d}`, zone, 40-i-version)))
		if version == 1 || version%len(zones) == i {
			changes = append(changes, put("boundaries", zone, fmt.Sprintf(`{"zone":%q,"radiusMetres":%d}`, zone, 4000+250*version)))
		}
	}
	return changes
}

func put(layer, partition, content string) catalog.PartitionChange {
	return catalog.PartitionChange{Layer: layer, Partition: partition, Data: new(base64.StdEncoding.EncodeToString([]byte(content)))}
}
