package radiomap

import (
	"math"

	"github.com/suffice-acq/suffice/plugins/geo"
)

// pace is how far a transmitter usually moves between two rows of a group.
func pace(rows []Row) float64 {
	moves, last := []float64{0}, map[int]geo.Point{}
	for _, row := range rows {
		if from, ok := last[row.Group]; ok {
			moves = append(moves, from.Distance(row.Point))
		}
		last[row.Group] = row.Point
	}
	return quantile(moves, 0.75)
}

// Prior is the logarithm of each cell's probability when nothing is known. The caller must not change it.
func (m *Map) Prior() []float32 { return m.prior }

// PriorAfter is the prior of the fix that follows one with these equally likely positions.
//
// Each is spread by a kernel with heavy tails. It is wider than the transmitter's pace, since the errors of one fix come
// again in the next, and must not add up as if they were news. Some probability is kept for a transmitter that was lost.
func (m *Map) PriorAfter(positions []geo.Point) []float32 {
	const lost, paces = 0.01, 2.5
	width := math.Hypot(paces*m.Pace, m.Step)
	weights, total := make([]float64, len(m.cells)), 0.0
	for i, c := range m.cells {
		near := 0.0
		for _, p := range positions {
			u := 1 + squaredDistance(c.point, p)/(2*width*width)
			near += 1 / (u * u * u)
		}
		// Only the root of the prior density counts, since it would be counted again at every fix.
		weights[i] = near * c.side * math.Exp(float64(m.prior[i])/2)
		total += weights[i]
	}
	prior := make([]float32, len(weights))
	for i, w := range weights {
		prior[i] = float32(math.Log((1-lost)*w/total + lost*math.Exp(float64(m.prior[i]))))
	}
	return prior
}
