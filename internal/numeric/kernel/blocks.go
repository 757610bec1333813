package kernel

import "unsafe"

// A Block is one complex number from each of eight independent problems.
type Block struct{ Re, Im [Lanes]float32 }

// BlockFloats is the number of float32 values in a [Block].
const BlockFloats = 2 * Lanes

// At is the number in a lane.
func (b *Block) At(lane int) complex64 { return complex(b.Re[lane], b.Im[lane]) }

// Set puts a number in a lane.
func (b *Block) Set(lane int, v complex64) { b.Re[lane], b.Im[lane] = real(v), imag(v) }

// Splat is a block with v in every lane.
func Splat(v complex64) (b Block) {
	for lane := range Lanes {
		b.Set(lane, v)
	}
	return b
}

// Floats is the memory of x.
func Floats(x []Block) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(x))), BlockFloats*len(x))
}

// Blocks is the memory of x, as whole blocks.
func Blocks(x []float32) []Block {
	return unsafe.Slice((*Block)(unsafe.Pointer(unsafe.SliceData(x))), len(x)/BlockFloats)
}

// blockwise runs the assembly if it can, and reports whether it did.
func blockwise(assembly func(dst, x, y []float32), dst, x, y []Block) bool {
	if !useAsm || len(dst) == 0 {
		return false
	}
	assembly(Floats(dst), Floats(x[:len(dst)]), Floats(y[:len(dst)]))
	return true
}

// Product sets dst = x·y.
func Product(dst, x, y []Block) {
	if blockwise(productAsm, dst, x, y) {
		return
	}
	for i := range dst {
		d, a, b := &dst[i], &x[i], &y[i]
		for l := range Lanes {
			d.Re[l], d.Im[l] = a.Re[l]*b.Re[l]-a.Im[l]*b.Im[l], a.Re[l]*b.Im[l]+a.Im[l]*b.Re[l]
		}
	}
}

// ConjProduct sets dst = conj(x)·y.
func ConjProduct(dst, x, y []Block) {
	if blockwise(conjProductAsm, dst, x, y) {
		return
	}
	for i := range dst {
		d, a, b := &dst[i], &x[i], &y[i]
		for l := range Lanes {
			d.Re[l], d.Im[l] = a.Re[l]*b.Re[l]+a.Im[l]*b.Im[l], a.Re[l]*b.Im[l]-a.Im[l]*b.Re[l]
		}
	}
}

// ConjProductAdd adds conj(x)·y to dst.
func ConjProductAdd(dst, x, y []Block) {
	if blockwise(conjProductAddAsm, dst, x, y) {
		return
	}
	for i := range dst {
		d, a, b := &dst[i], &x[i], &y[i]
		for l := range Lanes {
			d.Re[l], d.Im[l] = d.Re[l]+a.Re[l]*b.Re[l]+a.Im[l]*b.Im[l], d.Im[l]+a.Re[l]*b.Im[l]-a.Im[l]*b.Re[l]
		}
	}
}

// Weigh multiplies each block of x by its weight.
func Weigh(x []Block, weights []float32) {
	if useAsm && len(x) > 0 {
		weighAsm(Floats(x), weights[:len(x)])
		return
	}
	for i := range x {
		b, w := &x[i], weights[i]
		for l := range Lanes {
			b.Re[l], b.Im[l] = w*b.Re[l], w*b.Im[l]
		}
	}
}

// Fold replaces x and y by x + y and x − y.
func Fold(x, y []Block) {
	a, b := Floats(x), Floats(y[:len(x)])
	if useAsm && len(x) > 0 {
		foldAsm(a, b)
		return
	}
	for i := range a {
		a[i], b[i] = a[i]+b[i], a[i]-b[i]
	}
}

// Turn replaces x and y by x − iy and x + iy.
func Turn(x, y []Block) {
	if useAsm && len(x) > 0 {
		turnAsm(Floats(x), Floats(y[:len(x)]))
		return
	}
	for i := range x {
		a, b := &x[i], &y[i]
		for l := range Lanes {
			a.Re[l], a.Im[l], b.Re[l], b.Im[l] = a.Re[l]+b.Im[l], a.Im[l]-b.Re[l], a.Re[l]-b.Im[l], a.Im[l]+b.Re[l]
		}
	}
}

// Flip transposes eight blocks: lane l of dst[j] becomes lane j of src[l].
func Flip(dst, src []Block) {
	to, from := Floats(dst[:Lanes]), Floats(src[:Lanes])
	for part := 0; part < BlockFloats; part += Lanes {
		if useAsm {
			transposeAsm(to[part:], from[part:], BlockFloats, BlockFloats)
		} else {
			Transpose(to[part:], BlockFloats, Rows{from[part:], Lanes, Lanes, BlockFloats})
		}
	}
}
