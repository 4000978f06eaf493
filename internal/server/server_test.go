package server_test

import (
	"io"
	"net/http"
	"net/http/httptrace"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"github.com/tidwall/gjson"

	"winnow/internal/backup"
	"winnow/internal/fault"
	"winnow/internal/server"
	"winnow/internal/testkit/apitest"
	"winnow/internal/testkit/process"
)

// onSQLite is for tests of the database file, whichever engine the others run on.
var onSQLite = apitest.WithConfig(func(config *server.Config) { config.Database = "" })

func TestUnknownPathsAndMethods(t *testing.T) {
	s := apitest.Start(t)
	wantRefusal(t, s.Send(s.Request(http.MethodGet, "/unknown", nil)), http.StatusNotFound, fault.NotFound)
	for path, allowed := range map[string]string{"/graphql": "POST", "/blobs": "POST", "/blobs/1": "GET, HEAD", "/healthz": "GET, HEAD"} {
		r := s.Send(s.Request(http.MethodDelete, path, nil))
		wantRefusal(t, r, http.StatusMethodNotAllowed, fault.InvalidInput)
		if got := r.Header.Get("Allow"); got != allowed {
			t.Errorf("%s allows %q", path, got)
		}
	}
}

func TestNotReadyWithoutAStore(t *testing.T) {
	s := apitest.Start(t, apitest.WithStore("lake"))
	if err := os.Remove(s.StoreDir("lake")); err != nil {
		t.Skip("this system cannot remove an open folder:", err)
	}
	wantRefusal(t, s.Send(s.Request(http.MethodGet, "/readyz", nil)), http.StatusServiceUnavailable, fault.Unavailable)
	if r := s.Send(s.Request(http.MethodGet, "/healthz", nil)); r.Status != http.StatusOK {
		t.Errorf("/healthz: status %d", r.Status)
	}
}

func TestBadConfigurations(t *testing.T) {
	busy, parent := apitest.Start(t, onSQLite), t.TempDir()
	for want, config := range map[string]server.Config{
		"a host and a port":     {Listen: "8080"},
		"loopback only":         {Listen: ":0", NoAuth: true},
		"another address":       {Listen: strings.TrimPrefix(busy.URL(), "http://")},
		"another winnow server": {DataDir: busy.Config.DataDir},
		"contains the data folder": {
			DataDir: filepath.Join(parent, "data"), Stores: map[string]string{"default": apitest.FileURL(parent)},
		},
	} {
		if config.DataDir == "" {
			config.DataDir = t.TempDir()
		}
		if config.Listen == "" {
			config.Listen = "127.0.0.1:0"
		}
		s, err := server.Open(t.Context(), config)
		if err == nil {
			err = s.Close()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestRequestsAreLoggedWithoutSecrets(t *testing.T) {
	s := apitest.Start(t)
	r := s.Try(`mutation SECRET($id: ID!) { SECRET: releaseHold(id: $id) { id } }`, apitest.Vars{"id": "SECRET"})
	s.Send(s.Request(http.MethodPost, "/blobs?token=SECRET", strings.NewReader("SECRET")))
	token := s.Token()
	s.Stop()

	log := s.Log.String()
	if strings.Contains(log, "SECRET") || strings.Contains(log, token) {
		t.Errorf("a secret is in the log:\n%s", log)
	}
	got := gjson.Get(log, `..#(request=="`+r.Header.Get("X-Request-Id")+`").[method,path,status,actor,mutation,code]`).Raw
	if want := `["POST","/graphql",200,"admin","releaseHold","NOT_FOUND"]`; got != want {
		t.Errorf("want %s, got %s in\n%s", want, got, log)
	}
}

func TestShutdownLetsARequestFinish(t *testing.T) {
	stopping := make(chan struct{})
	s := apitest.Start(t, apitest.WithConfig(func(c *server.Config) {
		c.Logger = c.Logger.Hook(zerolog.HookFunc(func(_ *zerolog.Event, _ zerolog.Level, message string) {
			if message == "shutting down" {
				close(stopping)
			}
		}))
	}))
	body, sender := io.Pipe()
	request, reading, stopped := s.Request(http.MethodPost, "/graphql", body), make(chan struct{}), make(chan struct{})
	request.Header.Set("Expect", "100-continue")
	trace := &httptrace.ClientTrace{Got100Continue: func() { close(reading) }}
	go func() {
		<-reading
		s.Stop()
		close(stopped)
	}()
	go func() {
		<-stopping
		_, err := io.WriteString(sender, `{"query":"{ runs { totalCount } }"}`)
		sender.CloseWithError(err)
	}()
	s.Send(request.WithContext(httptrace.WithClientTrace(t.Context(), trace))).Want("runs.totalCount", "0")
	<-stopped
}

// With an interval of an hour, only the publication's signal can start the pass that this waits for.
func TestTheJanitorFollowsAPublication(t *testing.T) {
	s := apitest.Start(t, apitest.WithConfig(func(c *server.Config) { c.JanitorInterval = time.Hour }))
	s.Do(`mutation { createCatalog(input: {id: "map", layers: [{id: "roads"}], numberOfVersionsToKeep: 1}) { id } }`)
	for range 2 {
		s.Do(`mutation { publish(input: {catalog: "map", changes: [{layer: "roads", partition: "a", data: "aGk="}]}) { id } }`)
	}
	for s.Do(`{ catalog(id: "map") { minimumVersion } }`).Int("catalog.minimumVersion") < 2 {
		time.Sleep(time.Millisecond)
	}
	s.Do(`{ operations(first: 1) { nodes { actor report { ... on VersionDeletionReport { versionsDeleted } } } } }`).
		Want("operations.nodes", `[{"actor": "janitor", "report": {"versionsDeleted": 1}}]`)
	s.Check()
}

// awaitWarning waits for a line of the log that holds a text, which must be a warning.
func awaitWarning(t *testing.T, s *apitest.Server, text string) {
	t.Helper()
	process.Until(t, "the log has "+text, func() bool { return strings.Contains(s.Log.String(), text) })
	for line := range strings.Lines(s.Log.String()) {
		if strings.Contains(line, text) && gjson.Get(line, "level").Str != "warn" {
			t.Errorf("logged %s", line)
		}
	}
}

func TestAPausedJanitorIsNoFailure(t *testing.T) {
	s := apitest.Start(t, apitest.WithConfig(func(c *server.Config) { c.JanitorInterval = time.Millisecond }))
	note := filepath.Join(s.Config.DataDir, backup.PauseFile)
	if err := os.WriteFile(note, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	awaitWarning(t, s, backup.PauseFile)
}

func TestAStartWithoutAStoreThatHoldsDataWarns(t *testing.T) {
	s := apitest.Start(t, apitest.WithStore("lake"))
	s.Upload("lake", []byte("tile"))
	s.Stop()
	delete(s.Config.Stores, "lake")
	s.Restart()
	awaitWarning(t, s, "--store lake=URL")
}
