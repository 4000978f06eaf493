package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
)

var (
	// ownName finds where a URN's name begins, in the types of which each source has its own.
	ownName = regexp.MustCompile(`urn:li:(dataPlatform:|container:|corpuser:|(chart|dashboard|dataFlow):\()`)
	// creation finds the changes that a second run could not repeat.
	creation = regexp.MustCompile(`"changeType": *"CREATE\w*"`)
)

// connectorWorkload has N/2,000 copies of the files in the folder that -records names, each under its own platforms.
func connectorWorkload(s *server) {
	originals := must(filepath.Glob(filepath.Join(*records, "*.json")))
	if *records == "" || len(originals) == 0 {
		check(errors.New("the workload connectors needs -records, a folder of DataHub's *.json files"))
	}
	var paths []string
	for number := range *entities / 2000 {
		for _, original := range originals {
			path := filepath.Join(s.folder, fmt.Sprint(number, "-", filepath.Base(original)))
			text := ownName.ReplaceAll(must(os.ReadFile(original)), fmt.Appendf(nil, "${0}c%d-", number))
			check(os.WriteFile(path, creation.ReplaceAll(text, []byte(`"changeType": "UPSERT"`)), 0o600))
			paths = append(paths, path)
		}
	}
	var created int
	s.timeCommand("ingest", func() {
		created = int(s.command(append([]string{"ingest", "--run-id", "run-1"}, paths...)...).Get("entitiesCreated").Int())
	})
	s.timeCommand("ingest again", func() {
		s.expect(s.command(append([]string{"ingest", "--run-id", "run-2"}, paths...)...), "entitiesCreated", 0)
	})
	s.timeCommand("export", func() {
		s.expect(s.command("export", "--include-soft-deleted", "--output", filepath.Join(s.folder, "export.json")), "entities", created)
	})
	const deleted = "deletedEntities(first: 0) { totalCount }"
	s.operate("roll back the second run", "rollbackRun", `input: {runId: "run-2"}`, deleted, "deletedEntities.totalCount", 0)
	s.operate(fmt.Sprintf("roll back the first, of %d entities", created), "rollbackRun", `input: {runId: "run-1"}`,
		deleted, "deletedEntities.totalCount", created)
}
