package datahub

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"winnow/internal/aspect"
	"winnow/internal/fault"
	"winnow/internal/urn"
)

// usage is a usage aggregation, the form that datasetUsageStatistics had before it was an aspect.
type usage struct {
	Bucket   *int64 `json:"bucket"`
	Duration string `json:"duration"`
	Resource string `json:"resource"`
	Metrics  *struct {
		UniqueUserCount jsontext.Value `json:"uniqueUserCount"`
		Users           jsontext.Value `json:"users"`
		TotalSQLQueries jsontext.Value `json:"totalSqlQueries"`
		TopSQLQueries   jsontext.Value `json:"topSqlQueries"`
		Fields          []struct {
			FieldName jsontext.Value `json:"fieldName"`
			Count     jsontext.Value `json:"count"`
		} `json:"fields"`
	} `json:"metrics"`
}

// write restates the aggregation as the aspect. What is absent becomes null, which normalising drops.
func (g *usage) write() (aspect.Write, error) {
	u, err := urn.Parse(g.Resource)
	if err != nil {
		return aspect.Write{}, fault.At(err, "resource")
	}
	if g.Duration == "" {
		return aspect.Write{}, fault.Invalid("a usage aggregation needs a duration, such as DAY")
	}
	value := map[string]any{
		"timestampMillis":  g.Bucket,
		"eventGranularity": map[string]any{"unit": g.Duration, "multiple": 1},
	}
	if m := g.Metrics; m != nil {
		value["uniqueUserCount"] = m.UniqueUserCount
		value["userCounts"] = m.Users
		value["totalSqlQueries"] = m.TotalSQLQueries
		value["topSqlQueries"] = m.TopSQLQueries
		if m.Fields != nil {
			counts := make([]map[string]jsontext.Value, len(m.Fields))
			for i, field := range m.Fields {
				counts[i] = map[string]jsontext.Value{"fieldPath": field.FieldName, "count": field.Count}
			}
			value["fieldCounts"] = counts
		}
	}
	raw, err := json.Marshal(value)
	if err != nil {
		return aspect.Write{}, err
	}
	return aspect.NewWrite(u, "datasetUsageStatistics", aspect.Upsert, raw)
}
