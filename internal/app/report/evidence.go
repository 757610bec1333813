package report

import (
	"context"
	"fmt"
	"html/template"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/draw/chart"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
)

// Latest stands for the newest evaluation of the promise in force, or failing that the newest of all.
const Latest = "latest"

// An EvidenceRequest names an evaluation.
type EvidenceRequest struct {
	Calibration string // an ID, or the name of a protocol for its newest
	Evaluation  string // an ID, or [Latest]
	// Usual is the cost of the protocol that the site uses today; 0 if that is to measure everything.
	Usual float64
}

type evidenceView struct {
	evaluation
	Calibration calibrationView
	Usual       float64 // as it was given
	Costs       []cost  // the usual protocol first, and this one last
	// These count cases.
	Stopped, Wrong, StoppedWrongly int
	CoverageChart                  template.HTML
	ClaimCharts                    []targetChart
	Worst, Typical                 []exemplar
}

// A cost is one bar of a comparison.
type cost struct {
	Name, Note string
	Mean       float64
	Seconds    float64 // 0 if unknown
	Own        bool
}

// Greatest is the length of the longest bar.
func (e evidenceView) Greatest() float64 { return max(e.FullCost, e.Usual) }

// Contrary is the newest other evaluation of the same promise that broke it or raised the alarm; nil if there is none.
func (e evidenceView) Contrary() *evaluation {
	for _, other := range e.Calibration.Evaluations {
		samePromise := e.Promise.is(other.Spec) || other.Promise.is(e.Spec) // either may be only partly known
		if other.ID != e.ID && samePromise && other.Failed() {
			return &other
		}
	}
	return nil
}

// WeakStrata are those whose coverage is below the promise by more than chance explains. The whole may hide them.
func (e evidenceView) WeakStrata() []conformal.StratumEvaluation {
	return slices.DeleteFunc(slices.Clone(e.Strata), func(s conformal.StratumEvaluation) bool { return s.CoverageInterval[1] >= 1-e.Alpha })
}

// SavesOnFixed says that the saving on the best fixed protocol is more than chance explains. A template cannot tell,
// since it takes NaN, which stands for no interval, to be greater than anything.
func (e evidenceView) SavesOnFixed() bool { return e.ValidFixed.Saving.Interval[0] > 0 }

// Evidence draws the case for or against a protocol, from one evaluation, for readers who know nothing of the method.
func (v Views) Evidence(ctx context.Context, request EvidenceRequest) (template.HTML, error) {
	if !(request.Usual >= 0) || !finite(request.Usual) {
		return "", input.Errorf("the cost of the usual protocol is %v; give a positive number, in the unit of the rounds", request.Usual)
	}
	c, err := v.findCalibration(ctx, request.Calibration)
	if err != nil {
		return "", err
	}
	view := evidenceView{Usual: request.Usual}
	if view.Calibration, err = v.summarise(ctx, c); err != nil {
		return "", err
	}
	if view.evaluation, err = view.Calibration.find(request.Evaluation); err != nil {
		return "", err
	}
	rows, err := v.service.Records.EvaluatedRows(ctx, c.ID, view.Evaluated)
	if err != nil {
		return "", err
	}
	cases := func(share float64) int { return int(math.Round(share * float64(view.Cases))) }
	view.Stopped, view.Wrong, view.StoppedWrongly = cases(view.ClearedRate), cases(1-view.Coverage), cases(view.ClearedRate*view.ErrorAmongCleared)
	view.Costs, view.CoverageChart = view.costs(), view.coverageChart()
	for _, t := range view.Promise.Targets {
		if drawn := claimChart(t, rows); drawn != "" {
			view.ClaimCharts = append(view.ClaimCharts, targetChart{t, drawn})
		}
	}
	worst, typical := pick(rows, view.Promise.Targets)
	view.Worst, view.Typical = v.exemplars(ctx, c, view.evaluation, worst), v.exemplars(ctx, c, view.evaluation, typical)
	return render("evidence.html", view)
}

// EvidencePage is [Views.Evidence] as one self-contained file.
func (v Views) EvidencePage(ctx context.Context, request EvidenceRequest) ([]byte, error) {
	v.catalogue = nil
	view, err := v.Evidence(ctx, request)
	return standAlone("Evidence", view, err)
}

func (c calibrationView) find(id string) (evaluation, error) {
	if len(c.Evaluations) == 0 {
		return evaluation{}, input.Errorf(`the calibration of %q has not been evaluated; "suffice evaluate" does that`, c.Protocol)
	}
	if id == Latest && c.Unseen != nil {
		return *c.Unseen, nil
	}
	var ids []string
	for _, e := range c.Evaluations {
		if e.ID == id || id == Latest {
			return e, nil
		}
		ids = append(ids, e.ID)
	}
	return evaluation{}, input.Unknown("evaluation", id[:min(len(id), 40)], ids)
}

func (e evidenceView) costs() []cost {
	costs := []cost{{Name: "Measuring everything", Mean: e.FullCost}}
	if e.Usual > 0 {
		costs[0] = cost{Name: "The site's usual protocol", Mean: e.Usual, Note: "Its cost was given for this report, and its quality was not measured."}
	}
	switch fixed := e.ValidFixed; {
	case fixed == nil:
	case fixed.Round == 0:
		costs = append(costs, cost{Name: "The best fixed protocol", Mean: fixed.Cost, Note: "No shorter one can make the same promise."})
	default:
		note := fmt.Sprintf("The shortest that makes the same promise, with the same reconstruction. It met the goal in %s of these cases.", percent(fixed.Coverage))
		costs = append(costs, cost{Name: "The best fixed protocol", Mean: fixed.Cost, Note: note})
	}
	costs = append(costs, cost{Name: "Stopping when it is enough", Mean: e.MeanCost, Own: true, Note: "The mean over all cases, those that were measured completely included."})
	for i := range costs {
		costs[i].Seconds = costs[i].Mean * e.FullSeconds / e.FullCost
	}
	costs[len(costs)-1].Seconds = e.MeanSeconds
	return costs
}

// Against compares the mean cost with another, as in "38 % less than". It never overstates a saving.
func (e evidenceView) Against(other float64) string {
	saving := 100 * (1 - e.MeanCost/other)
	switch {
	case saving >= 1:
		return fmt.Sprintf("%.0f\u00a0%% less than", math.Floor(saving+1e-9))
	case saving <= -1:
		return fmt.Sprintf("%.0f\u00a0%% more than", math.Ceil(-saving-1e-9))
	}
	return "about as much as"
}

// coverageChart is the interval on a line, against the promise.
func (e evidenceView) coverageChart() template.HTML {
	low, high, promised := 100*e.CoverageInterval[0], 100*e.CoverageInterval[1], 100*(1-e.Alpha)
	colour := chart.Main
	if e.Broken() {
		colour = chart.Bad
	}
	c := chart.New("", "cases with no false statement (%); the dashed line is the promise", "")
	c.HideY()
	c.Include([]float64{max(0, min(low, promised)-5), 100}, []float64{-1, 1})
	c.Guide("", []float64{promised, promised}, []float64{-1, 1})
	c.Curve(colour, []float64{low, low, low, high, high, high}, []float64{-0.4, 0.4, 0, 0, 0.4, -0.4})
	c.Dots(colour, 4, []float64{100 * e.Coverage}, []float64{0})
	return c.Inline("The coverage and its interval, against the promise", chartWidth, 62)
}

// claimChart has a dot for each case that stated a bound. It is empty if there are none.
func claimChart(t target, rows []api.Row) template.HTML {
	var held, missed struct{ bounds, truths []float64 }
	for _, row := range rows {
		bound, stated := row.Bounds[t.Metric]
		if !stated || !finite(bound) {
			continue
		}
		side := &held
		if !compare(t, row.Bounds, row.Truth).Held {
			side = &missed
		}
		side.bounds, side.truths = append(side.bounds, bound), append(side.truths, row.Truth[t.Metric])
	}
	// The line spans the truths too, or it would be a point where all cases state one bound.
	low, high := chart.Range(slices.Concat(held.bounds, missed.bounds, held.truths, missed.truths))
	if low > high {
		return ""
	}
	const mostDots = 2000
	c := chart.New("", record.WithUnit("stated bound on "+t.Metric, bracketed(t.Unit)), record.WithUnit("true "+t.Metric, bracketed(t.Unit)))
	c.Guide("", []float64{low, high}, []float64{low, high})
	c.Dots(chart.Main, 2, thinned(held.bounds, mostDots), thinned(held.truths, mostDots))
	c.Dots(chart.Bad, 3, thinned(missed.bounds, mostDots), thinned(missed.truths, mostDots))
	c.Pad(0.04, 0.06)
	return c.Inline("Each case's true "+t.Metric+" against its stated bound", chartWidth, 240)
}
