package server_test

import (
	"archive/zip"
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"winnow/internal/server"
	"winnow/internal/testkit/apitest"
)

// Each archive holds the data folder of "winnow demo" as an earlier Winnow wrote it, a query, and that Winnow's answer.
func TestEarlierDataFoldersOpenWhole(t *testing.T) {
	archives, err := filepath.Glob("testdata/format-*.zip")
	if err != nil || len(archives) == 0 {
		t.Fatalf("found %v: %v", archives, err)
	}
	for _, archive := range archives {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			folder := unzip(t, archive)
			s := apitest.Start(t, onSQLite, apitest.WithConfig(func(config *server.Config) { config.DataDir = filepath.Join(folder, "data") }))
			answer := s.Do(readFile(t, folder, "query.graphql"))
			for field, want := range gjson.Parse(readFile(t, folder, "answer.json")).Map() {
				answer.Want(field, want.Raw)
			}
			s.Check()

			s.Do(`mutation { restoreEntity(input: {filter: {platform: "hive"}}) { dataRestored { objects } } }`).
				Want("restoreEntity.dataRestored.objects", "2")
			s.Do(`mutation { rollbackRun(input: {runId: "nightly"}, options: {force: true}) { irreversible } }`).
				Want("rollbackRun.irreversible", "true")
			s.Check()
		})
	}
}

func unzip(t *testing.T, path string) (folder string) {
	t.Helper()
	archive, err := zip.OpenReader(path)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	folder = t.TempDir()
	if err := os.CopyFS(folder, archive); err != nil {
		t.Fatal(err)
	}
	return folder
}

func readFile(t *testing.T, folder, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
