// Package kernel holds the inner loops. Each has an AVX2 form, written by the avo program in
// generate, and a plain Go twin that serves other processors and the ends of slices.
//
// The twins agree to round-off, not to the bit. Either gives the same bits for the same arguments.
// Like indexing, a kernel panics if a slice is too short.
package kernel

//go:generate go run -C generate . -out ../avx2_amd64.s -stubs ../avx2_amd64.go -pkg kernel

// Lanes is the number of float32 values in a vector register.
const Lanes = 8

// vectors is how many of n values AVX2 will take in steps of the given size.
func vectors(n, step int) int {
	if !useAVX2 {
		return 0
	}
	return n - n%step
}
