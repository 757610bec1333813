//go:build !purego

package kernel

// Every arm64 processor has NEON.
var useAsm, useAVX512 = true, false
