package report

import (
	"cmp"
	"fmt"
	"html/template"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/draw/chart"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// TrialCasesDrawn is how many cases of a trial its page shows round by round.
const TrialCasesDrawn = 6

// A TrialPage gathers the pictures of a trial case by case, so that no case's arrays need be kept.
type TrialPage struct {
	Targets []conformal.Target
	drawn   []trialCase
}

type trialCase struct {
	service.TrialCase
	Metrics []string
	Rows    []trialRow
}

// A trialRow is a round or a baseline.
type trialRow struct {
	service.TrialRound
	Met   bool
	Sheet *sheet
	Scene *sceneView
	Chart template.HTML
}

// Add draws a case, unless the page has enough.
func (p *TrialPage) Add(c service.PlayedCase) error {
	const mostPictured = 16
	if len(p.drawn) == TrialCasesDrawn {
		return nil
	}
	drawn := trialCase{TrialCase: c.TrialCase, Metrics: slices.Sorted(maps.Keys(c.Rounds[0].Truth))}
	estimates := slices.Concat(c.Estimates, c.BaselineEstimates)
	pictured := thinned(c.Rounds, mostPictured)
	for i, judged := range slices.Concat(c.Rounds, c.Baselines) {
		row := trialRow{TrialRound: judged, Met: judged.Meets(p.Targets)}
		isRound := i < len(c.Rounds)
		if isRound {
			row.Name = fmt.Sprint("Round ", i+1)
		}
		var err error
		switch {
		case isRound && !slices.ContainsFunc(pictured, func(r service.TrialRound) bool { return r.Cost == judged.Cost }):
		case i < len(c.Scenes) && len(c.Scenes[i].Layers) > 0:
			row.Scene = newSceneView(&c.Scenes[i])
		case isImage(c.Truth.Shape()):
			row.Sheet, err = newSheet("Estimate", estimates[i], array.Array{}, "Truth", c.Truth)
		default:
			row.Chart = againstTruth(row.Name, estimates[i], c.Truth)
		}
		if err != nil {
			return err
		}
		drawn.Rows = append(drawn.Rows, row)
	}
	p.drawn = append(p.drawn, drawn)
	return nil
}

func againstTruth(name string, estimate, truth array.Array) template.HTML {
	const mostPoints = 400
	var xs []float64
	for i := range truth.Size() {
		xs = append(xs, float64(i))
	}
	c := chart.New("", "element", "")
	c.Line("estimate", thinned(xs, mostPoints), thinned(elements(estimate), mostPoints))
	c.Points("truth", thinned(xs, mostPoints), thinned(elements(truth), mostPoints))
	return c.Inline(name+": the estimate and the truth, element by element", chartWidth, chartHeight)
}

// Save writes the page.
func (p *TrialPage) Save(t service.Trial, path string) error {
	const mostListed, mostPilots = 500, 3
	data := struct {
		service.Trial
		Findings []string
		Charts   []template.HTML
		Drawn    []trialCase
		Listed   []service.TrialCase
		Pilots   string
	}{Trial: t, Findings: TrialFindings(t), Drawn: p.drawn, Listed: t.Cases[:min(len(t.Cases), mostListed)]}
	for _, target := range t.Targets {
		data.Charts = append(data.Charts, againstCost(t, target))
	}
	if t.Groups <= mostPilots {
		var digests []string
		for _, c := range thinned(t.Cases, 4*mostPilots) {
			digests = append(digests, fmt.Sprintf("%.12q", c.Digest))
		}
		data.Pilots = "split: {pilots: [" + strings.Join(digests, ", ") + "]}"
	}
	view, err := render("trial.html", data)
	page, err := standAlone("Trial of "+t.Protocol, view, err)
	if err != nil {
		return err
	}
	return Write(path, page)
}

// againstCost draws a metric's median, best and worst over the cases, and the median of each baseline.
func againstCost(t service.Trial, target conformal.Target) template.HTML {
	c := chart.New("", cmp.Or(t.Cases[0].Unit, "cost"), target.Metric)
	var costs, middle, least, greatest []float64
	for round := range t.Cases[0].Rounds {
		cost, scores := gather(t.Cases, target.Metric, func(c service.TrialCase) []service.TrialRound { return c.Rounds[round:][:1] })
		costs, middle = append(costs, cost), append(middle, median(scores))
		least, greatest = append(least, slices.Min(scores)), append(greatest, slices.Max(scores))
	}
	c.Line("median", costs, middle)
	for _, name := range baselineNames(t) {
		cost, scores := gather(t.Cases, target.Metric, baselinesCalled(name))
		c.Points(name, []float64{cost}, []float64{median(scores)})
	}
	if len(t.Cases) > 1 {
		c.Line("best and worst", slices.Concat(costs, []float64{math.NaN()}, costs), slices.Concat(least, []float64{math.NaN()}, greatest))
	}
	c.Level("", target.Threshold)
	c.Pad(0.03, 0.05)
	c.Y.Max += 0.3 * (c.Y.Max - c.Y.Min) // room for the legend
	return c.Inline("The true "+target.Metric+" against cost", chartWidth, 1.4*chartHeight)
}

// gather gives the median cost and every score of the rounds that pick takes from each case.
func gather(cases []service.TrialCase, metric string, pick func(service.TrialCase) []service.TrialRound) (cost float64, scores []float64) {
	var costs []float64
	for _, c := range cases {
		for _, r := range pick(c) {
			costs, scores = append(costs, r.Cost), append(scores, float64(r.Truth[metric]))
		}
	}
	return median(costs), scores
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func baselinesCalled(name string) func(service.TrialCase) []service.TrialRound {
	return func(c service.TrialCase) []service.TrialRound {
		return slices.DeleteFunc(slices.Clone(c.Baselines), func(b service.TrialRound) bool { return b.Name != name })
	}
}

func baselineNames(t service.Trial) (names []string) {
	for _, c := range t.Cases {
		for _, b := range c.Baselines {
			if !slices.Contains(names, b.Name) {
				names = append(names, b.Name)
			}
		}
	}
	return names
}

// TrialFindings says in a few sentences what a trial showed.
func TrialFindings(t service.Trial) []string {
	var met, full, metSeconds, fullSeconds []float64
	for _, c := range t.Cases {
		full, fullSeconds = append(full, c.FullCost), append(fullSeconds, c.FullSeconds)
		if c.MetAt != nil {
			met, metSeconds = append(met, *c.MetAt), append(metSeconds, c.MetAtSeconds)
		}
	}
	unit := t.Cases[0].Unit
	findings := []string{"No round met the targets in any case. Add later rounds, or ease the targets."}
	if len(met) > 0 {
		times := ""
		if slices.Min(fullSeconds) > 0 {
			times = record.InSeconds(median(metSeconds), median(fullSeconds))
		}
		findings[0] = fmt.Sprintf("The truth met the targets in %d of %s, at a median cost of %s of %s%s. A run cannot see the truth, and stops later.",
			len(met), count(len(t.Cases), "cases"), record.Figure(median(met)), count(median(full), unit), times)
	}
	for _, name := range baselineNames(t) {
		var costs []float64
		meeting := 0
		for _, c := range t.Cases {
			for _, b := range baselinesCalled(name)(c) {
				if costs = append(costs, b.Cost); b.Meets(t.Targets) {
					meeting++
				}
			}
		}
		findings = append(findings, fmt.Sprintf("For comparison, %s takes %s, and met them in %d of %s.", name, count(median(costs), unit), meeting, count(len(costs), "cases")))
	}
	if t.Learning != "" {
		findings = append(findings, t.Learning)
	}
	return append(findings, fmt.Sprintf("Nothing here is certified. A calibration at alpha %v needs at least %d subjects or other groups, and this data has %d.",
		t.Alpha, t.GroupsNeeded, t.Groups))
}
