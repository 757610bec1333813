package conformal

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// A normalMap is F: it takes one target's scores to the scale that all targets share, on which they are roughly
// standard normal. It is piecewise linear, strictly increasing and unbounded. The empirical distribution function,
// which saturates at 1, loses the guarantee when there are few tuning cases.
type normalMap struct {
	// The knots; at least two.
	Scores []float64 `json:"scores"`
	Levels []float64 `json:"levels"`
}

// newNormalMap joins the given knots, of which the scores may be tied. It takes over both slices.
func newNormalMap(scores, levels []float64) normalMap {
	if len(scores) == 0 {
		return normalMap{[]float64{0, 1}, []float64{0, 1}}
	}
	first, last := scores[0], scores[len(scores)-1]
	tie := 1e-6*(last-first) + 1e-12*max(math.Abs(first), math.Abs(last))
	f := normalMap{scores[:0], levels[:0]}
	for from, to := 0, 0; from < len(scores); from = to {
		for to < len(scores) && scores[to]-scores[from] <= tie {
			to++
		}
		f.Scores, f.Levels = append(f.Scores, scores[from]), append(f.Levels, (levels[from]+levels[to-1])/2)
	}
	if len(f.Scores) == 1 {
		f.Scores, f.Levels = append(f.Scores, first+1e-3*max(math.Abs(first), 1)), append(f.Levels, f.Levels[0]+1)
	}
	return f
}

// normalLevels are the standard normal quantiles of n sorted values.
func normalLevels(n int) []float64 {
	levels := make([]float64, n)
	for i := range levels {
		levels[i] = distuv.UnitNormal.Quantile(float64(i+1) / float64(n+1))
	}
	return levels
}

func (f normalMap) apply(score float64) float64 { return piecewise(f.Scores, f.Levels, score) }

func (f normalMap) invert(level float64) float64 { return piecewise(f.Levels, f.Scores, level) }

// offset is λ = F⁻¹(ζ), rounded up by more than the round-off of F and its inverse: a score with F ≤ ζ is below it.
func (f normalMap) offset(zeta float64) float64 {
	lambda := f.invert(zeta + 1e-9*(1+math.Abs(zeta)))
	return lambda + 1e-14*max(math.Abs(lambda), math.Abs(f.Scores[0]), math.Abs(f.Scores[len(f.Scores)-1]))
}

// piecewise interpolates. Past an end it goes on with the mean slope of that half of the knots, since the outermost
// two may lie arbitrarily close together.
func piecewise(xs, ys []float64, x float64) float64 {
	last := len(xs) - 1
	to, _ := slices.BinarySearch(xs, x)
	from := to - 1
	switch {
	case to == 0:
		from, to = 0, (last+1)/2
	case to > last:
		from, to = last, last/2
	}
	return ys[from] + (x-xs[from])*((ys[to]-ys[from])/(xs[to]-xs[from]))
}

// huge is where learning takes a value for infinite. Its fourth power is still finite.
const huge = 1e50

// finiteSorted drops what is huge or NaN and sorts the rest, in place.
func finiteSorted(values []float64) []float64 {
	values = slices.DeleteFunc(values, func(v float64) bool { return !(math.Abs(v) < huge) })
	slices.Sort(values)
	return values
}
