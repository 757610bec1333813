// Package diagnose says whether Markov chains have mixed, with the statistics of Vehtari, Gelman, Simpson, Carpenter
// and Bürkner (2021): rank-normalised split R-hat, and bulk and tail effective sample sizes.
package diagnose

import (
	"context"
	"fmt"
	"math"
	"runtime"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat"

	"github.com/suffice-acq/suffice/sdk/posterior/draws"
)

// Chains have mixed if no R-hat is above MostRHat, and no effective sample size is below LeastESS for each chain.
const (
	MostRHat = 1.01
	LeastESS = 100
)

// Statistics describe the chains of one coordinate.
// They are NaN where undefined: for draws that are constant or not finite, and for chains shorter than 4.
type Statistics struct {
	RHat    float64
	BulkESS float64
	TailESS float64 // the lesser of those for the 5% and 95% quantiles
	MCSE    float64 // the Monte Carlo standard error of the mean
}

// A Report holds the statistics of every coordinate.
type Report struct {
	Coordinates []Statistics
	// Worst has the least favourable value of each statistic.
	Worst  Statistics
	chains int
}

// Chains examines a set of draws. It fails only if the context ends.
func Chains(ctx context.Context, set draws.Set) (Report, error) {
	r := Report{make([]Statistics, set.Dimension), Statistics{0, math.Inf(1), math.Inf(1), 0}, set.Chains}
	scores := normalScores(set.Chains * (set.Length / 2) * 2)
	var group errgroup.Group
	workers := min(runtime.GOMAXPROCS(0), set.Dimension)
	for w := range workers {
		group.Go(func() error {
			e := newExaminer(set.Chains, set.Length, scores)
			for j, values := range set.Coordinates(w*set.Dimension/workers, (w+1)*set.Dimension/workers) {
				if r.Coordinates[j] = e.examine(values); ctx.Err() != nil {
					break
				}
			}
			return ctx.Err()
		})
	}
	err := group.Wait()
	for _, s := range r.Coordinates {
		w := r.Worst
		r.Worst = Statistics{max(w.RHat, s.RHat), min(w.BulkESS, s.BulkESS), min(w.TailESS, s.TailESS), max(w.MCSE, s.MCSE)}
	}
	return r, err
}

// Faults says, a phrase each, why the chains cannot be taken to have mixed. It is empty if they can.
func (r Report) Faults() (faults []string) {
	w := r.Worst
	if math.IsNaN(w.RHat + w.BulkESS + w.TailESS) {
		return []string{"a chain never moved, or is too short to judge"}
	}
	if w.RHat > MostRHat {
		faults = append(faults, fmt.Sprintf("R-hat is %.3f, above %v", w.RHat, MostRHat))
	}
	if least := min(w.BulkESS, w.TailESS); least < float64(LeastESS*r.chains) {
		faults = append(faults, fmt.Sprintf("the effective sample size is %.0f, below %d", math.Floor(least), LeastESS*r.chains))
	}
	return faults
}

// An examiner holds the memory to examine one coordinate after another.
type examiner struct {
	chains, length int
	ranker
	halves, work []float64 // the split chains, and a function of them
}

func newExaminer(chains, length int, scores []float64) *examiner {
	n := chains * (length / 2) * 2
	return &examiner{chains, length, newRanker(n, scores), make([]float64, n), make([]float64, n)}
}

func (e *examiner) examine(values []float64) Statistics {
	sd := stat.StdDev(values, nil)
	if nan := math.NaN(); e.length < 4 || !(sd > 0 && sd <= math.MaxFloat64) {
		return Statistics{nan, nan, nan, nan}
	}
	half := e.length / 2
	for c := range e.chains {
		chain := values[c*e.length:][:e.length]
		copy(e.halves[2*c*half:], chain[:half])
		copy(e.halves[(2*c+1)*half:], chain[e.length-half:])
	}
	sorted := e.sort(e.halves)

	var s Statistics
	e.normalise(e.work)
	bulk := centre(e.work, half)
	s.RHat, s.BulkESS = bulk.rHat(), bulk.ess()
	e.normaliseFolded(e.work, sorted.Quantile(0.5))
	if folded := centre(e.work, half).rHat(); folded > s.RHat {
		s.RHat = folded
	}
	copy(e.work, e.halves)
	s.MCSE = sd / math.Sqrt(centre(e.work, half).ess())

	if e.length%2 == 1 { // splitting left out the middle draws
		sorted = draws.NewMarginal(values)
	}
	// Where values are tied one tail may hold every draw, and says nothing.
	s.TailESS = math.NaN()
	for _, p := range []float64{0.05, 0.95} {
		if ess := e.quantileESS(sorted.Quantile(p)); ess < s.TailESS || math.IsNaN(s.TailESS) {
			s.TailESS = ess
		}
	}
	return s
}

func (e *examiner) quantileESS(quantile float64) float64 {
	for i, v := range e.halves {
		e.work[i] = 0
		if v <= quantile {
			e.work[i] = 1
		}
	}
	return centre(e.work, e.length/2).ess()
}
