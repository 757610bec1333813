//go:build !(amd64 || arm64) || purego

package kernel

// These stand for the double-precision assembly, and are never called.
var (
	dot64Asm                                             func(x, y []float64) float64
	products1Asm, products2Asm, products3Asm             func(dst, x, y []float64, dstStride, xStride, yStride, blocks, n int, alpha float64)
	accumulate1x1Asm, accumulate4x1Asm, accumulate4x2Asm func(dst, weights, y []float64, dstStride, weightStride, yStride, n int)
)
