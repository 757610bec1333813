package ridge

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A stage is one regression over weighted rounds. With F folds it has F+1 fits: without each fold, then with all.
type stage struct {
	weight  func(round int) float64
	held    [][]float64   // XᵀX of each fold, as a full square
	kept    [][]float64   // XᵀX of each fit
	factors [][][]float64 // by penalty and fit, once needed: the Cholesky factor
}

func newStage(grams [][]*mat.SymDense, weight func(round int) float64) *stage {
	s := &stage{weight: weight, factors: make([][][]float64, len(penalties))}
	s.held, s.kept = s.combine(len(grams), len(grams[0]), func(r, f int) []float64 { return grams[r][f].RawSymmetric().Data })
	n := grams[0][0].SymmetricDim()
	for _, gram := range slices.Concat(s.held, s.kept) {
		for i := range n {
			for j := range i {
				gram[i*n+j] = gram[j*n+i]
			}
		}
	}
	return s
}

// combine sums a quantity over the rounds for each fold, and then over the folds of each fit.
func (s *stage) combine(rounds, folds int, of func(round, fold int) []float64) (held, kept [][]float64) {
	total := make([]float64, len(of(0, 0)))
	for f := range folds {
		sum := make([]float64, len(total))
		for r := range rounds {
			floats.AddScaled(sum, s.weight(r), of(r, f))
		}
		floats.Add(total, sum)
		held = append(held, sum)
	}
	for _, sum := range held {
		kept = append(kept, floats.SubTo(make([]float64, len(total)), total, sum))
	}
	return held, append(kept, total)
}

// A problem is a stage with a response.
type problem struct {
	*stage
	heldMoments [][]float64 // Xᵀy of each fold
	start       [][]float64 // by fit: the weights towards which the penalty pulls
	gradient    [][]float64 // by fit: Xᵀ(y − X·start)
}

func (s *stage) pose(moments [][][]float64, start [][]float64) problem {
	p := problem{stage: s, start: start}
	p.heldMoments, p.gradient = s.combine(len(moments), len(moments[0]), func(r, f int) []float64 { return moments[r][f] })
	if start == nil {
		p.start = slices.Repeat([][]float64{make([]float64, len(p.gradient[0]))}, len(p.gradient))
	}
	for fit, gradient := range p.gradient {
		for i := range gradient {
			gradient[i] -= floats.Dot(row(s.kept[fit], i, len(gradient)), p.start[fit])
		}
	}
	return p
}

// solve gives the weights of each fit under one of the penalties.
func (p problem) solve(penalty int) [][]float64 {
	if math.IsInf(penalties[penalty], 1) {
		return p.start
	}
	weights := make([][]float64, len(p.kept))
	for fit, gradient := range p.gradient {
		if len(p.factors[penalty]) == fit {
			p.factors[penalty] = append(p.factors[penalty], cholesky(p.kept[fit], len(gradient), penalties[penalty]))
		}
		weights[fit] = substitute(p.factors[penalty][fit], gradient)
		floats.Add(weights[fit], p.start[fit])
	}
	return weights
}

// loss is the held-out squared error, less a constant: the sum over folds of wᵀXᵀXw − 2wᵀXᵀy.
func (p problem) loss(weights [][]float64) (sum float64) {
	for f, gram := range p.held {
		w := weights[f]
		for i := range w {
			sum += w[i] * (floats.Dot(row(gram, i, len(w)), w) - 2*p.heldMoments[f][i])
		}
	}
	return sum
}

func row(square []float64, i, n int) []float64 { return square[i*n : (i+1)*n] }

// cholesky is the lower factor of gram + penalty·I. At these sizes [mat.Cholesky] spends most of its time estimating
// a condition number, which the penalty already bounds.
func cholesky(gram []float64, n int, penalty float64) []float64 {
	factor := make([]float64, n*n)
	for i := range n {
		own := row(factor, i, n)
		for j := range i {
			own[j] = (gram[i*n+j] - floats.Dot(own[:j], factor[j*n:j*n+j])) / factor[j*n+j]
		}
		own[i] = math.Sqrt(penalty + max(gram[i*n+i]-floats.Dot(own[:i], own[:i]), 0))
	}
	return factor
}

// substitute solves L·Lᵀ·x = b.
func substitute(factor, b []float64) []float64 {
	n, x := len(b), slices.Clone(b)
	for i := range n {
		x[i] = (x[i] - floats.Dot(factor[i*n:i*n+i], x[:i])) / factor[i*n+i]
	}
	for i := n - 1; i >= 0; i-- {
		x[i] /= factor[i*n+i]
		floats.AddScaled(x[:i], -x[i], factor[i*n:i*n+i])
	}
	return x
}
