package krylov_test

import (
	"math"
	"testing"

	"github.com/suffice-acq/suffice/internal/numeric/krylov"
)

func TestSolve(t *testing.T) {
	t.Run("single", func(t *testing.T) { solves[float32](t, 1e-6) })
	t.Run("double", func(t *testing.T) { solves[float64](t, 1e-12) })
}

// solves tries a tridiagonal matrix whose diagonal grows, so that preconditioning has something to gain.
func solves[T krylov.Float](t *testing.T, tolerance float64) {
	const n = 1100 // more than one piece
	system := krylov.System[T]{Iterations: 2 * n, Tolerance: tolerance, Apply: func(dst, x []T) {
		for i := range x {
			if dst[i] = T(3+i) * x[i]; i > 0 {
				dst[i], dst[i-1] = dst[i]-x[i-1], dst[i-1]-x[i]
			}
		}
	}}
	want, b := make([]T, n), make([]T, n)
	for i := range want {
		want[i] = T(math.Sin(float64(i)))
	}
	system.Apply(b, want)
	var solver krylov.Solver[T]
	solve := func() int {
		x := make([]T, n)
		iterations, residual := solver.Solve(system, x, b)
		for i := range x {
			if !(math.Abs(float64(x[i]-want[i])) < 1000*tolerance) || residual > tolerance {
				t.Fatalf("x[%d] = %v, want %v; residual %v", i, x[i], want[i], residual)
			}
		}
		return iterations
	}
	plain := solve()
	for i := range n {
		system.Jacobi = append(system.Jacobi, 1/T(3+i))
	}
	if preconditioned := solve(); preconditioned >= plain/2 {
		t.Errorf("%d iterations with a preconditioner, %d without", preconditioned, plain)
	}
	if allocations := testing.AllocsPerRun(3, func() { solver.Solve(system, want, b) }); allocations > 0 {
		t.Errorf("a solution made %v allocations", allocations)
	}
}
