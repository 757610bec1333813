// Package kernel holds the inner loops. Each is described once, by the avo program in generate, which writes its
// AVX2 form; the program in neon translates that for arm64. A plain Go twin serves other processors and the ends of slices.
// [Mix] has an AVX-512 form too, with the same bits.
//
// The twins agree to round-off, not to the bit. Either gives the same bits for the same arguments.
// Like indexing, a kernel panics if a slice is too short.
package kernel

//go:generate go run -C generate . -out ../avx2_amd64.s -stubs ../stubs.go -pkg kernel
//go:generate go run ./neon avx2_amd64.s neon_arm64.s

// Lanes is the number of float32 values in a vector: one AVX2 register, or two of NEON.
const Lanes = 8

// Piece is how many values to take through several kernels in a row, so that they stay in the cache between them.
const Piece = 1024

// vectors is how many of n values the assembly will take in steps of the given size.
func vectors(n, step int) int {
	if !useAsm {
		return 0
	}
	return n - n%step
}
