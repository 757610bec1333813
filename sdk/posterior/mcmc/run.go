// Package mcmc runs Markov chains on any log density: random-walk Metropolis, pCN, Langevin (MYULA), HMC and NUTS.
//
// Every sampler tunes itself during warm-up. Chains run in parallel, give the same draws for the same seed on any
// number of cores, stop when their context ends, and come back with a verdict on whether they have mixed.
package mcmc

import (
	"cmp"
	"context"
	"math/rand/v2"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior/diagnose"
	"github.com/suffice-acq/suffice/sdk/posterior/draws"
)

// A Sampler makes chains.
type Sampler interface {
	// Dimension is the length of a draw.
	Dimension() int
	// Start returns a chain that has been through so many iterations of warm-up.
	Start(ctx context.Context, rng *rand.Rand, warmup int) (Chain, error)
}

// A Chain is used by one goroutine at a time.
type Chain interface {
	Step(ctx context.Context) (Move, error)
	// Draw sets dst to the chain's position.
	Draw(dst []float64)
}

// A Move describes one step.
type Move struct {
	Acceptance float64 // the probability with which it was accepted
	Divergent  bool    // a trajectory lost track of its energy
	Saturated  bool    // a trajectory was cut at the greatest depth
}

// Options say how long to run. A zero takes the default.
type Options struct {
	Chains int // 4
	Draws  int // for each chain, after warm-up; 1000
	Warmup int // 1000; negative for none
	Seed   uint64
	// Thin is the number of steps for each draw. By default it starts at 1, and while the chains have not mixed
	// they run on for as long again and it doubles, up to MostThin.
	Thin     int
	MostThin int // 64
	// Progress, if set, is told from several goroutines how many draws have been made.
	Progress func(done, total int)
}

// MostValues limits chains × draws × dimension, to 4 GiB.
const MostValues = 1 << 29

// Complete fills in the defaults, and checks the options for draws of the given dimension.
func (o Options) Complete(dimension int) (Options, error) {
	if min(o.Chains, o.Draws, o.Thin, o.MostThin) < 0 || dimension < 1 {
		return o, input.Errorf("the numbers of chains, draws, steps for each draw and unknowns must be positive")
	}
	o.Chains, o.Draws, o.Warmup, o.MostThin = cmp.Or(o.Chains, 4), cmp.Or(o.Draws, 1000), cmp.Or(o.Warmup, 1000), cmp.Or(o.MostThin, 64)
	if o.Chains > 1<<12 || float64(o.Chains)*float64(o.Draws)*float64(dimension) > MostValues {
		return o, input.Errorf("%d chains of %d draws of %d numbers are over the limits of 4 GiB and 4,096 chains; take fewer", o.Chains, o.Draws, dimension)
	}
	return o, nil
}

// Run draws from the sampler and examines the result. Chains that have not mixed are no error: see [Report.Faults].
func Run(ctx context.Context, sampler Sampler, options Options) (draws.Set, Report, error) {
	r, err := start(ctx, sampler, options)
	for err == nil {
		report := r.tally()
		if report.Report, err = diagnose.Chains(ctx, r.set); err != nil {
			break
		}
		if r.Thin > 0 || 2*r.thin > r.MostThin || r.Draws < 8 || r.nearlyIndependent(report.Report) || len(report.Report.Faults()) == 0 {
			return r.set, report, nil
		}
		err = r.double(ctx)
	}
	return draws.Set{}, Report{}, err
}

// Collect is [Run] for a sampler whose draws are independent, and so need neither thinning nor a verdict.
func Collect(ctx context.Context, sampler Sampler, options Options) (draws.Set, error) {
	options.Thin = 1
	r, err := start(ctx, sampler, options)
	if err != nil {
		return draws.Set{}, err
	}
	return r.set, nil
}

type run struct {
	Options
	thin    int
	set     draws.Set
	chains  []Chain
	tallies []tally
	done    atomic.Int64
}

func start(ctx context.Context, sampler Sampler, options Options) (*run, error) {
	o, err := options.Complete(sampler.Dimension())
	if err != nil {
		return nil, err
	}
	r := &run{
		Options: o, thin: max(o.Thin, 1), set: draws.New(o.Chains, o.Draws, sampler.Dimension()),
		chains: make([]Chain, o.Chains), tallies: make([]tally, o.Chains),
	}
	seeds := make([][2]uint64, o.Chains)
	for c, source := 0, rand.NewPCG(o.Seed, 0x6d636d63); c < o.Chains; c++ {
		seeds[c] = [2]uint64{source.Uint64(), source.Uint64()}
	}
	return r, r.eachChain(ctx, func(ctx context.Context, c int) (err error) {
		if r.chains[c], err = sampler.Start(ctx, newRand(seeds[c]), max(o.Warmup, 0)); err != nil {
			return err
		}
		return r.fill(ctx, c, 0)
	})
}

// newRand pads the generator, or two chains would write to one cache line at every draw.
func newRand(seed [2]uint64) *rand.Rand {
	source := new(struct {
		rand.PCG
		_ [112]byte
	})
	source.Seed(seed[0], seed[1])
	return rand.New(&source.PCG)
}

// nearlyIndependent reports whether thinning has nothing left to gain. Among few draws the worst coordinate is so by
// chance, and the typical one decides.
func (r *run) nearlyIndependent(report diagnose.Report) bool {
	half, few := float64(r.set.Count())/2, r.set.Count() < 2000
	slow := 0
	for _, s := range report.Coordinates {
		if !(s.BulkESS > half && (few || s.TailESS > half)) {
			slow++
		}
	}
	return slow == 0 || few && 2*slow < len(report.Coordinates)
}

// double keeps every second draw, counting back from the last, and refills the chains at twice the spacing.
func (r *run) double(ctx context.Context) error {
	r.thin *= 2
	kept := r.Draws / 2
	r.done.Store(int64(kept * r.Chains))
	return r.eachChain(ctx, func(ctx context.Context, c int) error {
		for i := range kept {
			copy(r.set.Draw(c*r.Draws+i), r.set.Draw((c+1)*r.Draws-2*(kept-i)+1))
		}
		return r.fill(ctx, c, kept)
	})
}

func (r *run) eachChain(ctx context.Context, work func(ctx context.Context, chain int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for c := range r.Chains {
		group.Go(func() error { return work(ctx, c) })
	}
	return group.Wait()
}

func (r *run) fill(ctx context.Context, c, from int) error {
	counts, every := r.tallies[c], r.Draws/100+1
	for i := from; i < r.Draws; i++ {
		for range r.thin {
			move, err := r.chains[c].Step(ctx)
			if err = cmp.Or(ctx.Err(), err); err != nil {
				return err
			}
			counts.add(move)
		}
		r.chains[c].Draw(r.set.Draw(c*r.Draws + i))
		if r.Progress != nil && (i+1-from)%every == 0 {
			r.Progress(int(r.done.Add(int64(every))), r.set.Count())
		}
	}
	r.tallies[c] = counts
	return nil
}
