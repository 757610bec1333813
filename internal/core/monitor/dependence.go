package monitor

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"
)

// blockOf allows for a whole group coming at once, unless the order of the calibration's cases is that of their
// arrival, as a correlation between neighbours shows. Then it allows for the reach of that correlation, and for the
// longest stretch of one group. A few visits to a group may still come together.
func blockOf(largest, stretch, reach int) int {
	const visits = 8
	if reach == 1 {
		return largest
	}
	return max(reach, stretch, min(largest, visits))
}

// groupSizes gives the most cases of one group, and the most that follow each other.
func groupSizes(cases []Ordinary) (largest, stretch int) {
	largest, stretch = 1, 1
	sizes, following := map[string]int{}, 0
	for i, c := range cases {
		if i == 0 || c.Group != cases[i-1].Group || c.Position != cases[i-1].Position+1 {
			following = 0
		}
		if c.Group != "" {
			sizes[c.Group]++
			following++
			largest, stretch = max(largest, sizes[c.Group]), max(stretch, following)
		}
	}
	return largest, stretch
}

// serialCorrelation measures how alike neighbours in the data are, by the autocorrelation ρ of their ranks. The
// reach is the first lag at which ρ is slight or within its noise. The dependence is the integrated autocorrelation
// time up to there, 1 + 2 Σ ρ.
func serialCorrelation(points []point) (reach int, dependence float64) {
	const slight, longest = 0.1, 200
	ranks := ranksOf(points)
	mean, variance := stat.PopMeanVariance(ranks, nil)
	deviations := make(map[int]float64, len(points))
	for i, p := range points {
		deviations[p.position] = ranks[i] - mean
	}
	dependence = 1
	for reach = 1; reach < longest; reach++ {
		var sum, pairs float64
		for i, p := range points {
			if other, ok := deviations[p.position+reach]; ok {
				sum, pairs = sum+(ranks[i]-mean)*other, pairs+1
			}
		}
		rho := sum / pairs / variance
		noise := 1 / math.Sqrt(pairs)
		if reach == 1 {
			noise *= 3 // so that independent cases rarely seem to depend on each other at all
		}
		if !(rho > max(slight, noise)) {
			break
		}
		dependence += 2 * rho
	}
	return reach, dependence
}

// ranksOf gives tied values their mean rank.
func ranksOf(points []point) []float64 {
	order := make([]int, len(points))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(points[i].value, points[j].value) })
	ranks := make([]float64, len(points))
	for from, to := 0, 0; from < len(order); from = to {
		for to < len(order) && points[order[to]].value == points[order[from]].value {
			to++
		}
		for _, i := range order[from:to] {
			ranks[i] = float64(from+to) / 2
		}
	}
	return ranks
}

// regroup makes groups of blocks of neighbours.
func regroup(points []point, block int) {
	for i, p := range points {
		points[i].group = strconv.Itoa(p.position / block)
	}
}
