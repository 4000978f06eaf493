package demo

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"winnow/internal/app"
)

// Each file maps URNs to aspects by name, which is easier to read than a record for each aspect.
//
//go:embed records
var recordFiles embed.FS

// loadMetadata ingests a good run, then a bad one, then edits that belong to no run. The edits come last because one of
// them is to a table that the bad run created, which makes that table unsafe to roll back.
func loadMetadata(ctx context.Context, a *app.App) error {
	for _, step := range []struct {
		file string
		run  *string
	}{
		{"nightly.json", new("nightly")},
		{"snowflake-misconfigured.json", new("snowflake-misconfigured")},
		{"edits.json", nil},
	} {
		records, err := readRecords(step.file)
		if err == nil {
			_, err = a.Ingest(ctx, records, step.run)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", step.file, err)
		}
	}
	return nil
}

// readRecords turns a file into DataHub's change proposals.
func readRecords(file string) ([][]byte, error) {
	text, err := recordFiles.ReadFile("records/" + file)
	if err != nil {
		return nil, err
	}
	var entities map[string]map[string]json.RawMessage
	if err := json.Unmarshal(text, &entities); err != nil {
		return nil, err
	}
	var records [][]byte
	for _, urn := range slices.Sorted(maps.Keys(entities)) {
		for _, name := range slices.Sorted(maps.Keys(entities[urn])) {
			record, err := json.Marshal(map[string]any{
				"entityUrn":  urn,
				"changeType": "UPSERT",
				"aspectName": name,
				"aspect":     map[string]any{"json": entities[urn][name]},
			})
			if err != nil {
				return nil, err
			}
			records = append(records, record)
		}
	}
	return records, nil
}
