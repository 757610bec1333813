// Package scratch lends working vectors, so that operators and densities allocate nothing and can still be shared
// between goroutines.
package scratch

import "sync"

// A Vector is on loan until it is released. Its values are arbitrary at first.
type Vector struct{ Values []float64 }

var pool = sync.Pool{New: func() any { return new(Vector) }}

// Get lends a vector of length n.
func Get(n int) *Vector {
	v := pool.Get().(*Vector)
	if cap(v.Values) < n {
		v.Values = make([]float64, n)
	}
	v.Values = v.Values[:n]
	return v
}

// Release ends the loan.
func (v *Vector) Release() { pool.Put(v) }
