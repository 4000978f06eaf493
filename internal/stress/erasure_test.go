package stress

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"winnow/internal/server"
	"winnow/internal/testkit/apitest"
	"winnow/internal/testkit/process"
)

// filesWith names the files of a folder that hold the middle of a secret. Values are compressed, which leaves random
// text as it is, but may join its ends to what is around them.
func filesWith(t *testing.T, folder, secret string) (paths []string) {
	for path, content := range readFiles(t, folder) {
		if strings.Contains(content, secret[6:20]) {
			paths = append(paths, path)
		}
	}
	return paths
}

// keepReading has readers take one snapshot after another, until the function that it returns is called.
func keepReading(t *testing.T, s *apitest.Server) (stop func()) {
	var readers sync.WaitGroup
	done := make(chan struct{})
	for range 2 {
		readers.Go(func() {
			for {
				select {
				case <-done:
					return
				default:
				}
				if code := s.Try(`{ entities(status: ANY, first: 50) { nodes { aspects { value } } } }`).Code(); code != "" {
					t.Errorf("a reader got %s", code)
					return
				}
			}
		})
	}
	return sync.OnceFunc(func() { close(done); readers.Wait() })
}

// The janitor does not run here, so nothing but the call itself can have erased the secret.
func TestErasedContentIsInNoFileWhenTheCallReturns(t *testing.T) {
	t.Parallel()
	const name = "private"
	// Each case stores the secret, and returns the call that erases it.
	for kind, hide := range map[string]func(s *apitest.Server, store, secret string) call{
		"hard delete": func(s *apitest.Server, _, secret string) call {
			s.Do(ingest("leak", described(name, secret), profiled(name, 1, secret), tagPatch(name, secret)))
			s.Do(ingest("later", described(name, "harmless")))
			return eraseAll(name)
		},
		"time-range delete": func(s *apitest.Server, _, secret string) call {
			s.Do(ingest("leak", profiled(name, 1000, secret), profiled(name, 2000, "harmless")))
			return deletion(`urn: %q, mode: HARD, aspect: "datasetProfile", endTime: "1970-01-01T00:00:01.5Z"`, table(name))
		},
		"rollback": func(s *apitest.Server, _, secret string) call {
			s.Do(ingest("leak", described(name, secret), profiled(name, 1, secret), tagPatch(name, secret)))
			return rollback(`runId: "leak"`)
		},
		"nuke": func(s *apitest.Server, _, secret string) call {
			s.Do(ingest("leak", described("new", "harmless")))
			s.Do(ingest("tagger", tagged("new", secret)))
			return rollback(`runId: "leak", nuke: true`)
		},
		"reference removal": func(s *apitest.Server, _, secret string) call {
			s.Do(ingest("leak", tagged(name, secret), described(name, "in the same call")))
			return unlinkPII
		},
		"reference removal from a patch": func(s *apitest.Server, _, secret string) call {
			s.Do(ingest("leak", tagPatch(name, secret)))
			return unlinkPII
		},
		"purge": func(s *apitest.Server, store, secret string) call {
			s.Do(ingest("leak", described(name, secret)))
			writeFiles(t, store, name, 1)
			must(t, os.WriteFile(filepath.Join(store, name, "rows"), []byte(secret), 0o600))
			s.Do(attach(name))
			s.Do(trash(name).forced())
			return purge(s.Do(binItems).String(itemOf(name)))
		},
		"version deletion": func(s *apitest.Server, _, secret string) call {
			s.Do(createCatalog("maps"))
			s.Do(publish("maps", 1, secret))
			s.Do(publish("maps", 1, "harmless"))
			return minimum(`catalog: "maps", version: 2`)
		},
	} {
		t.Run(kind, func(t *testing.T) {
			folder, secret, kept := t.TempDir(), rand.Text(), rand.Text()
			s := apitest.Start(t, onSQLite(folder))
			s.Do(ingest("setup", described(name, "harmless"), described("bystander", kept), many("t", 50, describedAs("filler"))))
			erase := hide(s, storeIn(folder), secret)
			if filesWith(t, folder, secret) == nil {
				t.Fatal("the secret cannot be found even before it is erased")
			}
			defer keepReading(t, s)()
			s.Do(erase.forced())
			equal(t, "the files with the secret", filesWith(t, folder, secret), []string(nil))
			equal(t, "the files with a bystander's value", filesWith(t, folder, kept), []string{server.DatabaseFile})
			s.Check()
		})
	}
}

func TestTheJanitorGivesFreedSpaceBack(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	s := process.Start(t, "--data-dir", folder)
	size := func() (total int64) {
		for _, suffix := range []string{"", "-wal"} {
			info, err := os.Stat(filepath.Join(folder, server.DatabaseFile+suffix))
			must(t, err)
			total += info.Size()
		}
		return total
	}
	s.Do(ingest("load", many("big", 400, func(name string) string {
		noise := make([]byte, 10_000)
		rand.Read(noise)
		return described(name, fmt.Sprintf("%x", noise))
	})))
	s.Do(ingest("load", described("bystander", "stays")))
	full := size()
	s.Do(eraseAll("big").forced())
	process.Until(t, "the files have shrunk to a quarter", func() bool { return size() < full/4 })
	equal(t, "the bystanders", s.Do(count("bystander", "LIVE")).Get("r.totalCount").Int(), int64(1))
	s.Check()
}
