package report

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// A promise is a spec in words.
type promise struct {
	conformal.Spec
	Targets []target
}

func newPromise(c *record.Calibration, spec conformal.Spec) promise {
	return promise{spec, targetsOf(spec.Targets, &c.Pipeline, exampleOf(c))}
}

// Goal is the targets.
func (p promise) Goal() string {
	goals := make([]string, len(p.Targets))
	for i, t := range p.Targets {
		comparison := "at least"
		if t.AtMost {
			comparison = "at most"
		}
		goals[i] = fmt.Sprintf("%s is %s %s", t.Metric, comparison, record.WithUnit(record.Figure(t.Threshold), t.Unit))
	}
	return strings.Join(goals, " and ")
}

// Words is what a run does, and how often it may be wrong.
func (p promise) Words() string {
	wrong := "state a bound that is false"
	if p.Guarantee == conformal.Thresholds {
		wrong = "stop although a target is missed"
	}
	over := "This holds on average over the cases that the calibration might have been given."
	if p.Confidence > 0 {
		over = fmt.Sprintf("This holds for this very calibration with a confidence of %s\u00a0%%.", record.Figure(100*p.Confidence))
	}
	return fmt.Sprintf("A run stops as soon as it can state that %s. Of all runs on cases like the calibration's, at most %s\u00a0%% %s. %s",
		p.Goal(), record.Figure(100*p.Alpha), wrong, over)
}

// is reports whether a spec makes this promise. That of an evaluation which version 1 stored is only partly known.
func (p promise) is(spec conformal.Spec) bool {
	if spec.Otherwise == "" {
		spec.Otherwise, spec.Confidence = p.Otherwise, p.Confidence
	}
	sameOdds := spec.Alpha == p.Alpha && spec.Confidence == p.Confidence && spec.Guarantee == p.Guarantee
	return sameOdds && spec.Otherwise == p.Otherwise && slices.Equal(spec.Targets, p.Spec.Targets)
}

// A standing is a calibration's place today. Targets and α can change without a new calibration, so its own may be out of date.
type standing struct {
	Promise promise
	Source  string // of that promise
	// Successor is the calibration that runs use in its place, and Unfit why the protocol's file can use none.
	Successor string
	Unfit     string
}

// standing takes the promise from the protocol's file if that is at hand, and otherwise from the latest use.
func (v Views) standing(ctx context.Context, c *record.Calibration, evaluations []record.Evaluated) (s standing, err error) {
	for _, p := range v.protocols() {
		if p.Name != c.Protocol {
			continue
		}
		_, used, err := v.service.Calibrated(ctx, p)
		switch {
		case err != nil:
			s.Unfit = err.Error()
		case used.ID == c.ID:
			return standing{Promise: newPromise(c, p.Spec), Source: "the protocol's file"}, nil
		default:
			s.Successor = used.ID
		}
	}
	spec, at, source := c.Spec, c.Created, "the calibration itself"
	if len(evaluations) > 0 && evaluations[0].At.After(at) {
		spec, at, source = evaluations[0].Spec, evaluations[0].At, "the latest evaluation"
	}
	run, err := v.latestRun(ctx, c, at)
	if err != nil {
		return s, err
	}
	if run != nil {
		spec, at, source = run.Spec, run.Started, "the latest run"
	}
	s.Promise, s.Source = newPromise(c, spec), source
	if s.Successor == "" {
		s.Successor, err = v.successor(ctx, c, at)
	}
	return s, err
}

// successor is the ID of a calibration of the same protocol that was made since c was last used, if there is one.
func (v Views) successor(ctx context.Context, c *record.Calibration, used time.Time) (string, error) {
	current, err := v.service.Records.CurrentCalibrations(ctx)
	for _, other := range current {
		tookItsPlace := other.ID != c.ID && other.Fingerprint.String() == c.Fingerprint.String()
		if other.Protocol == c.Protocol && (tookItsPlace || other.Created.After(used)) {
			return other.ID, nil
		}
	}
	return "", err
}

// latestRun looks among the newest runs for one under a calibration that began after a time.
func (v Views) latestRun(ctx context.Context, c *record.Calibration, after time.Time) (*record.Request, error) {
	const newest = 64
	ids, _, err := v.service.Records.RunIDs(ctx, "", newest)
	if err != nil {
		return nil, err
	}
	requests, err := record.ReadAll(ctx, len(ids), func(ctx context.Context, i int) (record.Request, error) {
		request, _ := v.service.Records.Run(ids[i]).Request().Get(ctx) // one that is damaged or deleted says nothing
		return request, nil
	})
	for _, request := range requests {
		if request.Calibration == c.ID && request.Started.After(after) {
			return &request, nil
		}
	}
	return nil, err
}
