package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

const (
	publications = 150
	churn        = 100
	versionsKept = 10
)

func (s *server) publish(version int, names []int) {
	changes := make([]object, len(names))
	for i, n := range names {
		changes[i] = object{"layer": "tiles", "partition": fmt.Sprintf("p%07d", n), "data": []byte(filler(512, n, version))}
	}
	s.call("mutation($in: PublishInput!) { publish(input: $in) { latestVersion } }", object{"in": object{"catalog": "map", "changes": changes}})
}

// publishAll publishes n partitions, in no order.
func (s *server) publishAll(n int) {
	for some := range slices.Chunk(rand.New(rand.NewPCG(3, 4)).Perm(n), 50_000) { // A body holds about 80,000 of them.
		s.publish(0, some)
	}
}

func versionWorkload(s *server) {
	random := rand.New(rand.NewPCG(1, 2))
	s.call(`mutation { createCatalog(input: {id: "map", layers: [{id: "tiles"}]}) { id } }`, nil)
	s.time("publish every partition", func() { s.publishAll(*partitions) })
	s.median("one publication", publications, func(round int) { s.publish(round+1, random.Perm(*partitions)[:churn]) })

	minimum := s.call(`{ catalog(id: "map") { latestVersion } }`, nil).Get("catalog.latestVersion").Int() - versionsKept + 1
	s.operate("expire all but ten versions", "setMinimumVersion", fmt.Sprintf(`input: {catalog: "map", version: %d}`, minimum),
		"dataErased { objects }", "dataErased.objects", (publications-versionsKept+1)*churn)

	s.time("list the oldest version kept", func() {
		listed := 0
		for after := any(nil); listed < *partitions; {
			page := s.call(`query($version: Int64, $after: String) { catalog(id: "map") {
				partitions(layer: "tiles", version: $version, first: 1000, after: $after) { nodes { name dataHandle } pageInfo { endCursor } } } }`,
				object{"version": minimum, "after": after}).Get("catalog.partitions")
			size := min(1000, *partitions-listed)
			s.expect(page, "nodes.#", size)
			listed, after = listed+size, page.Get("pageInfo.endCursor").Str
		}
	})
}
