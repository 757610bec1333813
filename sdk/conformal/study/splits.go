package study

import (
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat"

	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
)

// Splits says how a study divides the groups at random, again and again, into tuning, calibration and test.
type Splits struct {
	Count               int
	Tuning, Calibration float64 // shares of the groups; the rest are for testing
	Seed                uint64
	Progress            func(done, total int) // optional; called from several goroutines
}

// maxSplits keeps a slip of the finger from filling the memory.
const maxSplits = 100_000

// A split lists the groups on each side.
type split struct{ tuning, calibration, test []int }

func (s Splits) sizes(groups int) (tuning, calibration int) {
	return int(s.Tuning*float64(groups) + 1e-9), int(s.Calibration*float64(groups) + 1e-9)
}

// check makes sure that every split has enough calibration groups, and some for the other sides.
func (s Splits) check(groups int, enough func(groups int) error, needsTuning bool) error {
	if s.Count < 1 || s.Count > maxSplits {
		return input.Errorf("the number of splits is %d; give one from 1 to %d", s.Count, maxSplits)
	}
	if !(s.Tuning >= 0 && s.Calibration > 0 && s.Tuning+s.Calibration < 1-1e-9) {
		return input.Errorf("the shares for tuning and calibration are %v and %v; they must leave some groups for testing, as 0.3 and 0.4 do", s.Tuning, s.Calibration)
	}
	tuning, calibration := s.sizes(groups)
	if err := enough(calibration); err != nil {
		return input.Errorf("calibration takes %v of the %d groups: %w", s.Calibration, groups, err)
	}
	if tuning == 0 && needsTuning {
		return input.Errorf("a share of %v leaves no group for tuning; raise it", s.Tuning)
	}
	return nil
}

// overSplits tries every split, in parallel. The results depend on the seed alone.
func overSplits[T any](ctx context.Context, s Splits, groups int, try func(i int, s split) (T, error)) ([]T, error) {
	tuning, calibration := s.sizes(groups)
	results := make([]T, s.Count)
	var next, done atomic.Int64
	var workers errgroup.Group
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() error {
			for i := int(next.Add(1)) - 1; i < s.Count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				order := rand.New(rand.NewPCG(s.Seed, uint64(i))).Perm(groups)
				result, err := try(i, split{order[:tuning], order[tuning : tuning+calibration], order[tuning+calibration:]})
				if err != nil {
					return err
				}
				results[i] = result
				if s.Progress != nil {
					s.Progress(int(done.Add(1)), s.Count)
				}
			}
			return ctx.Err()
		})
	}
	return results, workers.Wait()
}

// An average is the mean of the finite values added; NaN if there are none. Equal values give that very value.
type average []float64

func (a *average) add(value float64) {
	if conformal.Number(value).IsFinite() {
		*a = append(*a, value)
	}
}

func (a average) value() float64 {
	if len(a) > 0 && slices.Min(a) == slices.Max(a) {
		return a[0]
	}
	return stat.Mean(a, nil)
}

// averageIntoFirst replaces each figure of the first split by its mean over the splits in which it is finite.
func averageIntoFirst(figures [][]*float64) {
	for j, first := range figures[0] {
		var a average
		for _, split := range figures {
			a.add(*split[j])
		}
		*first = a.value()
	}
}

func standardError(values []float64) conformal.Number {
	return conformal.Number(stat.StdDev(values, nil) / math.Sqrt(float64(len(values))))
}
