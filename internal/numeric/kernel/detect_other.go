//go:build !amd64 || purego

package kernel

var useAVX2 = false

// These stand for the assembly, and are never called.
var (
	mulAVX2, divAVX2, mulAddAVX2, gateAVX2, rootAVX2       func(dst, x, y []float32)
	productAVX2, conjProductAVX2, conjProductAddAVX2       func(dst, x, y []float32)
	foldAVX2, turnAVX2, weighAVX2                          func(x, y []float32)
	forward2AVX2, forward3AVX2, forward4AVX2, forward5AVX2 func(x, twiddles []float32, groups, span int)
	inverse2AVX2, inverse3AVX2, inverse4AVX2, inverse5AVX2 func(x, twiddles []float32, groups, span int)
	mix4x16AVX2, mix1x16AVX2, mix1x64AVX2                  func(dst, weights, src []float32, offsets []int, stride, tiles int)

	combineAVX2   func(dst, x, y []float32, a, b, c float32)
	dotAVX2       func(x, y []float32) float32
	coupleAVX2    func(dst, x, w []float32, n int)
	correlateAVX2 func(dst *[12]float32, x, a, b, c []float32, stride, vectors int)
	transposeAVX2 func(dst, src []float32, dstStride, srcStride int)

	slideAVX2      func(c []float64, n int, x, y, oldX, oldY []float32)
	similarityAVX2 func(c []float64, n int, c1, c2, area float64) float64
)
