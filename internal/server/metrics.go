package server

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/internal/job"
)

type metrics struct {
	page                      http.Handler
	requests, reads, refusals *prometheus.CounterVec
	accepted                  prometheus.Counter
	latency                   prometheus.Histogram
}

func newMetrics(queued func() int) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(registry)
	counters := func(name, help, label string, known ...string) *prometheus.CounterVec {
		family := factory.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{label})
		for _, value := range known {
			family.WithLabelValues(value) // a rate needs the zero before the first event
		}
		return family
	}
	factory.NewGaugeFunc(prometheus.GaugeOpts{Name: "numlens_queued_requests", Help: "Uploads being read or waiting to be."},
		func() float64 { return float64(queued()) })
	return &metrics{
		page:     promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4}),
		requests: counters("numlens_requests_total", "Requests to /v1/read, by HTTP status.", "code", "200", "413", "503"),
		reads:    counters("numlens_reads_total", "Pictures and pages read, by outcome.", "outcome", "numbers", "empty", "error"),
		refusals: counters("numlens_refusals_total", "Numbers refused, by reason.", "reason",
			string(numlens.ReasonUnsure), string(numlens.ReasonPattern), string(numlens.ReasonCheck)),
		accepted: factory.NewCounter(prometheus.CounterOpts{Name: "numlens_accepted_total", Help: "Numbers accepted."}),
		latency: factory.NewHistogram(prometheus.HistogramOpts{
			Name:    "numlens_request_duration_seconds",
			Help:    "Time from a request's headers to its answer, for those answered with 200.",
			Buckets: prometheus.ExponentialBuckets(0.0005, 2, 17),
		}),
	}
}

func (m *metrics) serve(w http.ResponseWriter, r *http.Request) error {
	m.page.ServeHTTP(w, r)
	return nil
}

func (m *metrics) countRequest(status int, took time.Duration) {
	m.requests.WithLabelValues(strconv.Itoa(status)).Inc()
	if status == http.StatusOK { // quick refusals would make an overload look fast
		m.latency.Observe(took.Seconds())
	}
}

func (m *metrics) countResult(result job.Result) {
	outcome := "numbers"
	if result.Error != "" {
		outcome = "error"
	} else if len(result.Numbers) == 0 {
		outcome = "empty"
	}
	m.reads.WithLabelValues(outcome).Inc()
	for _, number := range result.Numbers {
		if number.Accepted {
			m.accepted.Inc()
		} else {
			m.refusals.WithLabelValues(string(number.Reason)).Inc()
		}
	}
}
