package storyboard

import (
	"math"
	"testing"

	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

func TestTheSectorReachesItsLimitsAndNoFurther(t *testing.T) {
	var degrees, metres float64
	for _, p := range sector(rss.Point{X: -100}, map[string]conformal.Number{"angle": 5, "radius": 30}) {
		degrees, metres = max(degrees, math.Abs(math.Atan2(p.Y, -p.X))*180/math.Pi), max(metres, math.Abs(math.Hypot(p.X, p.Y)-100))
	}
	if math.Abs(degrees-5) > 1e-9 || math.Abs(metres-30) > 1e-9 {
		t.Errorf("the outline reaches %v degrees and %v metres from the estimate, want 5 and 30", degrees, metres)
	}
}
