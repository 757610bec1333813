package fourier

import "github.com/suffice-acq/suffice/internal/numeric/kernel"

// small is a pass with a radix that has a kernel of its own.
type small struct {
	radix, span int
	twiddles    []float32
}

func newSmall(radix, span, interleaved int) small {
	s := small{radix: radix, span: span * interleaved}
	for i := range s.span {
		for k := 1; k < radix; k++ {
			w := Root(i/interleaved*k, radix*span)
			s.twiddles = append(s.twiddles, real(w), imag(w))
		}
	}
	return s
}

func (s small) apply(x, _, ahead []kernel.Block, inverse bool) {
	kernel.Butterflies(x, s.twiddles, s.radix, s.span, inverse, ahead)
}

// prime is a pass with any odd radix p. Sums of legs j and p−j meet only cosines and their differences only sines,
// so two real matrices of half the size do the work.
type prime struct {
	radix, span int
	cos, sin    []float32
	legs        []int // where each leg starts, in float32 values
	twiddles    []kernel.Block
}

func newPrime(radix, span, interleaved int) *prime {
	s := &prime{radix: radix, span: span * interleaved, legs: kernel.Offsets(radix, span*interleaved*kernel.BlockFloats)}
	for k := range radix {
		for j := range radix {
			if w := Root(j*k, radix); k <= radix/2 && j <= radix/2 {
				s.cos = append(s.cos, real(w))
			} else if k > radix/2 && j > radix/2 {
				s.sin = append(s.sin, -imag(w))
			}
		}
		for i := range s.span {
			s.twiddles = append(s.twiddles, kernel.Splat(Root(i/interleaved*k, radix*span)))
		}
	}
	return s
}

func (s *prime) apply(x, scratch, _ []kernel.Block, inverse bool) {
	size := s.radix * s.span
	for scratch = scratch[:size]; len(x) > 0; x = x[size:] {
		if inverse {
			kernel.ConjProduct(scratch, s.twiddles, x)
			s.transform(x, scratch, true)
		} else {
			s.transform(scratch, x, false)
			kernel.Product(x[:size], s.twiddles, scratch)
		}
	}
}

// transform does the butterflies from src, which it spoils, to dst.
func (s *prime) transform(dst, src []kernel.Block, inverse bool) {
	half, width := s.radix/2, s.span*kernel.BlockFloats
	leg := func(x []kernel.Block, j int) []kernel.Block { return x[j*s.span:][:s.span] }
	for j := 1; j <= half; j++ {
		kernel.Fold(leg(src, j), leg(src, s.radix-j))
	}
	out, in := kernel.Floats(dst), kernel.Floats(src)
	even, odd := kernel.Dense(out[:(half+1)*width], half+1), kernel.Dense(out[(half+1)*width:s.radix*width], half)
	kernel.Mix(even, s.cos, in, s.legs[:half+1])
	kernel.Mix(odd, s.sin, in, s.legs[half+1:])
	if inverse {
		kernel.Affine(odd.Data, -1, odd.Data, 0)
	}
	for k := 1; k <= half; k++ {
		kernel.Turn(leg(dst, k), leg(dst, s.radix-k))
	}
}

// chirp is Bluestein's algorithm: jk = (j² + k² − (k−j)²)/2 turns a transform into a convolution of a handier length.
type chirp struct {
	plan           *Plan
	phases, filter []kernel.Block
}

// handy is the first length from n on whose transform is quick, and needs no scratch.
func handy(n int) int {
	for n%16 != 0 || factors(n)[0] > kernel.MaxRadix {
		n++
	}
	return n
}

func newChirp(n int) *chirp {
	size := handy(2*n - 1)
	c := &chirp{For(size), make([]kernel.Block, n), make([]kernel.Block, size)}
	for j := range n {
		c.phases[j] = kernel.Splat(Root(j*j, 2*n))
		c.filter[j] = kernel.Splat(Root(-j*j, 2*n) / complex(float32(size), 0))
		c.filter[wrap(-j, size)] = c.filter[j]
	}
	c.plan.Forward(c.filter, nil)
	return c
}

func (c *chirp) apply(x, scratch, _ []kernel.Block, inverse bool) {
	multiply := kernel.Product
	if inverse {
		multiply = kernel.ConjProduct
	}
	scratch = scratch[:len(c.filter)]
	multiply(scratch[:len(x)], c.phases, x)
	clear(scratch[len(x):])
	c.plan.Forward(scratch, nil)
	multiply(scratch, c.filter, scratch)
	c.plan.Inverse(scratch, nil)
	multiply(x, c.phases, scratch)
}
