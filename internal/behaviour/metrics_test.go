package behaviour

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"winnow/internal/fault"
	"winnow/internal/objstore"
	"winnow/internal/testkit/process"
)

func (w *world) metrics() string {
	w.t.Helper()
	return string(w.Send(w.Request(http.MethodGet, "/metrics", nil)).Body)
}

func TestMetrics(t *testing.T) {
	const neverTended = "winnow_janitor_last_success_timestamp_seconds 0"
	w := start(t)
	w.createWithData(a, "a")
	w.apply(directly)
	w.wrapStore().stuck.Store(new("part-0"))
	w.Refused(fault.ConfirmationRequired, withData(a).with(""))
	w.Do(withData(a).dry())
	w.Do(withData(a).forced())
	w.Download("made-up")
	w.Send(w.Request(http.MethodGet, "/made-up", nil))

	scraped := w.metrics()
	for _, line := range []string{
		`winnow_http_requests_total{route="/blobs/{dataHandle}",status="404"} 1`,
		`winnow_http_requests_total{route="other",status="404"} 1`,
		`winnow_http_request_duration_seconds_count{route="other"} 1`,
		`winnow_operations_total{kind="deleteEntity",outcome="APPLIED"} 1`,
		`winnow_operations_total{kind="deleteEntity",outcome="PREVIEWED"} 1`,
		`winnow_operations_total{kind="deleteEntity",outcome="CONFIRMATION_REQUIRED"} 1`,
		`winnow_reclaimed_objects_total{store="default"} 1`,
		`winnow_reclaimed_bytes_total{store="default"} 5`,
		`winnow_queued_objects 1`,
		neverTended,
	} {
		if !strings.Contains(scraped, "\n"+line+"\n") {
			t.Errorf("the metrics lack %s", line)
		}
	}
	if strings.Contains(scraped, "made-up") {
		t.Error("a caller's path has become a label")
	}

	w.Config.JanitorInterval = time.Hour
	w.Restart()
	process.Until(t, "the janitor's pass shows", func() bool { return !strings.Contains(w.metrics(), neverTended) })
	w.equal("its duration is unset", strings.Contains(w.metrics(), "winnow_janitor_last_success_duration_seconds 0\n"), false)
}

// deadStore is on a mount that has stopped answering, where a call does not even end with its context.
type deadStore struct {
	objstore.Store
	revived chan struct{}
}

func (s deadStore) Ping(context.Context) error {
	<-s.revived
	return nil
}

func TestReadinessIsAnsweredWhileAStoreHangs(t *testing.T) {
	w := start(t)
	stores, revived := w.App().Runner.Stores, make(chan struct{})
	stores[objstore.DefaultName] = deadStore{stores[objstore.DefaultName], revived}
	probe := func() int { return w.Send(w.Request(http.MethodGet, "/readyz", nil)).Status }
	w.equal("the status while it hangs", probe(), http.StatusServiceUnavailable)
	close(revived)
	w.equal("the status afterwards", probe(), http.StatusOK)
}
