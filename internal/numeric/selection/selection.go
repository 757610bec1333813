// Package selection finds order statistics without sorting.
package selection

import "math/rand/v2"

// Nth is the value that sorting would put at place n, by Hoare's selection. It reorders the values.
// Its pivots are random, or with no source of randomness the value that stands at place n.
func Nth[F float32 | float64](values []F, n int, random *rand.Rand) F {
	for low, high := 0, len(values)-1; low < high; {
		pivot, i, j := values[n], low, high
		if random != nil {
			pivot = values[low+random.IntN(high-low+1)]
		}
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for values[j] > pivot {
				j--
			}
			if i <= j {
				values[i], values[j] = values[j], values[i]
				i, j = i+1, j-1
			}
		}
		if j < n {
			low = i
		}
		if n < i {
			high = j
		}
	}
	return values[n]
}
