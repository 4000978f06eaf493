package aspect

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// A patch addresses fineGrainedLineages one edge at a time, as operation/downstream/query/upstream. The array holds
// one element for each operation, downstream and query, with all its upstreams and their lowest confidence.
const (
	none            = "NONE"
	confidenceField = "confidenceScore"
	fullConfidence  = "1.0"
)

var lineageKey = arrayKey{
	{name: "transformOperation", absent: none},
	{name: "downstreams"},
	{name: "query", absent: none},
}

func (e edit) inLineages(items *list, path []string) bool {
	if _, ok := parseIndex(path[0], 0); ok {
		return e.atIndex(items, path)
	}
	if len(path) == 3 && strings.HasPrefix(path[2], "urn:li:schemaField:") {
		path = []string{path[0], path[1], none, path[2]} // older clients name no query
	}
	if len(path) != len(lineageKey)+1 {
		return e.op == opRemove && e.atKey(items, lineageKey, path)
	}
	group, upstream := path[:len(lineageKey)], path[len(lineageKey):]

	slots, applied := items.find(lineageKey, group), false
	for _, slot := range slots {
		upstreams := items.slots[slot].get("upstreams").array()
		if upstreams == nil || len(upstreams.find(byValue, upstream)) == 0 {
			continue
		}
		applied = true
		if e.op != opRemove {
			e.addEdge(items.slots[slot], upstream[0])
		} else if e.atKey(upstreams, byValue, upstream); upstreams.size == 0 {
			items.take(slot)
		}
	}
	if applied || e.op != opAdd {
		return applied
	}
	if len(slots) == 0 {
		slots = append(slots, len(items.slots))
		items.push(newLineage(group))
	}
	e.addEdge(items.slots[slots[0]], upstream[0])
	return true
}

func newLineage(group []string) *node {
	lineage := newNode(`{"downstreamType":"FIELD","downstreams":[],"upstreamType":"FIELD_SET"}`)
	lineage.set("transformOperation", newString(group[0]))
	lineage.get("downstreams").array().push(newString(group[1]))
	return lineageKey.fill(lineage, group)
}

// addEdge makes upstream one of the lineage's upstreams. It changes no key field.
func (e edit) addEdge(lineage *node, upstream string) {
	if !lineage.get("upstreams").isArray() {
		lineage.set("upstreams", newArray())
	}
	upstreams := lineage.get("upstreams").array()
	if len(upstreams.find(byValue, []string{upstream})) == 0 {
		upstreams.push(newString(upstream))
	}

	value := newNode(e.value)
	for _, field := range []string{"upstreamType", "downstreamType"} {
		if given := value.get(field); given != nil {
			lineage.set(field, given)
		}
	}
	// Older clients send the bare number.
	given := confidence(cmp.Or(value.get(confidenceField), value))
	if upstreams.size == 1 || given.Num < confidence(lineage.get(confidenceField)).Num {
		lineage.set(confidenceField, newNode(given.Raw))
	}
}

// confidence reads a score, which is full unless a number says otherwise.
func confidence(score *node) gjson.Result {
	if score != nil {
		if number := gjson.Parse(score.raw); number.Type == gjson.Number {
			return number
		}
	}
	return gjson.Parse(fullConfidence)
}
