// Package fourier computes single-precision discrete Fourier transforms of any length, eight at a time.
//
// [Forward2] and [Inverse2] serve most callers. A [Plan] is for inner loops.
package fourier

import (
	"math"
	"math/cmplx"
	"sync"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
)

// A Plan transforms blocks of one length in place, without scaling. It leaves the frequencies in an order of its
// own, which saves the permutation when they are only weighted and transformed back. It may be shared by goroutines.
type Plan struct {
	stages  []stage
	slots   []int
	scratch int
}

// A stage is a step of the forward transform. With inverse set it applies its adjoint.
// Meanwhile it may fetch ahead into the cache.
type stage interface {
	apply(x, scratch, ahead []kernel.Block, inverse bool)
}

// A direct transform of a prime p costs p/2 cycles a block; past this, Bluestein's algorithm costs less.
const maxDirectPrime = 100

var plans sync.Map

// For returns the plan for a positive length.
func For(n int) *Plan {
	p, ok := plans.Load(n)
	if !ok {
		p, _ = plans.LoadOrStore(n, newPlan(n))
	}
	return p.(*Plan)
}

func newPlan(n int) *Plan {
	if n > 1 && factors(n)[0] > maxDirectPrime {
		c := newChirp(n)
		return &Plan{[]stage{c}, kernel.Offsets(n, 1), c.plan.Len()}
	}
	return newDirect(n, 1)
}

// newDirect transforms so many interleaved sequences of length n. Its stages take any number of such groups in a row.
func newDirect(n, interleaved int) *Plan {
	p, span := &Plan{slots: make([]int, n)}, n
	for _, radix := range factors(n) {
		done := n / span
		span /= radix
		for k := range p.slots {
			p.slots[k] += k / done % radix * span
		}
		if radix <= kernel.MaxRadix {
			p.stages = append(p.stages, newSmall(radix, span, interleaved))
		} else {
			p.stages, p.scratch = append(p.stages, newPrime(radix, span, interleaved)), n*interleaved
		}
	}
	return p
}

// factors splits n into radices: odd primes from the largest down, then a two if need be, then fours.
func factors(n int) (radices []int) {
	for ; n%4 == 0; n /= 4 {
		radices = append(radices, 4)
	}
	for p := 2; n > 1; p++ {
		for ; n%p == 0; n /= p {
			radices = append([]int{p}, radices...)
		}
	}
	return radices
}

// Len is the length of a transform.
func (p *Plan) Len() int { return len(p.slots) }

// Slot is where Forward leaves frequency k, which may be negative.
func (p *Plan) Slot(k int) int { return p.slots[wrap(k, len(p.slots))] }

// Scratch allocates the working memory for one goroutine's transforms.
func (p *Plan) Scratch() []kernel.Block { return make([]kernel.Block, p.scratch) }

// Forward puts Σⱼ x[j]·exp(−2πi·jk/n) in x[Slot(k)].
func (p *Plan) Forward(x, scratch []kernel.Block) { p.transform(x, scratch, nil, false) }

// Inverse is the adjoint of Forward: n times its inverse.
func (p *Plan) Inverse(x, scratch []kernel.Block) { p.transform(x, scratch, nil, true) }

// transform gives each stage an equal share of what is to be fetched ahead.
func (p *Plan) transform(x, scratch, ahead []kernel.Block, inverse bool) {
	n := len(p.stages)
	for i, s := range p.stages {
		if inverse {
			s = p.stages[n-1-i]
		}
		s.apply(x[:len(p.slots)], scratch, ahead[i*len(ahead)/n:(i+1)*len(ahead)/n], inverse)
	}
}

// Root is exp(−2πi·k/n).
func Root(k, n int) complex64 {
	return complex64(cmplx.Rect(1, -2*math.Pi*float64(k%n)/float64(n)))
}

func wrap(k, n int) int { return (k%n + n) % n }
