package conformal

import (
	"math"
	"slices"
	"testing"
)

func TestCurvesForetellTheCostOfACalibration(t *testing.T) {
	w := world{rounds: 8, targets: 2}
	curves := must(Curves(w.scores(1, 200), w.spec(), []float64{0.1, 0.3}))
	for i, curve := range curves {
		first, last := curve.Points[0], curve.Points[len(curve.Points)-1]
		if harder := last.MeanCost > first.MeanCost; len(curve.Points) < 8 || harder == first.Target.AtMost || curve.Metric != w.spec().Targets[i/2].Metric {
			t.Errorf("curve %d has %d points, from %+v to %+v", i, len(curve.Points), first, last)
		}
	}
	own := slices.IndexFunc(curves[0].Points, func(p CurvePoint) bool { return p.Target.Threshold == 3 })
	strict, lax := curves[0].Points[own].MeanCost, curves[1].Points[own].MeanCost
	if real := must(w.rule(t, 200, 300).Evaluate(w.scores(3, 1000))).MeanCost; math.Abs(strict-real) > 0.15 || lax >= strict {
		t.Errorf("the curves give %v at alpha 0.1 and %v at 0.3; a calibration at 0.1 costs %v", strict, lax, real)
	}
}
