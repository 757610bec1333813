package report

import (
	"context"
	"html/template"
	"slices"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A calibrationView is a calibration as it stands today.
type calibrationView struct {
	*record.Calibration
	standing
	Live        bool
	Unit        string
	Evaluations []evaluation // newest first
	// Unseen is the latest of those that tested the promise in force, and Contrary an earlier one that broke it.
	Unseen, Contrary *evaluation
	Monitor          api.Monitor
	// Unkept says why the calibration cannot keep that promise, so that runs are refused.
	Unkept string
}

type calibrationPage struct {
	calibrationView
	Predictor       string
	Others          []service.Use // the other promises that have had runs
	History         history
	Doubtful, Wrong []string // runs
	Curves          []targetChart
	NoCurves        string // why there are none
}

func exampleOf(c *record.Calibration) plugin.Case {
	if len(c.Geometries) == 0 {
		return plugin.Case{}
	}
	return c.Geometries[0].Example.Case
}

func (v Views) summarise(ctx context.Context, c *record.Calibration) (view calibrationView, err error) {
	view = calibrationView{Calibration: c, Live: v.live(), Unit: exampleOf(c).Unit}
	evaluations, err := v.service.Records.Evaluations(ctx, c.ID)
	if err != nil {
		return view, err
	}
	if view.standing, err = v.standing(ctx, c, evaluations); err != nil {
		return view, err
	}
	view.Evaluations = evaluationsOf(c, evaluations, view.Promise)
	for _, e := range view.Evaluations {
		switch {
		case !e.InForce:
		case view.Unseen == nil:
			view.Unseen = &e
		case view.Contrary == nil && e.Failed():
			view.Contrary = &e
		}
	}
	if view.Monitor, err = v.service.Monitor(ctx, c, view.Promise.Spec); err != nil {
		return view, err
	}
	_, err = v.service.Records.RuleFor(ctx, c, view.Promise.Spec)
	if input.IsError(err) {
		view.Unkept, err = err.Error(), nil
	}
	return view, err
}

// Calibrations draws the list of current calibrations.
func (v Views) Calibrations(ctx context.Context) (template.HTML, error) {
	calibrations, err := v.service.Records.CurrentCalibrations(ctx)
	if err != nil {
		return "", err
	}
	views, err := record.ReadAll(ctx, len(calibrations), func(ctx context.Context, i int) (calibrationView, error) {
		return v.summarise(ctx, &calibrations[i])
	})
	if err != nil {
		return "", err
	}
	return render("calibrations.html", views)
}

// Calibration draws a calibration. It shows nothing of the calibration cases, since that would tempt a choice of
// thresholds that voids the guarantee.
func (v Views) Calibration(ctx context.Context, id string) (template.HTML, error) {
	c, err := v.service.Calibration(ctx, id)
	if err != nil {
		return "", err
	}
	var page calibrationPage
	if page.calibrationView, err = v.summarise(ctx, c); err != nil {
		return "", err
	}
	if page.Unkept == "" {
		if err := v.addRuns(ctx, &page); err != nil {
			return "", err
		}
	}
	page.Curves, err = v.costCharts(ctx, c, page.Promise)
	if input.IsError(err) {
		page.NoCurves = err.Error()
	} else if err != nil {
		return "", err
	}
	return render("calibration.html", page)
}

// addRuns fills in what a calibration's runs say about it.
func (v Views) addRuns(ctx context.Context, page *calibrationPage) error {
	c := page.Calibration
	rule, _, err := v.service.Rule(ctx, c, page.Promise.Spec)
	if err != nil {
		return err
	}
	page.Predictor, page.History = rule.Predictor(), newHistory(page.Monitor, page.Promise.Alpha)
	const mostWrong = 50
	if page.Wrong, err = v.service.Missed(ctx, c, mostWrong); err != nil {
		return err
	}
	if alarms := page.Monitor.Alarms; len(alarms) > 0 {
		if page.Doubtful, err = v.doubtful(ctx, c, alarms[len(alarms)-1]); err != nil {
			return err
		}
	}
	uses, err := v.service.Uses(ctx, c)
	page.Others = slices.DeleteFunc(uses, func(use service.Use) bool { return use.Runs == 0 || page.Promise.is(use.Spec) })
	return err
}
