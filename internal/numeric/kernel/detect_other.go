//go:build !(amd64 || arm64) || purego

package kernel

var useAsm, useAVX512 = false, false

// These stand for the assembly, and are never called.
var (
	mulAsm, divAsm, mulAddAsm, gateAsm, rootAsm        func(dst, x, y []float32)
	productAsm, conjProductAsm, conjProductAddAsm      func(dst, x, y []float32)
	foldAsm, turnAsm, weighAsm                         func(x, y []float32)
	forward2Asm, forward3Asm, forward4Asm, forward5Asm func(x, twiddles, ahead []float32, groups, span, step int)
	inverse2Asm, inverse3Asm, inverse4Asm, inverse5Asm func(x, twiddles, ahead []float32, groups, span, step int)
	mix4x16Asm, mix8x32Asm, mix1x16Asm, mix1x64Asm     func(dst, weights, src []float32, offsets []int, stride, tiles int)

	combineAsm   func(dst, x, y []float32, a, b, c float32)
	dotAsm       func(x, y []float32) float32
	coupleAsm    func(dst, x, w []float32, n int)
	correlateAsm func(dst *[12]float32, x, a, b, c []float32, stride, vectors int)
	transposeAsm func(dst, src []float32, dstStride, srcStride int)

	slideAsm      func(c []float64, n int, x, y, oldX, oldY []float32)
	similarityAsm func(c []float64, n int, c1, c2, area float64) float64
)
