package kernel

import "math"

// elementwise gives the assembly all whole vectors of dst, and returns what is left of the three slices.
func elementwise(assembly func(dst, x, y []float32), dst, x, y []float32) (_, _, _ []float32) {
	x, y = x[:len(dst)], y[:len(dst)]
	n := vectors(len(dst), Lanes)
	if n > 0 {
		assembly(dst[:n], x, y)
	}
	return dst[n:], x[n:], y[n:]
}

// Mul sets dst = x·y. Here and below, dst may be one of the operands.
func Mul(dst, x, y []float32) {
	dst, x, y = elementwise(mulAsm, dst, x, y)
	for i := range dst {
		dst[i] = x[i] * y[i]
	}
}

// Div sets dst = x/y.
func Div(dst, x, y []float32) {
	dst, x, y = elementwise(divAsm, dst, x, y)
	for i := range dst {
		dst[i] = x[i] / y[i]
	}
}

// MulAdd adds x·y to dst.
func MulAdd(dst, x, y []float32) {
	dst, x, y = elementwise(mulAddAsm, dst, x, y)
	for i := range dst {
		dst[i] += x[i] * y[i]
	}
}

// Gate sets dst = x where y is positive, and 0 elsewhere.
func Gate(dst, x, y []float32) {
	dst, x, y = elementwise(gateAsm, dst, x, y)
	for i := range dst {
		if y[i] > 0 {
			dst[i] = x[i]
		} else {
			dst[i] = 0
		}
	}
}

// Root sets dst = √max(x, 0).
func Root(dst, x []float32) {
	dst, x, _ = elementwise(rootAsm, dst, x, x)
	for i := range dst {
		dst[i] = float32(math.Sqrt(float64(max(x[i], 0))))
	}
}

// Combine sets dst = a·x + b·y + c.
func Combine(dst []float32, a float32, x []float32, b float32, y []float32, c float32) {
	x, y = x[:len(dst)], y[:len(dst)]
	n := vectors(len(dst), Lanes)
	if n > 0 {
		combineAsm(dst[:n], x, y, a, b, c)
	}
	for i := n; i < len(dst); i++ {
		dst[i] = a*x[i] + c + b*y[i]
	}
}

// Affine sets dst = a·x + c.
func Affine(dst []float32, a float32, x []float32, c float32) { Combine(dst, a, x, 0, x, c) }

// Dot is Σ x·y. Partial sums move to double precision often enough for the error not to grow with the length.
func Dot(x, y []float32) float64 {
	const step, chunk = 4 * Lanes, 4096
	y = y[:len(x)]
	n, sum := vectors(len(x), step), 0.0
	for i := 0; i < n; i += chunk {
		sum += float64(dotAsm(x[i:min(i+chunk, n)], y[i:]))
	}
	for i := n; i < len(x); i++ {
		sum += float64(x[i]) * float64(y[i])
	}
	return sum
}

// Couple adds to dst the gradient of ½ Σ w[i]·(x[i+n] − x[i])², over all i with i+n < len(x).
func Couple(dst, x, w []float32, n int) { CouplePart(dst, x, w, n, 0, len(x)) }

// CouplePart is [Couple] for dst[from:to] alone.
func CouplePart(dst, x, w []float32, n, from, to int) {
	size := len(x)
	dst, w = dst[:size], w[:size]
	plain := func(from, to int) {
		for i := from; i < to; i++ {
			if i+n < size {
				dst[i] += w[i] * (x[i] - x[i+n])
			}
			if i >= n {
				dst[i] += w[i-n] * (x[i] - x[i-n])
			}
		}
	}
	first := min(max(from, n), to)
	inner := vectors(max(min(to, size-n)-first, 0), Lanes)
	plain(from, first)
	if inner > 0 {
		coupleAsm(dst[first:first+inner], x[first-n:], w[first-n:], n)
	}
	plain(first+inner, to)
}
