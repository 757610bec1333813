package cli

import (
	"fmt"

	"github.com/suffice-acq/suffice/internal/draw/chart"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/conformal/study"
)

func (c comparison) charts() (charts []*chart.Chart) {
	var rules, methods []coverageRow
	for _, s := range c.Rules {
		row := coverageRow{s.Rule, []string{"joint"}, []float64{s.Coverage}}
		for _, t := range s.Targets {
			row.labels, row.rates = append(row.labels, t.Target.Metric), append(row.rates, t.Coverage)
		}
		rules = append(rules, row)
	}
	for _, s := range c.Methods {
		row := coverageRow{s.Method, []string{"joint"}, []float64{s.Coverage}}
		for _, e := range s.Extents {
			row.labels, row.rates = append(row.labels, e.Metric), append(row.rates, e.Coverage)
		}
		methods = append(methods, row)
	}
	if len(rules) > 0 {
		charts = append(stopCharts(c.Rules[0]), coverageChart("Coverage at the stop", c.Rules[0].Alpha, rules))
	} else {
		charts = intervalCharts(c.Methods[0])
	}
	if len(methods) > 0 {
		charts = append(charts, coverageChart(fmt.Sprint("Coverage at round ", c.Methods[0].Round), c.Methods[0].Alpha, methods))
	}
	return charts
}

// stopCharts shows the test cases of the first split. The thresholds guarantee has no bounds, so there it shows
// the truth against the cost.
func stopCharts(s study.Study) (charts []*chart.Chart) {
	for k, t := range s.Targets {
		var truths, bounds, costs []float64
		for _, r := range s.Results {
			if r.Bounds != nil {
				truths, bounds = append(truths, r.Truth[k]), append(bounds, r.Bounds[k])
			} else if r.Cleared {
				truths, costs = append(truths, r.Truth[k]), append(costs, r.Cost)
			}
		}
		c := chart.New(t.Target.String(), "cost at the stop", "truth")
		if s.Guarantee == conformal.Bounds {
			c = truthChart(t.Target.String(), "bound at the stop", truths, bounds)
		} else {
			c.Points("", costs, truths)
		}
		c.Level("", t.Target.Threshold)
		charts = append(charts, c)
	}
	return charts
}

func intervalCharts(s study.IntervalStudy) (charts []*chart.Chart) {
	for _, e := range s.Extents {
		var lows, highs []float64
		for _, i := range e.Intervals {
			lows, highs = append(lows, float64(i.Low)), append(highs, float64(i.High))
		}
		ends := map[conformal.Side][][]float64{conformal.Lower: {lows}, conformal.Upper: {highs}, conformal.Both: {lows, highs}}
		charts = append(charts, truthChart(e.Metric, "bound", e.Truths, ends[e.Side]...))
	}
	return charts
}

// truthChart draws bounds against the truth, with the line on which they would be exact.
func truthChart(title, label string, truths []float64, bounds ...[]float64) *chart.Chart {
	c := chart.New(title, "truth", label)
	for _, series := range bounds {
		c.Points("", truths, series)
	}
	low, high := chart.Range(truths)
	c.Guide("", []float64{low, high}, []float64{low, high})
	return c
}

type coverageRow struct {
	name   string
	labels []string
	rates  []float64
}

// coverageChart sets the rows side by side over each label, and leaves room on the right for the legend.
func coverageChart(title string, alpha float64, rows []coverageRow) *chart.Chart {
	c := chart.New(title, "", "coverage")
	labels := rows[0].labels
	for j, row := range rows {
		xs := make([]float64, len(labels))
		for i := range xs {
			xs[i] = float64(i) + 0.6*((float64(j)+0.5)/float64(len(rows))-0.5)
		}
		c.Points(row.name, xs, row.rates)
	}
	c.Level("1 − α", 1-alpha)
	c.NominalX(labels...)
	c.X.Min, c.X.Max = -0.5, 1.4*float64(len(labels))-0.5
	c.Y.Min, c.Y.Max = min(c.Y.Min, 1-1.2*alpha), 1
	return c
}
