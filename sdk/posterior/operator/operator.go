// Package operator holds linear maps, dense, sparse or matrix-free, and solves systems of them.
//
// Every vector is a []float64. A complex vector is held in its real form, with real and imaginary parts in turn, so
// that the conjugate transpose is the plain transpose and one implementation serves both fields.
package operator
