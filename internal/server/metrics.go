package server

import (
	"net/http"
	"strconv"
	"time"

	"github.com/VictoriaMetrics/metrics" // a third of the official client's start-up time, and no protobuf

	"github.com/numlens/numlens/internal/job"
)

// counters are what /metrics gives, in Prometheus's text format.
type counters struct {
	set     *metrics.Set
	latency *metrics.PrometheusHistogram
}

func newCounters(queued func() int) counters {
	metrics.ExposeMetadata(true)
	set := metrics.NewSet()
	set.NewGauge("numlens_queued_requests", func() float64 { return float64(queued()) })
	// A rate needs the zero before the first event.
	for _, name := range []string{
		`requests_total{code="200"}`, `requests_total{code="413"}`, `requests_total{code="503"}`,
		`reads_total{outcome="numbers"}`, `reads_total{outcome="empty"}`, `reads_total{outcome="error"}`, `accepted_total`,
		`refusals_total{reason="unsure"}`, `refusals_total{reason="pattern"}`, `refusals_total{reason="check"}`,
	} {
		set.NewCounter("numlens_" + name)
	}
	return counters{set, set.NewPrometheusHistogramExt("numlens_request_duration_seconds", metrics.ExponentialBuckets(0.0005, 2, 17))}
}

func (c counters) serve(w http.ResponseWriter, _ *http.Request) error {
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	c.set.WritePrometheus(w)
	metrics.WriteProcessMetrics(w)
	return nil
}

func (c counters) countRequest(status int, took time.Duration) {
	c.add(`requests_total{code="` + strconv.Itoa(status) + `"}`)
	if status == http.StatusOK { // quick refusals would make an overload look fast
		c.latency.Update(took.Seconds())
	}
}

func (c counters) countResult(result job.Result) {
	outcome := "numbers"
	if result.Error != "" {
		outcome = "error"
	} else if len(result.Numbers) == 0 {
		outcome = "empty"
	}
	c.add(`reads_total{outcome="` + outcome + `"}`)
	for _, number := range result.Numbers {
		if number.Accepted {
			c.add("accepted_total")
		} else {
			c.add(`refusals_total{reason="` + string(number.Reason) + `"}`)
		}
	}
}

func (c counters) add(name string) { c.set.GetOrCreateCounter("numlens_" + name).Inc() }
