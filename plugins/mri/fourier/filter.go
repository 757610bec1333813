package fourier

import "github.com/suffice-acq/suffice/internal/numeric/kernel"

// A Filter multiplies each frequency of blocks of one length by a real weight. It may be shared by goroutines.
type Filter struct {
	plan  *Plan
	gains []float32 // by slot of the plan
}

// NewFilter takes the weight of each frequency from −n/2 on.
func NewFilter(weights []float32) Filter {
	n := len(weights)
	f := For(n).Filter(weights)
	if n > kernel.MaxRadix && awkward(n) {
		return f.padded()
	}
	return f
}

// Filter is [NewFilter] for the frequencies of this plan.
func (p *Plan) Filter(weights []float32) Filter {
	n := len(weights)
	f := Filter{p, make([]float32, n)}
	for i, w := range weights {
		f.gains[p.Slot(i-n/2)] = w / float32(n)
	}
	return f
}

// awkward reports whether two transforms of over twice the length cost less than two of the length itself:
// if it has a large prime factor, or so little else that the prime's pass works on short vectors.
func awkward(n int) bool {
	const large = 43
	prime := factors(n)[0]
	return prime > min(large, 4*n/prime)
}

// padded does the same circular convolution as a linear one of a handier length. Real weights make the response to an
// impulse Hermitian, so the longer spectrum is real too.
func (f Filter) padded() Filter {
	n, plan := f.plan.Len(), For(handy(2*f.plan.Len()-1))
	response, spectrum := make([]kernel.Block, n), make([]kernel.Block, plan.Len())
	response[0] = kernel.Splat(1)
	f.Apply(response, f.Scratch())
	for j := 1 - n; j < n; j++ {
		spectrum[wrap(j, plan.Len())] = response[wrap(j, n)]
	}
	plan.Forward(spectrum, nil)
	gains := make([]float32, plan.Len())
	for slot := range gains {
		gains[slot] = spectrum[slot].Re[0] / float32(plan.Len())
	}
	return Filter{plan, gains}
}

// Scratch allocates the working memory for one goroutine to apply any filter of this length.
func (f Filter) Scratch() []kernel.Block {
	return make([]kernel.Block, max(f.plan.scratch, f.plan.Len()))
}

// Apply filters x in place.
func (f Filter) Apply(x, scratch []kernel.Block) { f.ApplyAhead(x, scratch, nil) }

// ApplyAhead is Apply for a caller that will read ahead next. The transforms leave the memory idle, so they fetch it.
func (f Filter) ApplyAhead(x, scratch, ahead []kernel.Block) {
	if len(x) < f.plan.Len() {
		long := scratch[:f.plan.Len()]
		clear(long[copy(long, x):])
		f.ApplyAhead(long, nil, ahead)
		copy(x, long)
		return
	}
	f.plan.transform(x, scratch, ahead[:len(ahead)/2], false)
	kernel.Weigh(x, f.gains)
	f.plan.transform(x, scratch, ahead[len(ahead)/2:], true)
}
