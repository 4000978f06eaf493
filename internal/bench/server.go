package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"
)

const token = "a-token-for-one-benchmark-run"

func build(folder string) string {
	path := filepath.Join(folder, "winnow")
	command := exec.Command("go", "build", "-o", path, "winnow")
	command.Stderr = os.Stderr
	check(command.Run())
	return path
}

// server is a winnow process on an empty data folder.
type server struct {
	url, folder, schema string
	process             *exec.Cmd
	// busy adds up the time spent in calls.
	busy time.Duration
	// clientMemory is the peak of the last command.
	clientMemory string
}

func startServer(parent string) *server {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	address := listener.Addr().String()
	check(listener.Close())
	s := &server{url: "http://" + address, folder: must(os.MkdirTemp(parent, "data-"))}
	s.process = exec.Command(*binary, "serve", "--listen", address, "--data-dir", s.folder)
	s.process.Env = append(os.Environ(), "WINNOW_ADMIN_TOKEN="+token)
	if *database != "" {
		s.schema = "bench_" + strings.ToLower(rand.Text())
		administer("CREATE SCHEMA " + s.schema)
	}
	s.process.Env = append(s.process.Env, "WINNOW_DATABASE="+*database, "PGOPTIONS=-c search_path="+s.schema)
	var log bytes.Buffer
	s.process.Stderr = &log
	check(s.process.Start())
	for range 500 {
		if response, err := http.Get(s.url + "/readyz"); err == nil {
			check(response.Body.Close())
			return s
		}
		time.Sleep(20 * time.Millisecond)
	}
	s.stop()
	panic(failure{fmt.Errorf("the server did not start: %s", &log)})
}

func (s *server) stop() {
	_ = s.process.Process.Kill() // It may have ended by itself.
	_ = s.process.Wait()
	check(os.RemoveAll(s.folder))
	if s.schema != "" {
		administer("DROP SCHEMA " + s.schema + " CASCADE")
	}
}

func administer(statement string) {
	ctx := context.Background()
	conn := must(pgx.Connect(ctx, *database))
	must(conn.Exec(ctx, statement))
	check(conn.Close(ctx))
}

func (s *server) peakMemory() string {
	peak, _ := peakMemoryOf(s.process.Process)
	return peak
}

func peakMemoryOf(process *os.Process) (peak string, known bool) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Pid))
	match := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status)
	if match == nil {
		return "not known on this system", false
	}
	return fmt.Sprint(must(strconv.Atoi(string(match[1])))/1024, " MiB"), true
}

// post sends a JSON body, and returns the answer.
func (s *server) post(path string, body []byte) gjson.Result {
	return gjson.ParseBytes(s.send(http.MethodPost, path, body))
}

func (s *server) send(method, path string, body []byte) []byte {
	request := must(http.NewRequest(method, s.url+path, bytes.NewReader(body)))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+token)
	start := time.Now()
	response, err := http.DefaultClient.Do(request)
	check(err)
	answer := must(io.ReadAll(response.Body))
	s.busy += time.Since(start)
	check(response.Body.Close())
	if response.StatusCode >= http.StatusMultipleChoices || gjson.GetBytes(answer, "errors").Exists() {
		check(fmt.Errorf("%s: %s: %.500s", path, response.Status, answer))
	}
	return answer
}

type object = map[string]any

// call runs a GraphQL operation, and returns its data.
func (s *server) call(query string, variables object) gjson.Result {
	return s.post("/graphql", must(json.Marshal(object{"query": query, "variables": variables}))).Get("data")
}

// expect keeps a fast wrong answer from passing for a result.
func (s *server) expect(data gjson.Result, path string, want any) {
	if got := data.Get(path).Raw; got != fmt.Sprint(want) {
		check(fmt.Errorf("%s is %.500s, want %v", path, got, want))
	}
}

// time prints how long the calls that fn makes take.
func (s *server) time(name string, fn func()) {
	s.median(name, 1, func(int) { fn() })
}

// median is time for the middle one of several rounds.
func (s *server) median(name string, rounds int, fn func(round int)) {
	times := make([]time.Duration, rounds)
	for i := range times {
		s.busy = 0
		fn(i)
		times[i] = s.busy
	}
	slices.Sort(times)
	printRow("  "+name, fmt.Sprintf("%.4f", times[rounds/2].Seconds()))
}

// operate times the dry run of an operation, and then its plan. Both must give want at a path of the report.
func (s *server) operate(name, mutation, arguments, selection, path string, want any) {
	query := fmt.Sprintf("mutation($dry: Boolean!, $plan: ID) { report: %s(%s, dryRun: $dry, options: {plan: $plan}) { plan %s } }",
		mutation, arguments, selection)
	var preview gjson.Result
	s.time(name+", dry run", func() { preview = s.call(query, object{"dry": true}) })
	s.expect(preview, "report."+path, want)
	s.time(name, func() {
		s.expect(s.call(query, object{"dry": false, "plan": preview.Get("report.plan").Str}), "report."+path, want)
	})
}
