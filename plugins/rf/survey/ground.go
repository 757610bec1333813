package survey

import (
	"math"
	"slices"
)

// The values of the setting ground, which says where transmitters may be.
const (
	anywhere = "anywhere"
	area     = "area"
	surveyed = "surveyed"
)

// caveats says what a certificate rests on.
func (s settings) caveats() []string {
	caveats := []string{map[string]string{
		anywhere: "the transmitter may be off the survey's route, but near the receivers: the promise is an average over gaps that the calibration cut in the survey, and is not proved for ground beyond it",
		area:     "ground: area, so the bounds hold within the area that the survey's grid fills, and not beyond its edge",
		surveyed: "ground: surveyed, so the bounds hold only for a transmitter on ground that the survey covered",
	}[s.Ground]}
	if s.Track {
		caveats = append(caveats, "the promise is for a fix drawn at random from a track as long as the survey's groups, whose fixes follow each other as their rows do; errors come in runs")
	}
	return caveats
}

// fillsArea reports whether the places are points of a grid that leaves no large part of its rectangle out.
func (v *survey) fillsArea() bool {
	if !v.fillsGrid() {
		return false
	}
	const side = 4 // so that every sixteenth of the rectangle has a place
	var tiles [side][side]bool
	located := v.located()
	var low, high [2]float64
	for axis := range low {
		low[axis], high[axis] = math.Inf(1), math.Inf(-1)
		for _, p := range located {
			low[axis], high[axis] = min(low[axis], p[axis]), max(high[axis], p[axis])
		}
	}
	tile := func(p [2]float64, axis int) int {
		return min(int(side*(p[axis]-low[axis])/(high[axis]-low[axis])), side-1)
	}
	for _, p := range located {
		tiles[tile(p, 0)][tile(p, 1)] = true
	}
	return !slices.ContainsFunc(tiles[:], func(column [side]bool) bool { return slices.Contains(column[:], false) })
}
