package report

import (
	"context"
	"encoding/json"
	"fmt"
	"html/template"
	"slices"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
)

type calibrationView struct {
	*record.Calibration
	Live  bool
	Alarm record.Alarm
	Uses  []service.Use // its own spec first
	// Unseen is the latest evaluation, if there has been one.
	Unseen *conformal.Evaluation

	Unit      string
	Predictor string
	Curves    []curve
	NoCurves  string // why there are none
}

type curve struct {
	Target conformal.Target
	Graph  *graph
}

func (v Views) summarise(ctx context.Context, c *record.Calibration) (view calibrationView, err error) {
	view = calibrationView{Calibration: c, Live: v.Live}
	if len(c.Geometries) > 0 {
		view.Unit = c.Geometries[0].Example.Unit
	}
	if view.Alarm, err = v.Service.Alarm(ctx, c); err != nil {
		return view, err
	}
	if view.Uses, err = v.Service.Uses(ctx, c); err != nil {
		return view, err
	}
	evaluations, err := v.Service.Records.Evaluations(ctx, c.ID)
	if len(evaluations) > 0 {
		view.Unseen = &evaluations[0].Evaluation
	}
	return view, err
}

// Calibrations draws the list of current calibrations.
func (v Views) Calibrations(ctx context.Context) (template.HTML, error) {
	calibrations, err := v.Service.Records.CurrentCalibrations(ctx)
	if err != nil {
		return "", err
	}
	views := make([]calibrationView, len(calibrations))
	for i := range calibrations {
		if views[i], err = v.summarise(ctx, &calibrations[i]); err != nil {
			return "", err
		}
	}
	return render("calibrations.html", views)
}

// Calibration draws a calibration. It shows nothing of the calibration cases, since that would tempt a choice of
// thresholds that voids the guarantee.
func (v Views) Calibration(ctx context.Context, id string) (template.HTML, error) {
	c, err := v.Service.Calibration(ctx, id)
	if err != nil {
		return "", err
	}
	view, err := v.summarise(ctx, c)
	if err != nil {
		return "", err
	}
	rule, _, err := v.Service.Rule(ctx, c, c.Spec)
	if err != nil {
		return "", err
	}
	view.Predictor = rule.Predictor()
	curves, err := v.curves(ctx, c)
	if input.IsError(err) {
		view.NoCurves = err.Error()
	} else if err != nil {
		return "", err
	}
	for i, points := range curves {
		view.Curves = append(view.Curves, drawCurve(c.Spec.Targets[i], points.Points, view.Unit))
	}
	return render("calibration.html", view)
}

// curves has one for each target. They take a fit, so they are kept.
func (v Views) curves(ctx context.Context, c *record.Calibration) (curves []conformal.Curve, err error) {
	kept := v.Service.Records.CachedBytes("curves", c.ID, c.Scores, c.Spec)
	if data, err := kept.Get(ctx); err == nil && json.Unmarshal(data, &curves) == nil {
		return curves, nil
	}
	tuning, err := v.Service.TuningScores(ctx, c)
	if err != nil {
		return nil, err
	}
	if curves, err = conformal.Curves(tuning, c.Spec, []float64{c.Spec.Alpha}); err != nil {
		return nil, err
	}
	data, err := json.Marshal(curves)
	if err != nil {
		return nil, err
	}
	return curves, kept.Put(ctx, data)
}

func drawCurve(target conformal.Target, points []conformal.CurvePoint, unit string) curve {
	var thresholds, costs, oracle []float64
	for _, p := range points {
		thresholds, costs, oracle = append(thresholds, p.Target.Threshold), append(costs, p.MeanCost), append(oracle, p.OracleCost)
	}
	g := newGraph("threshold of "+target.Metric, thresholds, slices.Concat(costs, oracle))
	g.line("faint", thresholds, oracle, nil)
	g.line("main", thresholds, costs, func(i int) (class, title string) {
		if points[i].Target == target {
			class = "met chosen"
		}
		return class, fmt.Sprintf("%v: %s %s; %s clear", points[i].Target, number(costs[i]), unit, percent(points[i].ClearedRate))
	})
	return curve{target, g}
}
