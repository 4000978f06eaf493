package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/tidwall/gjson"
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
	s.steps = direct.steps

	s.expect(s.command("ingest", path), "records", 10*len(datasets))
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

// command times a client command from its start to its end, and returns its result.
func (s *server) command(name string, args ...string) gjson.Result {
	command := exec.Command(*binary, append([]string{name, "--json", "--server", s.url}, args...)...)
	command.Env = append(os.Environ(), "WINNOW_TOKEN="+token)
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	start := time.Now()
	check(command.Start())
	ended := make(chan error)
	go func() { ended <- command.Wait() }()

	// The system forgets a process's peak when it ends, so this keeps the last one seen.
	memory := "not known"
	for {
		select {
		case <-time.After(50 * time.Millisecond):
			if peak, ok := peakMemoryOf(command.Process); ok {
				memory = peak
			}
		case err := <-ended:
			if err != nil {
				check(fmt.Errorf("winnow %s: %w: %s", name, err, &stderr))
			}
			s.steps = append(s.steps, step{fmt.Sprintf("winnow %s (peak memory %s)", name, memory), time.Since(start)})
			return gjson.ParseBytes(stdout.Bytes())
		}
	}
}
