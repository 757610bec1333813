// Package krylov solves symmetric positive definite systems by conjugate gradients, in either precision.
package krylov

import (
	"math"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"gonum.org/v1/gonum/floats"
)

// Float is the type of the unknowns. A complex system is solved as a real one of twice the size.
type Float interface{ float32 | float64 }

// A System is a symmetric positive definite matrix, and when to stop solving with it.
type System[T Float] struct {
	// Apply sets dst to the matrix times x.
	Apply func(dst, x []T)
	// Jacobi is the preconditioner: about the reciprocals of the matrix's diagonal. It may be nil.
	Jacobi     []T
	Iterations int     // at most
	Tolerance  float64 // on the residual relative to the right-hand side; 0 takes every iteration
}

// A Solver keeps its working memory from one solution to the next. The zero value is ready for one goroutine.
type Solver[T Float] struct{ memory []T }

// Solve improves x towards the solution of system·x = b. It returns the iterations taken and the relative residual.
func (s *Solver[T]) Solve(system System[T], x, b []T) (iterations int, residual float64) {
	n := len(x)
	if len(s.memory) < 3*n {
		s.memory = make([]T, 3*n)
	}
	r, p, q := s.memory[:n], s.memory[n:2*n], s.memory[2*n:3*n]
	size := dot(b, b)
	if size == 0 {
		clear(x)
		return 0, 0
	}
	copy(r, b)
	if dot(x, x) != 0 {
		system.Apply(q, x)
		combine(r, 1, r, -1, q)
	}
	energy := system.precondition(p, r, 0)
	for iterations < system.Iterations {
		if system.Tolerance > 0 && dot(r, r) <= system.Tolerance*system.Tolerance*size {
			break
		}
		system.Apply(q, p)
		curvature := dot(p, q)
		if !(curvature > 0 && energy > 0) {
			break
		}
		step, previous := energy/curvature, energy
		energy = 0
		for from := 0; from < n; from += kernel.Piece {
			to := min(from+kernel.Piece, n)
			combine(x[from:to], 1, x[from:to], step, p[from:to])
			combine(r[from:to], 1, r[from:to], -step, q[from:to])
			energy += system.precondition(q[from:to], r[from:to], from)
		}
		combine(p, 1, q, energy/previous, p)
		iterations++
	}
	return iterations, math.Sqrt(dot(r, r) / size)
}

// precondition sets z from the part of the residual r that starts at the given index, and returns r·z.
func (s System[T]) precondition(z, r []T, from int) float64 {
	if s.Jacobi == nil {
		copy(z, r)
	} else {
		multiply(z, r, s.Jacobi[from:][:len(r)])
	}
	return dot(r, z)
}

func multiply[T Float](dst, x, y []T) {
	if single, ok := any(dst).([]float32); ok {
		kernel.Mul(single, any(x).([]float32), any(y).([]float32))
		return
	}
	floats.MulTo(any(dst).([]float64), any(x).([]float64), any(y).([]float64))
}

func dot[T Float](x, y []T) float64 {
	if single, ok := any(x).([]float32); ok {
		return kernel.Dot(single, any(y).([]float32))
	}
	return floats.Dot(any(x).([]float64), any(y).([]float64))
}

// combine sets dst = a·x + b·y.
func combine[T Float](dst []T, a float64, x []T, b float64, y []T) {
	if single, ok := any(dst).([]float32); ok {
		kernel.Combine(single, float32(a), any(x).([]float32), float32(b), any(y).([]float32), 0)
		return
	}
	for i := range dst {
		dst[i] = T(a)*x[i] + T(b)*y[i]
	}
}
