package behaviour

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"time"
)

// Four tables, in byte order, and two tags.
var a, b, c, d = table("a"), table("b"), table("c"), table("d")

const pii, gold = "urn:li:tag:pii", "urn:li:tag:gold"

func dataset(platform, name, env string) string {
	return fmt.Sprintf("urn:li:dataset:(urn:li:dataPlatform:%s,%s,%s)", platform, name, env)
}

func table(name string) string { return dataset("hive", name, "PROD") }

// tables returns n URNs in byte order.
func tables(prefix string, n int) []string {
	urns := make([]string, n)
	for i := range urns {
		urns[i] = table(fmt.Sprintf("%s%05d", prefix, i))
	}
	return urns
}

// record is a DataHub record.
type record map[string]any

func (r record) with(key string, value any) record {
	changed := maps.Clone(r)
	changed[key] = value
	return changed
}

func (r record) as(changeType string) record { return r.with("changeType", changeType) }
func (r record) by(run string) record        { return r.with("systemMetadata", record{"runId": run}) }

// put upserts an aspect, whose JSON is made from a format.
func put(urn, aspect, format string, args ...any) record {
	return record{
		"entityType": strings.Split(urn, ":")[2], "entityUrn": urn, "changeType": "UPSERT", "aspectName": aspect,
		"aspect": record{"json": json.RawMessage(fmt.Sprintf(format, args...))},
	}
}

func each(urns []string, build func(urn string) record) []record {
	records := make([]record, len(urns))
	for i, urn := range urns {
		records[i] = build(urn)
	}
	return records
}

// defined gives an entity of any type a defining aspect.
func defined(urn string) record { return put(urn, "subTypes", `{"typeNames": ["Sample"]}`) }

func described(urn, text string) record {
	return put(urn, "datasetProperties", `{"description": %q}`, text)
}

func removed(urn string) record        { return put(urn, "status", `{"removed": true}`) }
func inside(urn, parent string) record { return put(urn, "container", `{"container": %q}`, parent) }

func tagged(urn string, tags ...string) record {
	return put(urn, "globalTags", "%s", tagsJSON(tags...))
}

func tagsJSON(tags ...string) string { return `{"tags": ` + arrayOf(`{"tag": %q}`, tags) + "}" }

func addTag(urn, tag string) record {
	return put(urn, "globalTags", `[{"op": "add", "path": "/tags/%s", "value": {"tag": %[1]q}}]`, tag).as("PATCH")
}

func fedBy(urn string, upstreams ...string) record {
	return put(urn, "upstreamLineage", `{"upstreams": %s}`, arrayOf(`{"dataset": %q, "type": "COPY"}`, upstreams))
}

func ownedBy(urn string, owners ...string) record {
	return put(urn, "ownership", `{"owners": %s}`, arrayOf(`{"owner": %q, "type": "DATAOWNER"}`, owners))
}

func arrayOf(format string, items []string) string {
	elements := make([]string, len(items))
	for i, item := range items {
		elements[i] = fmt.Sprintf(format, item)
	}
	return "[" + strings.Join(elements, ", ") + "]"
}

// may returns the start of a day in May 2022.
func may(day int) time.Time { return time.Date(2022, time.May, day, 0, 0, 0, 0, time.UTC) }

func stamp(at time.Time) string { return at.Format(time.RFC3339Nano) }

func profile(urn string, day, rows int) record {
	return put(urn, "datasetProfile", `{"timestampMillis": %d, "rowCount": %d}`, may(day).UnixMilli(), rows)
}

// profiles gives a table one profile for each of the days, with the day as its row count.
func profiles(urn string, days ...int) (records []record) {
	for _, day := range days {
		records = append(records, profile(urn, day, day))
	}
	return records
}

func usage(urn string, day int) record {
	return put(urn, "datasetUsageStatistics", `{"timestampMillis": %d, "totalSqlQueries": 3}`, may(day).UnixMilli())
}
