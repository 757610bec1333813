package conformal

import (
	"context"
	"math/rand/v2"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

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

// check makes sure that every split has enough calibration groups for the level, and some for the other sides.
func (s Splits) check(groups int, l level, needsTuning bool) error {
	if s.Count < 1 || s.Count > maxSplits {
		return input.Errorf("the number of splits is %d; give one from 1 to %d", s.Count, maxSplits)
	}
	if !(s.Tuning >= 0 && s.Calibration > 0 && s.Tuning+s.Calibration < 1-1e-9) {
		return input.Errorf("the shares for tuning and calibration are %v and %v; they must leave some groups for testing, as 0.3 and 0.4 do", s.Tuning, s.Calibration)
	}
	tuning, calibration := s.sizes(groups)
	if err := l.checkGroups(calibration); err != nil {
		return input.Errorf("calibration takes %v of the %d groups: %w", s.Calibration, groups, err)
	}
	if tuning == 0 && needsTuning {
		return input.Errorf("a share of %v leaves no group for tuning; raise it", s.Tuning)
	}
	return nil
}

// overSplits tries every split, in parallel. The results depend on the seed alone.
func overSplits[T any](ctx context.Context, s Splits, groups int, try func(i int, s split) T) ([]T, error) {
	tuning, calibration := s.sizes(groups)
	results := make([]T, s.Count)
	var next, done atomic.Int64
	var workers errgroup.Group
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() error {
			for i := int(next.Add(1)) - 1; i < s.Count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				order := rand.New(rand.NewPCG(s.Seed, uint64(i))).Perm(groups)
				results[i] = try(i, split{order[:tuning], order[tuning : tuning+calibration], order[tuning+calibration:]})
				if s.Progress != nil {
					s.Progress(int(done.Add(1)), s.Count)
				}
			}
			return ctx.Err()
		})
	}
	return results, workers.Wait()
}

// subset returns the cases of some groups, and their grouping.
func subset[T any](cases []T, all grouping, chosen []int) ([]T, grouping) {
	if len(all) == len(cases) { // group g is case g, here and in the subset
		kept := make([]T, len(chosen))
		for at, g := range chosen {
			kept[at] = cases[g]
		}
		return kept, all[:len(kept)]
	}
	n := 0
	for _, g := range chosen {
		n += len(all[g])
	}
	kept, places, groups := make([]T, 0, n), make([]int, 0, n), make(grouping, len(chosen))
	for at, g := range chosen {
		from := len(kept)
		for _, i := range all[g] {
			kept, places = append(kept, cases[i]), append(places, len(kept))
		}
		groups[at] = places[from:]
	}
	return kept, groups
}

func (d dataset) subset(groups []int) dataset {
	d.examples, d.groups = subset(d.examples, d.groups, groups)
	return d
}
