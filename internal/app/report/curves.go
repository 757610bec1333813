package report

import (
	"context"
	"encoding/json"
	"html/template"
	"slices"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/draw/chart"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// A targetChart is about one target.
type targetChart struct {
	Target target
	Chart  template.HTML
}

// costCharts show what other thresholds would cost.
func (v Views) costCharts(ctx context.Context, c *record.Calibration, p promise) (charts []targetChart, err error) {
	curves, err := v.curves(ctx, c, p.Spec)
	for i, curve := range curves {
		charts = append(charts, targetChart{p.Targets[i], costChart(p.Targets[i], curve.Points, exampleOf(c).Unit)})
	}
	return charts, err
}

// curves has one for each target. They take a fit, so they are kept.
func (v Views) curves(ctx context.Context, c *record.Calibration, spec conformal.Spec) (curves []conformal.Curve, err error) {
	kept := v.service.Records.CachedBytes("curves", c.ID, c.Scores, spec)
	if data, err := kept.Get(ctx); err == nil && json.Unmarshal(data, &curves) == nil {
		return curves, nil
	}
	tuning, err := v.service.TuningScores(ctx, c)
	if err != nil {
		return nil, err
	}
	if curves, err = conformal.Curves(tuning, c.Suited(spec), []float64{spec.Alpha}); err != nil {
		return nil, err
	}
	data, err := json.Marshal(curves)
	if err != nil {
		return nil, err
	}
	return curves, kept.Put(ctx, data)
}

func costChart(t target, points []conformal.CurvePoint, unit string) template.HTML {
	c := chart.New("", record.WithUnit("threshold of "+t.Metric, bracketed(t.Unit)), record.WithUnit("mean cost", bracketed(unit)))
	var thresholds, costs, oracle []float64
	for _, p := range points {
		thresholds, costs, oracle = append(thresholds, p.Target.Threshold), append(costs, p.MeanCost), append(oracle, p.OracleCost)
	}
	c.Guide("", thresholds, oracle)
	c.Curve(chart.Main, thresholds, costs)
	if at := slices.Index(thresholds, t.Threshold); at >= 0 {
		c.Dots(chart.Good, 4.5, thresholds[at:at+1], costs[at:at+1])
	}
	c.Pad(0.03, 0.1)
	return c.Inline("The mean cost of a run against the threshold of "+t.Metric, chartWidth, chartHeight)
}
