package cli_test

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"winnow/internal/cli"
	"winnow/internal/testkit/apitest"
)

// process is a command that serves.
type process struct {
	url            string
	stdout, stderr apitest.Buffer
	listening      chan string
	// stop ends the command, and returns its exit status.
	stop func() int
}

// Write takes the command's log.
func (p *process) Write(line []byte) (int, error) {
	if gjson.GetBytes(line, "message").String() == "listening" {
		p.listening <- gjson.GetBytes(line, "url").String()
	}
	return p.stderr.Write(line)
}

func start(t *testing.T, args ...string) *process {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	p, exited := &process{listening: make(chan string, 1)}, make(chan int, 1)
	go func() { exited <- cli.Run(ctx, args, nil, &p.stdout, p) }()
	p.stop = sync.OnceValue(func() int { cancel(); return <-exited })
	select {
	case p.url = <-p.listening:
		t.Cleanup(func() { p.stop() })
	case status := <-exited:
		t.Fatalf("exit status %d: %s", status, &p.stderr)
	}
	return p
}

func (p *process) ask(t *testing.T, token, query string) gjson.Result {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, p.url+"/graphql", strings.NewReader(`{"query":"`+query+`"}`))
	if err != nil {
		t.Fatal(err)
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + token}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("status %d, %s, %v", response.StatusCode, body, err)
	}
	return gjson.GetBytes(body, "data")
}

// isolate keeps the developer's own settings and default port out of a test.
func isolate(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "WINNOW_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("WINNOW_LISTEN", "127.0.0.1:0")
}

func TestPlainWinnowServes(t *testing.T) {
	isolate(t)
	p := start(t)
	text, err := os.ReadFile(filepath.Join("winnow-data", "admin-token"))
	if err != nil {
		t.Fatal(err)
	}
	token := strings.TrimSpace(string(text))
	if url := p.ask(t, token, "{ stores { url } }").Get("stores.0.url").String(); !strings.HasSuffix(url, "/winnow-data/store") {
		t.Errorf("the default store is at %s", url)
	}
	if status := p.stop(); status != 0 {
		t.Errorf("exit status %d", status)
	}
	if p.stdout.String() != "" {
		t.Errorf("printed %q, though not on a terminal", &p.stdout)
	}
	for line := range strings.Lines(p.stderr.String()) {
		if !gjson.Valid(line) || strings.Contains(line, token) {
			t.Errorf("logged %s", line)
		}
	}
}

func TestFlagsOverrideVariables(t *testing.T) {
	isolate(t)
	store := func(name string) string { return name + "=" + apitest.FileURL(t.TempDir()) }
	t.Setenv("WINNOW_ADMIN_TOKEN", "secret")
	t.Setenv("WINNOW_DATA_DIR", "from-variable")
	t.Setenv("WINNOW_STORE", store("a")+","+store("b"))
	for _, c := range []struct {
		args           []string
		folder, stores string
	}{
		{[]string{"serve"}, "from-variable", `["a","b","default"]`},
		{[]string{"serve", "--data-dir", "from-flag", "--store", store("c"), "--store", store("default")}, "from-flag", `["c","default"]`},
	} {
		if got := start(t, c.args...).ask(t, "secret", "{ stores { name } }").Get("stores.#.name").Raw; got != c.stores {
			t.Errorf("%v has the stores %s", c.args, got)
		}
		if _, err := os.Stat(filepath.Join(c.folder, "winnow.db")); err != nil {
			t.Error(err)
		}
	}
}

func TestMistakesAreExplained(t *testing.T) {
	for _, c := range []struct {
		args, variable, want string
	}{
		{args: "serv", want: "Did you mean"},
		{args: "serve extra", want: "extra"},
		{args: "--port 1", want: "winnow --help"},
		{args: "--store file:///x", want: "NAME=URL"},
		{args: "--store a=file:///x --store a=file:///y", want: "twice"},
		{args: "--store a=ftp://user:SECRET@host/x", want: "file:///"},
		{args: "serve --store a=/tmp/x", want: "file:///"},
		{args: "serve --allow-origin https://a.example.com/", want: "--allow-origin"},
		{args: "serve --tls-cert cert.pem", want: "go together"},
		{args: "serve --listen 8080", want: "a host and a port"},
		{args: "--no-auth --listen 0.0.0.0:0", want: "loopback only"},
		{args: "demo --listen :0", variable: "WINNOW_NO_AUTH=true", want: "loopback only"},
		{args: "serve", variable: "WINNOW_NO_AUTH=perhaps", want: "WINNOW_NO_AUTH"},
	} {
		t.Run(c.args, func(t *testing.T) {
			isolate(t)
			if name, value, ok := strings.Cut(c.variable, "="); ok {
				t.Setenv(name, value)
			}
			var output apitest.Buffer
			status := cli.Run(t.Context(), strings.Fields(c.args), nil, &output, &output)
			if text := output.String(); status != 2 || !strings.Contains(text, c.want) || strings.Contains(text, "SECRET") {
				t.Errorf("exit status %d: %s", status, text)
			}
		})
	}
}

func TestDemoSignsInAndCleansUp(t *testing.T) {
	isolate(t)
	p := start(t, "demo")
	_, rest, found := strings.Cut(p.stdout.String(), p.url+"/playground#token=")
	if !found {
		t.Fatalf("no link in %q", &p.stdout)
	}
	data := p.ask(t, strings.Fields(rest)[0], "{ entities { totalCount } check { ok } }")
	if data.Get("entities.totalCount").Int() == 0 || !data.Get("check.ok").Bool() {
		t.Errorf("the demo has %s", data.Raw)
	}

	folder := gjson.Get(p.stderr.String(), `..#(message=="listening").dataDir`).String()
	if status := p.stop(); status != 0 {
		t.Errorf("exit status %d", status)
	}
	if _, err := os.Stat(folder); folder == "" || !os.IsNotExist(err) {
		t.Errorf("the folder %q is still there: %v", folder, err)
	}
}
