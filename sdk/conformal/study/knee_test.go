package study

import (
	"math"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

func knee(t testing.TB) conformal.Scores {
	return fixture.Must(conformal.ParseScores(fixture.Must(array.LoadBundle(fixture.Shared(t, "data/knee-scores/knee.npz")))))
}

var (
	kneeSplits    = Splits{Count: 60, Tuning: 0.3, Calibration: 0.4, Seed: 1}
	kneeIntervals = conformal.IntervalSpec{Extents: []conformal.Extent{{Metric: "psnr", Side: conformal.Both}, {Metric: "ssim", Side: conformal.Both}, {Metric: "lpips", Side: conformal.Both}, {Metric: "dists", Side: conformal.Both}}, Round: 1, Alpha: 0.05}
)

// The reference figures are from an independent NumPy program.
func TestRulesOnKnees(t *testing.T) {
	scores := knee(t)
	spec := conformal.Spec{Targets: []conformal.Target{{Metric: "dists", Threshold: 0.16, AtMost: true}}, Alpha: 0.05, Predictor: "quantile"}
	want := map[string][2]float64{Even: {0.953, 3.87}, PerRound: {0.932, 3.96}, AllRounds: {0.969, 3.72}, Fixed: {0.95, 2}}
	for _, s := range fixture.Must(CompareRules(t.Context(), scores, spec, kneeSplits, Even, PerRound, AllRounds, Fixed)) {
		if math.Abs(s.Coverage-want[s.Rule][0]) > 0.005 || math.Abs(float64(s.Acceleration)-want[s.Rule][1]) > 0.05 {
			t.Errorf("%s: coverage %.4f, acceleration %v; want %v", s.Rule, s.Coverage, s.Acceleration, want[s.Rule])
		}
	}
	spec.Predictor = "auto"
	if s := fixture.Must(CompareRules(t.Context(), scores, spec, kneeSplits, AtStop))[0]; s.Coverage < 0.948 || s.Acceleration < 4.55 {
		t.Errorf("the default has coverage %.4f and acceleration %v", s.Coverage, s.Acceleration)
	}
}

// The reference figures are from the program of Wen, Ahmad and Schniter.
func TestMethodsOnKnees(t *testing.T) {
	want := map[string][]float64{
		"independence": {0.963, 5.11, 0.160, 0.215, 0.191},
		"sampson-chan": {0.951, 14.01, 0.109, 0.263, 0.278},
		Minimax:        {0.951, 4.86, 0.111, 0.210, 0.189},
	}
	for _, s := range fixture.Must(CompareMethods(t.Context(), knee(t), kneeIntervals, kneeSplits, Methods()...)) {
		figures, published := want[s.Method]
		if s.Coverage < 0.943 || s.Coverage > 0.97 || published && math.Abs(s.Coverage-figures[0]) > 0.004 {
			t.Errorf("%s: joint coverage %.4f", s.Method, s.Coverage)
		}
		for k, e := range s.Extents {
			tolerance := 0.02
			if e.Metric == "ssim" {
				tolerance = 0.2 // its tail is so steep that the width depends on the split; theirs is for one tuning set
			}
			if published && math.Abs(float64(e.MeanWidth)/figures[k+1]-1) > tolerance {
				t.Errorf("%s: the width of %s is %v, want %v", s.Method, e.Metric, e.MeanWidth, figures[k+1])
			}
		}
	}
}

func TestOneRoundOnKneesHasTheCoverageOfTheTalk(t *testing.T) {
	spec := conformal.IntervalSpec{Extents: []conformal.Extent{{Metric: "psnr", Side: conformal.Lower}}, Round: 1, Alpha: 0.05}
	s := fixture.Must(CompareMethods(t.Context(), knee(t), spec, Splits{Count: 2000, Calibration: 0.7}, Minimax))[0]
	if math.Abs(s.Coverage-0.9504) > 0.0007 {
		t.Errorf("coverage %.4f ± %v", s.Coverage, s.CoverageError)
	}
}
