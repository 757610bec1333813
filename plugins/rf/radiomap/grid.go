package radiomap

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/plugins/geo"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
)

// maxCells sets the resolution of a map, and the work of a round.
const maxCells = 2000

// A square has a side of 2^level steps.
type square struct{ level, column, row int }

func squareOf(p geo.Point, step float64, level int) square {
	return square{level, int(math.Floor(p.X/step)) >> level, int(math.Floor(p.Y/step)) >> level}
}

// A cell is a square of the map.
type cell struct {
	point geo.Point // the mean of its rows, or else its centre
	side  float64
}

// A grid is a quadtree: its cells are small where the survey came near, and larger farther out, where the map has no
// detail. It covers only the ground around the sites, so a stray position or a second site costs a few cells.
type grid struct {
	step   float64
	levels int
	cells  []cell
	index  map[square]int
}

// newGrid covers the ground within about reach of the sites.
func newGrid(sites []site, step, extent, reach float64) grid {
	g := grid{step: step, levels: 1, index: map[square]int{}}
	for g.side(g.levels) < min(extent/5, reach) {
		g.levels++
	}
	top := g.levels - 1
	surveyed := map[square]geo.Point{}
	var homes []square
	for _, s := range sites {
		if _, ok := surveyed[squareOf(s.Point, step, top)]; !ok {
			homes = append(homes, squareOf(s.Point, step, top))
		}
		for level := range g.levels {
			surveyed[squareOf(s.Point, step, level)] = s.Point
		}
	}
	radius, covered := int(math.Ceil(reach/g.side(top))), map[square]bool{}
	for _, home := range homes {
		for dx := -radius; dx <= radius; dx++ {
			for dy := -radius; dy <= radius; dy++ {
				s := square{top, home.column + dx, home.row + dy}
				if dx*dx+dy*dy <= radius*(radius+1) && !covered[s] {
					covered[s] = true
					g.cover(s, surveyed)
				}
			}
		}
	}
	return g
}

func (g *grid) side(level int) float64 { return math.Ldexp(g.step, level) }

// cover adds a square, or its quarters if a site lies in it or within half its side.
func (g *grid) cover(s square, surveyed map[square]geo.Point) {
	if s.level > 0 && touches(s, surveyed) {
		for quarter := range 4 {
			g.cover(square{s.level - 1, 2*s.column + quarter%2, 2*s.row + quarter/2}, surveyed)
		}
		return
	}
	side := g.side(s.level)
	point, ok := surveyed[s]
	if !ok {
		point = geo.Point{X: (float64(s.column) + 0.5) * side, Y: (float64(s.row) + 0.5) * side}
	}
	g.index[s], g.cells = len(g.cells), append(g.cells, cell{point, side})
}

func touches(s square, surveyed map[square]geo.Point) bool {
	for i := range 16 {
		if _, ok := surveyed[square{s.level - 1, 2*s.column - 1 + i%4, 2*s.row - 1 + i/4}]; ok {
			return true
		}
	}
	return false
}

// Cell is the cell that holds a point, or else the nearest.
func (g *grid) Cell(p geo.Point) int {
	for level := range g.levels {
		if i, ok := g.index[squareOf(p, g.step, level)]; ok {
			return i
		}
	}
	closest, least := 0, math.Inf(1)
	for i, c := range g.cells {
		if distance := p.Distance(c.point); distance < least {
			closest, least = i, distance
		}
	}
	return closest
}

// Point stands for a cell.
func (g *grid) Point(cell int) geo.Point { return g.cells[cell].point }

// Scatter draws a point from around that of a cell.
func (m *Map) Scatter(cell int, rng *rand.Rand) geo.Point {
	c := m.cells[cell]
	if m.Ground == rss.Surveyed && c.side == m.Step {
		c.side = min(c.side, 2*m.Kernel) // transmitters may keep to the very places of the survey
	}
	return geo.Point{X: c.point.X + c.side*(rng.Float64()-0.5), Y: c.point.Y + c.side*(rng.Float64()-0.5)}
}

// logPrior is the logarithm of the probability of each cell. On surveyed ground it follows the survey's density.
// Otherwise it is flat around the sites, and falls away beyond them.
func (m *Map) logPrior() []float32 {
	const taper = 0.45 // of the extent: the distance at which the density has fallen to a third
	weights := make([]float64, len(m.cells))
	for i, c := range m.cells {
		if m.Ground == rss.Surveyed {
			weights[i] = c.side * c.side * density(m.sites, c.point, m.Kernel)
			continue
		}
		beyond := c.point.Distance(m.sites[m.stencils[i].sites[0]].Point) / (taper * m.Extent)
		weights[i] = c.side * c.side / math.Pow(1+beyond*beyond, 1.5)
	}
	total, prior := floats.Sum(weights), make([]float32, len(weights))
	for i, w := range weights {
		prior[i] = float32(math.Log(w / total))
	}
	return prior
}

// density is that of the sites at a point, smoothed by a bivariate Student-t kernel with three degrees of freedom.
func density(sites []site, at geo.Point, bandwidth float64) float64 {
	var sum, rows float64
	for _, s := range sites {
		u := 1 + squaredDistance(at, s.Point)/(bandwidth*bandwidth)
		sum, rows = sum+s.Rows/(u*u*math.Sqrt(u)), rows+s.Rows
	}
	return sum / (rows * bandwidth * bandwidth)
}

func squaredDistance(p, q geo.Point) float64 { return (p.X-q.X)*(p.X-q.X) + (p.Y-q.Y)*(p.Y-q.Y) }

// chooseBandwidth returns the bandwidth under which held-out rows are likeliest.
func chooseBandwidth(trials []trial, step float64) float64 {
	var candidates []float64
	for b := step / 16; b < 40*step; b *= 1.5 {
		candidates = append(candidates, b)
	}
	return best(candidates, func(bandwidth float64) (score float64) {
		for _, t := range thin(trials, 400) {
			score += math.Log(density(t.others.sites, t.point, bandwidth))
		}
		return score
	})
}

// best is the first candidate with the highest score.
func best[T any](candidates []T, score func(T) float64) T {
	scores := make([]float64, len(candidates))
	for i, c := range candidates {
		scores[i] = score(c)
	}
	return candidates[floats.MaxIdx(scores)]
}
