package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/suffice-acq/suffice/internal/app/service"
)

// meters are the numbers for Prometheus. Those about runs are read from the store, so they cover every worker.
type meters struct {
	service  *service.Service
	requests *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
}

func newMeters(svc *service.Service) *meters {
	return &meters{
		service: svc,
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "suffice_http_requests_total", Help: "Requests answered.",
		}, []string{"route", "status"}),
		seconds: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "suffice_http_request_seconds", Help: "Time to answer a request.",
		}, []string{"route"}),
	}
}

func (m *meters) handler() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(m, m.requests, m.seconds, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

// Describe implements [prometheus.Collector]. It declares nothing in advance.
func (m *meters) Describe(chan<- *prometheus.Desc) {}

// Collect implements [prometheus.Collector].
func (m *meters) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Second)
	defer cancel()
	gauge := func(name, help string, labels prometheus.Labels, value float64) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("suffice_"+name, help, nil, labels), prometheus.GaugeValue, value)
	}
	err := errors.Join(m.collectRuns(ctx, gauge), m.collectCalibrations(ctx, gauge))
	gauge("store_up", "1 if the store could be read for this scrape.", nil, oneIf(err == nil))
}

type gauge = func(name, help string, labels prometheus.Labels, value float64)

func (m *meters) collectRuns(ctx context.Context, gauge gauge) error {
	runs, _, err := m.service.Runs(ctx, "", 200)
	counts := map[string]float64{}
	for _, run := range runs {
		counts[cmp.Or(run.Outcome, run.State)]++
	}
	for state, count := range counts {
		gauge("recent_runs", "The newest 200 runs, by outcome or else by state.", prometheus.Labels{"state": state}, count)
	}
	return err
}

func (m *meters) collectCalibrations(ctx context.Context, gauge gauge) error {
	calibrations, err := m.service.Records.CurrentCalibrations(ctx)
	for _, c := range calibrations {
		uses, err := m.service.Uses(ctx, &c)
		if err != nil {
			return err
		}
		gauge("calibration_alarm", "1 while the calibration's runs acquire everything and claim nothing.",
			prometheus.Labels{"protocol": c.Protocol, "calibration": c.ID}, oneIf(uses[0].Alarm != ""))
		gauge("calibration_paused", "1 while that is only a pause, which may end by itself.",
			prometheus.Labels{"protocol": c.Protocol, "calibration": c.ID}, oneIf(uses[0].Paused))
		for _, use := range uses {
			labels := prometheus.Labels{"protocol": c.Protocol, "calibration": c.ID, "spec": fmt.Sprint(use.Spec)}
			gauge("calibration_runs", "Runs made under a calibration.", labels, float64(use.Runs))
			gauge("calibration_audited_runs", "Those that were checked against the truth.", labels, float64(use.Audited))
			gauge("calibration_drift_evidence", "From 0 to 1, where the alarm goes off.", labels, use.Drift.Evidence)
			gauge("calibration_correction", "By how many standard deviations the audits have widened the bounds.", labels, use.Correction)
			if use.Coverage != nil {
				gauge("calibration_coverage", "The share of audited runs whose claims held.", labels, *use.Coverage)
			}
		}
	}
	return err
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
