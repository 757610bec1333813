package radiomap

import (
	"math"

	"github.com/suffice-acq/suffice/plugins/geo"
)

// neighbours is how many sites a prediction rests on.
const neighbours = 20

// nearest returns the sites around a point, the nearest first. It passes over those within hole of it, unless all are.
func nearest(sites []site, at geo.Point, hole float64) []int32 {
	closest, distances := make([]int32, 0, neighbours), make([]float64, 0, neighbours)
	for i, s := range sites {
		d, n := squaredDistance(at, s.Point), len(closest)
		if d < hole*hole || n == neighbours && d >= distances[n-1] {
			continue
		}
		if n < neighbours {
			closest, distances, n = append(closest, 0), append(distances, 0), n+1
		}
		for n--; n > 0 && distances[n-1] > d; n-- {
			closest[n], distances[n] = closest[n-1], distances[n-1]
		}
		closest[n], distances[n] = int32(i), d
	}
	if len(closest) == 0 {
		return nearest(sites, at, 0)
	}
	return closest
}

// A kriging is a Gaussian process with covariance exp(−distance/Length), and noise of variance Nugget in each row.
type kriging struct{ Length, Nugget float64 }

// A stencil is the weights with which kriging predicts one point from some sites. All sensors share it.
type stencil struct {
	sites    []int32
	weights  []float64
	variance float64 // of the process at the point, given the sites: from 0 to 1
}

func (k kriging) stencil(sites []site, near []int32, at geo.Point) stencil {
	n := len(near)
	covariance, cross := make([]float64, n*n), make([]float64, n)
	for a, i := range near {
		s := sites[i]
		for b, other := range near[:a] {
			covariance[a*n+b] = math.Exp(-s.Point.Distance(sites[other].Point) / k.Length)
		}
		// Rows of one site share much of their noise, which averaging does not remove.
		covariance[a*n+a], cross[a] = 1+k.Nugget*(0.3+0.7/s.Rows), math.Exp(-s.Point.Distance(at)/k.Length)
	}
	weights := solve(covariance, cross)
	return stencil{near, weights, 1 - dot(weights, cross)}
}

// apply kriges values that run over the sites.
func (s *stencil) apply(values []float32) (sum float64) {
	for a, i := range s.sites {
		sum += s.weights[a] * float64(values[i])
	}
	return sum
}

// solve returns the x with Ax = b. A is positive definite, and only its lower triangle is read.
// These systems are so small and many that a library's overhead would dominate.
func solve(a, b []float64) []float64 {
	n := len(b)
	factor, x := make([]float64, n*n), make([]float64, n)
	for r := range n {
		row := factor[r*n:][:r+1]
		for c := range r {
			row[c] = (a[r*n+c] - dot(row[:c], factor[c*n:])) / factor[c*n+c]
		}
		row[r] = math.Sqrt(a[r*n+r] - dot(row[:r], row))
		x[r] = (b[r] - dot(row[:r], x)) / row[r]
	}
	for r := n - 1; r >= 0; r-- {
		x[r] /= factor[r*n+r]
		for c := range r {
			x[c] -= factor[r*n+c] * x[r]
		}
	}
	return x
}

func dot(a, b []float64) (sum float64) {
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}
