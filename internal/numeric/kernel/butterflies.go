package kernel

// MaxRadix is the largest radix of [Butterflies].
const MaxRadix = 5

var (
	forward = [...]func(x, twiddles, ahead []float32, groups, span, step int){2: forward2Asm, forward3Asm, forward4Asm, forward5Asm}
	adjoint = [...]func(x, twiddles, ahead []float32, groups, span, step int){2: inverse2Asm, inverse3Asm, inverse4Asm, inverse5Asm}
)

// Butterflies is one pass of a Fourier transform by decimation in frequency. In each group of radix·span blocks and
// for each i below span, it transforms the blocks i, i+span, … and multiplies output k > 0 by twiddle i·(radix−1)+k−1.
// Twiddles are pairs of real and imaginary part, and those of i = 0 are 1. The inverse is the adjoint.
//
// Meanwhile it fetches ahead into the cache, if that has no more than a block for each butterfly. It may be empty.
func Butterflies(x []Block, twiddles []float32, radix, span int, inverse bool, ahead []Block) {
	groups, twiddles := len(x)/(radix*span), twiddles[:2*(radix-1)*span]
	if useAsm && groups > 0 {
		pass := forward[radix]
		if inverse {
			pass = adjoint[radix]
		}
		if len(ahead) == 0 {
			ahead = x[:1]
		}
		pass(Floats(x), twiddles, Floats(ahead), groups, span, 4*BlockFloats*len(ahead)/(groups*span))
		return
	}
	for g := range groups {
		for i := range span {
			var legs [MaxRadix]*Block
			for j := range radix {
				legs[j] = &x[(g*radix+j)*span+i]
			}
			w := twiddles[2*(radix-1)*i:]
			if inverse && i > 0 {
				twist(legs[1:radix], w, -1)
			}
			butterfly(legs[:radix], inverse)
			if !inverse && i > 0 {
				twist(legs[1:radix], w, 1)
			}
		}
	}
}

func twist(legs []*Block, twiddles []float32, sign float32) {
	for j, b := range legs {
		re, im := twiddles[2*j], sign*twiddles[2*j+1]
		for l := range Lanes {
			b.Re[l], b.Im[l] = re*b.Re[l]-im*b.Im[l], re*b.Im[l]+im*b.Re[l]
		}
	}
}

// butterfly transforms its legs in place. The inverse is the forward transform with legs j and radix−j exchanged.
func butterfly(legs []*Block, inverse bool) {
	const sin3, cos1, cos2, sin1, sin2 = 0.8660254037844386, 0.30901699437494745, -0.8090169943749475, 0.9510565162951535, 0.5877852522924731
	sign := float32(1)
	if inverse {
		sign = -1
	}
	for l := range Lanes {
		// put stores even ∓ i·odd in legs j and radix−j.
		put := func(j int, even, odd complex64) {
			turned := complex(sign*imag(odd), -sign*real(odd))
			legs[j].Set(l, even+turned)
			legs[len(legs)-j].Set(l, even-turned)
		}
		a, b, last := legs[0].At(l), legs[1].At(l), legs[len(legs)-1].At(l)
		s, d := b+last, b-last
		switch len(legs) {
		case 2:
			legs[0].Set(l, a+b)
			legs[1].Set(l, a-b)
		case 3:
			legs[0].Set(l, a+s)
			put(1, a-scaled(0.5, s), scaled(sin3, d))
		case 4:
			c := legs[2].At(l)
			legs[0].Set(l, a+c+s)
			legs[2].Set(l, a+c-s)
			put(1, a-c, d)
		case 5:
			s2, d2 := legs[2].At(l)+legs[3].At(l), legs[2].At(l)-legs[3].At(l)
			legs[0].Set(l, a+s+s2)
			put(1, a+scaled(cos1, s)+scaled(cos2, s2), scaled(sin1, d)+scaled(sin2, d2))
			put(2, a+scaled(cos2, s)+scaled(cos1, s2), scaled(sin2, d)-scaled(sin1, d2))
		}
	}
}

func scaled(a float32, v complex64) complex64 { return complex(a*real(v), a*imag(v)) }
