package tests3

import (
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// transport makes changes to lifecycle rules take turns, across the processes of all packages' tests. SeaweedFS keeps
// every bucket's expiry times in one file, and of two changes that overlap, one can undo the other.
type transport struct{ *http.Transport }

func newTransport() transport {
	return transport{&http.Transport{MaxIdleConnsPerHost: 64, DisableCompression: true}}
}

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	if IsRuleChange(r) {
		turn := flock.New(filepath.Join(os.TempDir(), "winnow-test-s3-"+r.URL.Port()+".lock"))
		if _, err := turn.TryLockContext(r.Context(), time.Millisecond); err != nil {
			return nil, err
		}
		defer turn.Close()
	}
	return t.Transport.RoundTrip(r)
}
