package report

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/draw/chart"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// The size of a chart, in points.
const chartWidth, chartHeight = 380, 190

// A target is one with the unit and the meaning of its metric.
type target struct {
	conformal.Target
	Unit, Meaning string
}

func targetsOf(given []conformal.Target, pipeline *record.Pipeline, c plugin.Case) []target {
	targets := make([]target, len(given))
	for i, t := range given {
		targets[i].Target = t
		if at := slices.Index(pipeline.MetricNames(), t.Metric); at >= 0 {
			info := pipeline.Metrics[at].Info
			targets[i].Unit, targets[i].Meaning = info.UnitIn(c), strings.TrimSuffix(info.Summary, ".")
		}
	}
	return targets
}

func (t target) String() string { return record.WithUnit(t.Target.String(), t.Unit) }

// claim rounds a bound towards the weaker claim.
func (t target) claim(bound conformal.Number) string { return record.ClaimIn(t.Unit, t.Target, bound) }

// progress is one target on its way to the threshold.
type progress struct {
	Target target
	Value  string // the latest
	Status string // what kind of statement Value is
	Met    bool
	Chart  template.HTML
}

// boundOrMargin is a round's bound, or its margin under the thresholds guarantee, which has no bounds. It is NaN if there is none.
func boundOrMargin(run service.Run, round service.Round, t target) float64 {
	values := round.Provisional
	if run.Guarantee == conformal.Thresholds {
		values = round.Margins
	}
	if value, ok := values[t.Metric]; ok {
		return float64(value)
	}
	return math.NaN()
}

func provisional(run service.Run, round service.Round, t target) string {
	switch value := boundOrMargin(run, round, t); {
	case !finite(value):
		return "–"
	case run.Guarantee != conformal.Thresholds:
		return t.claim(conformal.Number(value))
	case value > 0:
		return "margin +" + number(value)
	default:
		return "margin " + number(value)
	}
}

// newProgress is told whether a run that has not ended may still certify.
func newProgress(run service.Run, t target, mayCertify bool) progress {
	p := progress{Target: t, Value: "–", Status: "provisional"}
	rounds := slices.DeleteFunc(slices.Clone(run.Rounds), func(r service.Round) bool { return r.Completion || r.Witness || !r.Assessed })
	if len(rounds) > 0 {
		latest := rounds[len(rounds)-1]
		p.Value, p.Met = provisional(run, latest, t), latest.Margins[t.Metric] > 0
	}
	if !mayCertify {
		p.Status, p.Met = "will not be certified", false
	}
	// Only the certificate says what is certified.
	if c := run.Certificate; c != nil {
		switch bound, claimed := c.Bounds[t.Metric]; {
		case claimed:
			p.Value, p.Status, p.Met = t.claim(bound), "certified", t.Met(float64(bound))
		case c.Outcome == record.Cleared:
			p.Value, p.Status, p.Met = t.String(), "certified", true
		default:
			p.Status, p.Met = "not certified", false
		}
	}
	p.Chart = progressChart(run, rounds, t)
	return p
}

func progressChart(run service.Run, rounds []service.Round, t target) template.HTML {
	label, threshold, lowerIsBetter := record.WithUnit("bound on "+t.Metric, bracketed(t.Unit)), t.Threshold, t.AtMost
	if run.Guarantee == conformal.Thresholds {
		label, threshold, lowerIsBetter = "margin", 0, false
	}
	var costs, values, metCosts, metValues []float64
	for _, round := range rounds {
		value := boundOrMargin(run, round, t)
		costs, values = append(costs, round.Cost), append(values, value)
		if round.Margins[t.Metric] > 0 {
			metCosts, metValues = append(metCosts, round.Cost), append(metValues, value)
		}
	}
	c := chart.New("", cmp.Or(run.Unit, "cost"), label)
	c.Include(run.Planned, slices.Repeat([]float64{threshold}, len(run.Planned)))
	c.Threshold(threshold, lowerIsBetter)
	c.Curve(chart.Main, costs, values)
	if len(run.Planned) <= 40 { // more would run together
		c.Dots(chart.Main, 2.5, costs, values)
	}
	c.Dots(chart.Good, 3.5, metCosts, metValues)
	c.Pad(0.03, 0.1)
	return c.Inline(fmt.Sprintf("The %s in each round, against its threshold. The table of rounds has the values.", label), chartWidth, chartHeight)
}

func bracketed(unit string) string {
	if unit == "" {
		return ""
	}
	return "(" + unit + ")"
}
