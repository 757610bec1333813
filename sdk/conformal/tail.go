package conformal

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// leastRoom is how far a limit lies past the greatest value seen, at least, in mean distances from the median.
const leastRoom = 0.75

// tailLimit is a value that a new group exceeds at the given rate, judged from the top of the groups' extremes.
// A number with a sharp edge gets a tight limit, and one with a long tail a wide one.
func tailLimit(extremes []float64, rate float64) float64 {
	slices.Sort(extremes)
	n, top := float64(len(extremes)), slices.Compact(extremes)
	top = top[max(len(top)-1-int(3+min(n/2, 3*math.Sqrt(n))), 0):]
	base, greatest := top[0], top[len(top)-1]
	if len(top) == 1 || !finite(greatest-base) {
		return greatest + leastRoom
	}
	floats.AddConst(-base, top)
	tail, inTail := newParetoTail(top[1:]), float64(len(top))/(n+1)
	low, high := greatest-base, tail.ends[0]
	for range 30 {
		if middle := (low + high) / 2; inTail*tail.beyond(middle) > rate {
			low = middle
		} else {
			high = middle
		}
	}
	return max(base+high, greatest+leastRoom)
}

// A paretoTail predicts excesses x with P(X > x) = (1 − x/e)^k. That is a sharp edge at e for k = 1, and becomes an
// exponential tail as e grows. Given e, y = −log(1 − x/e) is exponential, so with the prior 1/k and m excesses whose y
// sum to T, a new one passes y with probability (1 + y/T)^−m. The greatest excess over e has a uniform prior.
type paretoTail struct {
	m                   float64
	ends, sums, weights []float64 // e from far to near; T; the posterior of e
}

func newParetoTail(sorted []float64) paretoTail {
	const steps = 200
	t := paretoTail{m: float64(len(sorted))}
	for j := range steps {
		end, sum := sorted[len(sorted)-1]*steps/(float64(j)+0.5), 0.0
		for _, x := range sorted {
			sum -= math.Log1p(-x / end)
		}
		t.ends, t.sums, t.weights = append(t.ends, end), append(t.sums, sum), append(t.weights, sum-t.m*math.Log(end*sum))
	}
	total := floats.LogSumExp(t.weights)
	for j, logarithm := range t.weights {
		t.weights[j] = math.Exp(logarithm - total)
	}
	return t
}

func (t paretoTail) beyond(x float64) (p float64) {
	for j, end := range t.ends {
		if x < end {
			p += t.weights[j] * math.Pow(1-math.Log1p(-x/end)/t.sums[j], -t.m)
		}
	}
	return p
}
