//go:build !amd64 || purego

package kernel

// These stand for the double-precision assembly, and are never called.
var (
	dot64AVX2                                               func(x, y []float64) float64
	products1AVX2, products2AVX2, products3AVX2             func(dst, x, y []float64, dstStride, xStride, yStride, blocks, n int, alpha float64)
	accumulate1x1AVX2, accumulate4x1AVX2, accumulate4x2AVX2 func(dst, weights, y []float64, dstStride, weightStride, yStride, n int)
)
