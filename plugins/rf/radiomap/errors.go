package radiomap

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A trial is a row, and what the map of the other folds predicted for it.
type trial struct {
	levels    []float64
	predicted []prediction
}

// A curve is a piecewise linear function, level beyond its ends.
type curve struct{ x, y []float64 }

func (c curve) at(x float64) float64 {
	i, _ := slices.BinarySearch(c.x, x)
	if i == 0 || i == len(c.x) {
		return c.y[max(0, i-1)]
	}
	return c.y[i-1] + (c.y[i]-c.y[i-1])*(x-c.x[i-1])/(c.x[i]-c.x[i-1])
}

// smooth fits a curve to pairs (x, y), by local means over the ranks of x. Each mean counts a few pairs more,
// with the value fallback, which decides where the pairs are few.
func smooth(pairs [][2]float64, fallback, weight float64) curve {
	if len(pairs) == 0 {
		return curve{[]float64{0}, []float64{fallback}}
	}
	slices.SortStableFunc(pairs, func(a, b [2]float64) int { return cmp.Compare(a[0], b[0]) })
	n := float64(len(pairs))
	var c curve
	for _, rank := range []float64{0.02, 0.1, 0.25, 0.4, 0.55, 0.7, 0.8, 0.9, 0.97} {
		x := pairs[int(rank*n)][0]
		if len(c.x) > 0 && x == c.x[len(c.x)-1] {
			continue
		}
		sum, total := weight*fallback, weight
		for i, pair := range pairs {
			w := 1.0 // ties have no order
			if z := (float64(i) - rank*n) / max(0.06*n, 10); pair[0] != x {
				w = math.Exp(-z * z / 2)
			}
			sum, total = sum+w*pair[1], total+w
		}
		c.x, c.y = append(c.x, x), append(c.y, sum/total)
	}
	return c
}

// An errorModel says how far readings fall from what kriging predicts.
type errorModel struct {
	variance    []curve // by sensor, of the predicted level: the factor on the kriging variance
	heard       []curve // by sensor, of the kriged share: how often it really heard
	correlation []float64
	freedom     float64
}

func (e errorModel) spread(sensor int, p prediction) float64 {
	return math.Sqrt(e.variance[sensor].at(p.level) * p.variance)
}

func fitErrors(trials []trial, sensors int) errorModel {
	squares, hearings := make([][][2]float64, sensors), make([][][2]float64, sensors)
	pooled, count := 0.01, 1.0 // above zero even if the levels never vary
	for _, t := range trials {
		for j, p := range t.predicted {
			heard := 0.0
			if miss := t.levels[j] - p.level; !math.IsNaN(miss) {
				squares[j], heard = append(squares[j], [2]float64{p.level, miss * miss / p.variance}), 1
				pooled, count = pooled+miss*miss/p.variance, count+1
			}
			hearings[j] = append(hearings[j], [2]float64{p.heard, heard})
		}
	}
	var e errorModel
	for j := range sensors {
		e.variance = append(e.variance, smooth(squares[j], pooled/count, 2))
		share := (float64(len(squares[j])) + 1) / float64(len(trials)+2)
		e.heard = append(e.heard, smooth(hearings[j], share, 3))
	}
	errors := make([][]float64, len(trials))
	for i, t := range trials {
		for j, p := range t.predicted {
			errors[i] = append(errors[i], (t.levels[j]-p.level)/e.spread(j, p))
		}
	}
	e.correlation, e.freedom = correlate(errors, sensors), chooseFreedom(errors)
	return e
}

// correlate estimates the correlation of each two sensors from the rows that both heard, shrunk where those are few.
// Such a matrix need not be positive definite, so its eigenvalues are raised.
func correlate(errors [][]float64, sensors int) []float64 {
	const shrinkage, leastEigenvalue = 30, 0.1
	// products[a, b] sums e_a·e_b, and squares[a, b] e_a², over the rows that both heard.
	products, squares := make([]float64, sensors*sensors), make([]float64, sensors*sensors)
	clipped, heard := make([]float64, sensors), make([]float64, sensors)
	for _, row := range errors {
		for j, e := range row {
			if clipped[j], heard[j] = clip(e), 1; math.IsNaN(e) {
				clipped[j], heard[j] = 0, 0
			}
		}
		for a, e := range clipped {
			if e != 0 {
				floats.AddScaled(products[a*sensors:][:a], e, clipped[:a])
				floats.AddScaled(squares[a*sensors:][:sensors], e*e, heard)
			}
		}
	}
	pairwise := mat.NewSymDense(sensors, nil)
	for a := range sensors {
		pairwise.SetSym(a, a, 1)
		for b := range a {
			pairwise.SetSym(a, b, products[a*sensors+b]/math.Sqrt((shrinkage+squares[a*sensors+b])*(shrinkage+squares[b*sensors+a])))
		}
	}
	var eigen mat.EigenSym
	var vectors mat.Dense
	eigen.Factorize(pairwise, true)
	eigen.VectorsTo(&vectors)
	for i, value := range eigen.Values(nil) {
		if value < leastEigenvalue {
			pairwise.SymRankOne(pairwise, leastEigenvalue-value, vectors.ColView(i))
		}
	}
	return mat.DenseCopyOf(pairwise).RawMatrix().Data
}

// clip keeps one wild reading from passing its error on to the other sensors.
func clip(e float64) float64 {
	const limit = 3
	switch {
	case e > limit:
		return limit
	case e < -limit:
		return -limit
	}
	return e
}

// chooseFreedom returns the degrees of freedom of the Student-t distribution of variance 1 that fits the errors best.
func chooseFreedom(errors [][]float64) float64 {
	return best([]float64{20, 12, 8, 5, 3.5}, func(freedom float64) (score float64) {
		t := distuv.StudentsT{Sigma: math.Sqrt(1 - 2/freedom), Nu: freedom}
		for _, row := range thin(errors, 500) {
			for _, e := range row {
				if !math.IsNaN(e) {
					score += t.LogProb(e)
				}
			}
		}
		return score
	})
}
