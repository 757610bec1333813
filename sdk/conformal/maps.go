package conformal

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// A scale holds the map F of each round and target.
type scale [][]normalMap

// offsets copies a table, with λ = F⁻¹(ζ).
func (s scale) offsets(table [][]Offset, zeta func(round int) float64) [][]Offset {
	offsets := rows(slices.Concat(table...), len(table))
	for r, maps := range s {
		at := zeta(r)
		for k, f := range maps {
			offsets[r][k].Lambda = f.offset(at)
		}
	}
	return offsets
}

func (m *model) fitMaps(d dataset) {
	m.maps = rows(make([]normalMap, d.rounds()*len(m.Sources)), d.rounds())
	for k, s := range m.Sources {
		scores := grid(d.rounds(), len(d.examples))
		for r := range scores {
			for i, e := range d.examples {
				scores[r][i] = m.forecasts[i][r][k].score(s.warped(e.truth[r][k]))
			}
			scores[r] = finiteSorted(scores[r])
		}
		if len(d.examples) < fewCases || m.Name == ratioName {
			pool(scores, m.Name == constantName)
		}
		for r, f := range sharedMaps(scores, len(d.groups)) {
			m.maps[r][k] = f
		}
	}
}

// pool gives every round the sorted scores of all, optionally about its own median.
func pool(scores [][]float64, centred bool) {
	centres := make([]float64, len(scores))
	for r, sorted := range scores {
		if centred && len(sorted) > 0 {
			centres[r] = interpolate(sorted, 0.5)
			floats.AddConst(-centres[r], sorted)
		}
	}
	all := finiteSorted(slices.Concat(scores...))
	for r := range scores {
		scores[r] = slices.Clone(all)
		floats.AddConst(centres[r], scores[r])
	}
}

// sharedMaps fits one target's map for each round, from its sorted scores. A round has its own centre and width.
// Its shape, which takes many groups to learn, is drawn towards the mean shape of all rounds.
func sharedMaps(scores [][]float64, groups int) []normalMap {
	const knots = 11
	n := float64(len(slices.MaxFunc(scores, func(a, b []float64) int { return len(a) - len(b) })))
	reach := min(distuv.UnitNormal.Quantile(max(n/(n+3), 0.7)), 2.5) // about three cases lie beyond each end
	levels := make([]float64, knots)
	for j := range levels {
		levels[j] = reach * (2*float64(j)/(knots-1) - 1)
	}
	own, widths := grid(len(scores), knots), make([]float64, len(scores))
	var shape [knots]average
	for r, sorted := range scores {
		if len(sorted) == 0 {
			continue
		}
		for j, level := range levels {
			own[r][j] = interpolate(sorted, distuv.UnitNormal.CDF(level))
		}
		for _, knot := range own[r] {
			widths[r] += math.Abs(knot - own[r][knots/2])
		}
		for j, knot := range own[r] {
			shape[j].add((knot - own[r][knots/2]) / widths[r])
		}
	}
	trust := float64(groups) / float64(groups+200)
	maps := make([]normalMap, len(scores))
	for r, row := range own {
		if centre := row[knots/2]; widths[r] > 0 && finite(widths[r]) {
			for j := range row {
				row[j] = trust*row[j] + (1-trust)*(centre+widths[r]*shape[j].value())
			}
		}
		maps[r] = newNormalMap(row, slices.Clone(levels))
	}
	return maps
}
