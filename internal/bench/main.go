// Command bench times Winnow through a real server with its default, durable settings.
//
//	go run ./internal/bench [-entities N] [-partitions P] [-file-size MB] [-records FOLDER] [-database URL] [workload...]
//
// Only the calls are timed, from sending the request to reading the whole answer; generating input is not.
package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

var (
	entities   = flag.Int("entities", 100_000, "the size of each workload but versions, which its comment relates to this number")
	partitions = flag.Int("partitions", 10_000, "partitions in the version workload")
	fileSize   = flag.Int64("file-size", 1000, "megabytes in the file workload")
	records    = flag.String("records", "", "a folder of DataHub's *.json files, for the workload connectors")
	database   = flag.String("database", "", "a postgres:// URL, at which each workload makes and drops a schema (default: SQLite)")
	binary     = flag.String("binary", "", "the winnow to run (default: build this one)")
)

var workloads = map[string]func(*server){
	"entities":   entityWorkload,
	"file":       fileWorkload,
	"versions":   versionWorkload,
	"interfaces": interfaceWorkload,
	"calls":      callWorkload,
	"connectors": connectorWorkload,
	"schemas":    schemaWorkload,
	"tag":        tagWorkload,
	"series":     seriesWorkload,
	"nightly":    nightlyWorkload,
	"patches":    patchWorkload,
	"containers": containerWorkload,
	"history":    historyWorkload,
	"table":      tableWorkload,
	"bin":        binWorkload,
}

func main() {
	flag.Parse()
	names := flag.Args()
	if len(names) == 0 {
		names = []string{"entities", "versions"}
	}
	if err := run(names); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// failure carries an error out of a workload, which would otherwise be mostly error checks.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func run(names []string) (err error) {
	defer func() {
		switch caught := recover().(type) {
		case nil:
		case failure:
			err = caught
		default:
			panic(caught)
		}
	}()
	for _, name := range names {
		if workloads[name] == nil {
			return fmt.Errorf("there is no workload %q; choose from %s", name, strings.Join(slices.Sorted(maps.Keys(workloads)), ", "))
		}
	}
	folder := must(os.MkdirTemp("", "winnow-bench-"))
	defer os.RemoveAll(folder)
	if *binary == "" {
		*binary = build(folder)
	}
	for _, name := range names {
		runWorkload(folder, name)
	}
	return nil
}

func runWorkload(folder, name string) {
	s := startServer(folder)
	defer s.stop()
	printRow(name, "seconds")
	workloads[name](s)
	printRow("  peak memory of the server", s.peakMemory())
	s.expect(s.call("{ check { problems } }", nil), "check.problems", "[]")
}

// printRow prints a line of the table at once, since a large workload takes many minutes.
func printRow(name, figure string) {
	fmt.Printf("%-64s  %s\n", name, figure)
}
