// Package metrics measures one server for Prometheus. No label takes its value from a caller's input.
package metrics

import (
	"context"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/rs/zerolog/hlog"

	"winnow/internal/fault"
	"winnow/internal/operation"
)

// queueTimeout keeps a database that hangs from taking the other metrics with it.
const queueTimeout = 2 * time.Second

// Metrics has a registry of its own, so that several servers can share a process.
type Metrics struct {
	registry        *prometheus.Registry
	requests        *prometheus.CounterVec
	durations       *prometheus.HistogramVec
	operations      *prometheus.CounterVec
	objects, bytes  *prometheus.CounterVec
	tended, tending prometheus.Gauge
}

// New measures a runner, which must not be in use yet.
func New(runner *operation.Runner) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return factory.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	m := &Metrics{
		registry:   registry,
		requests:   counter("winnow_http_requests_total", "Requests answered.", "route", "status"),
		operations: counter("winnow_operations_total", "Operations previewed, applied or refused.", "kind", "outcome"),
		objects:    counter("winnow_reclaimed_objects_total", "Objects whose queued erasure is done.", "store"),
		bytes:      counter("winnow_reclaimed_bytes_total", "Bytes whose queued erasure is done.", "store"),
		durations: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "winnow_http_request_duration_seconds", Help: "Time taken to answer a request.",
			Buckets: []float64{.001, .005, .025, .1, .25, 1, 2.5, 10, 60, 300},
		}, []string{"route"}),
		tended: factory.NewGauge(prometheus.GaugeOpts{
			Name: "winnow_janitor_last_success_timestamp_seconds", Help: "When a pass of the janitor last ended without a failure.",
		}),
		tending: factory.NewGauge(prometheus.GaugeOpts{
			Name: "winnow_janitor_last_success_duration_seconds", Help: "How long the janitor's last pass without a failure took.",
		}),
	}
	factory.NewGaugeFunc(prometheus.GaugeOpts{Name: "winnow_queued_objects", Help: "Objects still to be moved or erased."}, func() float64 {
		ctx, cancel := context.WithTimeout(context.Background(), queueTimeout)
		defer cancel()
		queued, err := runner.Queued(ctx)
		if err != nil {
			return math.NaN()
		}
		return float64(queued)
	})
	// A counter that first appears with its first increase hides that increase from rate().
	for _, store := range runner.Stores.Names() {
		m.erased(store, operation.DataSize{})
	}
	runner.OnRun, runner.OnErased = m.ran, m.erased
	return m
}

// Handler answers a scrape.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

// Measure counts and times the requests to next. route must have only a few results, such as a mux's patterns.
func (m *Metrics) Measure(route func(*http.Request) string, next http.Handler) http.Handler {
	return hlog.AccessHandler(func(r *http.Request, status, _ int, elapsed time.Duration) {
		name := route(r)
		m.requests.WithLabelValues(name, strconv.Itoa(status)).Inc()
		m.durations.WithLabelValues(name).Observe(elapsed.Seconds())
	})(next)
}

// Tended notes that a pass of the janitor has succeeded, and how long it took.
func (m *Metrics) Tended(took time.Duration) {
	m.tending.Set(took.Seconds())
	m.tended.SetToCurrentTime()
}

func (m *Metrics) ran(call operation.Call, err error) {
	outcome := "APPLIED"
	switch {
	case err != nil:
		outcome = string(fault.Public(err).Code)
	case call.Options.DryRun:
		outcome = "PREVIEWED"
	}
	m.operations.WithLabelValues(call.Kind, outcome).Inc()
}

func (m *Metrics) erased(store string, size operation.DataSize) {
	m.objects.WithLabelValues(store).Add(float64(size.Objects))
	m.bytes.WithLabelValues(store).Add(float64(size.Bytes))
}
