package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize"
)

// fileWorkload compares "winnow ingest" with GraphQL calls of the same records, each on an empty server.
func fileWorkload(s *server) {
	path := filepath.Join(s.folder, "records.json")
	// The records are made beforehand, or the server would catch up on its background work between the timed calls.
	datasets := writeDatasets(path, *fileSize*humanize.MByte)

	direct := startServer(filepath.Dir(s.folder))
	defer direct.stop()
	direct.time("the file's records through GraphQL", func() {
		direct.ingest("run-1", len(datasets), entitiesPerCall, func(i int) []json.RawMessage { return datasets[i] })
	})

	s.timeCommand("winnow ingest", func() { s.expect(s.command("ingest", path), "records", 10*len(datasets)) })
}

// writeDatasets writes a JSON array of the records of one dataset after another, up to a size, and returns them.
func writeDatasets(path string, size int64) (datasets [][]json.RawMessage) {
	file := must(os.Create(path))
	out, written, separator := bufio.NewWriter(file), int64(0), "[\n"
	for i := 0; written < size; i++ {
		datasets = append(datasets, datasetRecords(i, 1))
		for _, record := range datasets[i] {
			written += int64(must(fmt.Fprintf(out, "%s%s", separator, record)))
			separator = ",\n"
		}
	}
	must(out.WriteString("\n]\n"))
	check(out.Flush())
	check(file.Close())
	return datasets
}
