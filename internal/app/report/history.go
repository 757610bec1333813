package report

import (
	"html/template"
	"slices"

	"github.com/suffice-acq/suffice/internal/draw/chart"
	"github.com/suffice-acq/suffice/sdk/api"
)

// history is coverage over time. A chart is empty if there is nothing to draw.
type history struct {
	Coverage, Correction template.HTML
}

func newHistory(m api.Monitor, alpha float64) (h history) {
	var runs, inPeriod, soFar, corrections []float64
	var audited, missed float64
	for _, period := range m.History {
		audited, missed = audited+float64(period.Audited), missed+float64(period.Missed)
		runs, corrections = append(runs, float64(period.From.Run+period.Runs-1)), append(corrections, period.Correction)
		inPeriod, soFar = append(inPeriod, held(float64(period.Missed), float64(period.Audited))), append(soFar, held(missed, audited))
	}
	if audited > 0 {
		c := chart.New("", "run", "audits that held (%)")
		c.Threshold(100*(1-alpha), false)
		c.Curve(chart.Main, runs, soFar)
		c.Dots(chart.Main, 2, runs, inPeriod)
		c.Include([]float64{0}, []float64{100})
		h.Coverage = withEvents(c, m, "The share of audited claims that held, run by run")
	}
	if slices.ContainsFunc(corrections, func(correction float64) bool { return correction != 0 }) {
		c := chart.New("", "run", "correction (standard deviations)")
		c.Curve(chart.Main, runs, corrections)
		c.Dots(chart.Main, 2, runs, corrections)
		c.Include([]float64{0}, []float64{0})
		h.Correction = withEvents(c, m, "By how much audits have widened the bounds, run by run")
	}
	return h
}

// held is a percentage, or NaN if there were no audits.
func held(missed, audited float64) float64 { return 100 * (1 - missed/audited) }

// withEvents draws an upright line for each alarm and each renewal.
func withEvents(c *chart.Chart, m api.Monitor, description string) template.HTML {
	c.Pad(0.03, 0.08)
	across := []float64{c.Y.Min, c.Y.Max}
	at := func(mark api.Mark) []float64 { return []float64{float64(mark.Run), float64(mark.Run)} }
	for _, alarm := range m.Alarms {
		if alarm.Inherited == "" {
			c.Curve(chart.Bad, at(alarm.Raised), across)
		}
	}
	for _, renewal := range m.Renewals {
		c.Curve(chart.Good, at(renewal.Made), across)
	}
	return c.Inline(description, chartWidth, chartHeight)
}
