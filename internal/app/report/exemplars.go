package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html/template"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/draw/chart"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/array"
)

// An exemplar is an evaluated case beside its truth.
type exemplar struct {
	api.Row
	Unit        string // of its cost
	Claimed     bool
	Comparisons []comparison
	// It is drawn in the first of these ways that suits it.
	Scene   *sceneView
	Sheet   *sheet
	Values  [][3]string // name, estimate and truth
	Chart   template.HTML
	Problem error // why it is not drawn
}

// RoundNumber counts from 1.
func (x exemplar) RoundNumber() int { return x.Round + 1 }

func claims(row api.Row) bool { return row.Outcome == api.Cleared || len(row.Bounds) > 0 }

// pick chooses by rule, so that nobody can choose flattering cases. Of those that made a claim, or of all if none did,
// it takes the three whose truth is worst, the false claim that is furthest off, and the two in the middle.
func pick(rows []api.Row, targets []target) (worst, typical []api.Row) {
	wasNotPlayed := func(row api.Row) bool { return len(row.Truth) == 0 } // as in a stream whose alarm was on
	ranked := slices.DeleteFunc(slices.Clone(rows), wasNotPlayed)
	if slices.ContainsFunc(rows, claims) {
		ranked = slices.DeleteFunc(ranked, func(row api.Row) bool { return !claims(row) })
	}
	quality := func(row api.Row) float64 { return slack(row, targets, nil) }
	slices.SortStableFunc(ranked, func(a, b api.Row) int { return cmp.Compare(quality(a), quality(b)) })
	count := min(3, len(ranked))
	worst, rest := slices.Clone(ranked[:count]), ranked[count:]
	if len(rest) == 0 {
		return worst, nil
	}
	middle := max(count, len(ranked)/2-1)
	typical = ranked[middle:min(middle+2, len(ranked))]
	furthest := slices.MinFunc(ranked, func(a, b api.Row) int { return cmp.Compare(slack(a, targets, a.Bounds), slack(b, targets, b.Bounds)) })
	isShown := slices.ContainsFunc(slices.Concat(worst, typical), func(row api.Row) bool { return row.Digest == furthest.Digest })
	if !furthest.Covered && !isShown {
		worst = append(worst, furthest)
	}
	return worst, typical
}

// slack is by how much a case's truth is better than some limits, or else than the thresholds, on its worst target.
// It is a share of the threshold, so that targets can be compared.
func slack(row api.Row, targets []target, limits map[string]float64) float64 {
	least := math.Inf(1)
	for _, t := range targets {
		limit, given := limits[t.Metric]
		if !given {
			limit = t.Threshold
		}
		better := (row.Truth[t.Metric] - limit) / cmp.Or(math.Abs(t.Threshold), 1)
		if t.AtMost {
			better = -better
		}
		least = min(least, better)
	}
	return least
}

var errWithheld = errors.New(`its recording is not within this server's data roots; "suffice report --evidence" draws it`)

func (v Views) exemplars(ctx context.Context, c *record.Calibration, e evaluation, rows []api.Row) (drawn []exemplar) {
	for _, row := range rows {
		if !v.shows(row.Path) {
			x := newExemplar(c, e.Promise.Targets, row)
			x.Problem = errWithheld
			drawn = append(drawn, x)
			continue
		}
		key := e.ID + row.Digest
		x, known := v.replays.Get(key)
		if !known {
			x = v.exemplar(ctx, c, e.Promise.Targets, row)
		}
		if x.Problem == nil {
			v.replays.Add(key, x)
		}
		drawn = append(drawn, x)
	}
	return drawn
}

// newExemplar has the figures of a case, and no picture.
func newExemplar(c *record.Calibration, targets []target, row api.Row) exemplar {
	x := exemplar{Row: row, Unit: exampleOf(c).Unit, Claimed: claims(row)}
	for _, t := range targets {
		x.Comparisons = append(x.Comparisons, compare(t, row.Bounds, row.Truth))
	}
	return x
}

func (v Views) exemplar(ctx context.Context, c *record.Calibration, targets []target, row api.Row) exemplar {
	x, limits := newExemplar(c, targets, row), map[string]float64{}
	for _, t := range targets {
		if bound, bounded := row.Bounds[t.Metric]; bounded && finite(bound) {
			limits[t.Metric] = bound
		} else if row.Outcome == api.Cleared {
			limits[t.Metric] = t.Threshold
		}
	}
	replayed, err := v.service.Replay(ctx, c, row, limits)
	if err == nil {
		err = x.draw(replayed)
	}
	x.Problem = err
	return x
}

func (x *exemplar) draw(r service.Replayed) (err error) {
	x.Scene = newSceneView(r.Scene)
	switch {
	case x.Scene != nil && x.Scene.Map != "":
	case isImage(r.Estimate.Shape()):
		x.Sheet, err = newSheet("Result", r.Estimate, array.Array{}, "Truth", r.Truth)
	case r.Estimate.Size() <= mostNumbers:
		truths := elements(r.Truth)
		for i, value := range elements(r.Estimate) {
			named := component(r.Case, i)
			x.Values = append(x.Values, [3]string{record.WithUnit(named.Name, bracketed(named.Unit)), fmt.Sprintf("%.8g", value), fmt.Sprintf("%.8g", truths[i])})
		}
	default:
		xs := thinned(indices(r.Estimate.Size()), mostPoints)
		c := chart.New("", "element", "result, and the truth dashed")
		c.Guide("", xs, thinned(elements(r.Truth), mostPoints))
		c.Curve(chart.Main, xs, thinned(elements(r.Estimate), mostPoints))
		c.Pad(0.01, 0.05)
		x.Chart = c.Inline("The result beside the truth, element by element", chartWidth, chartHeight)
	}
	return err
}
