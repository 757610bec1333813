package radiomap

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/plugins/rf/rss"
)

// maxCells sets the resolution of a map, and the work of a round.
const maxCells = 2500

// A square is a cell's column and row.
type square [2]int

// A grid has square cells wherever the survey came near, so a stray position or a second site costs only a few.
type grid struct {
	step   float64
	points []rss.Point // one for each cell: the mean of its rows, or else its centre
	index  map[square]int
}

func (g *grid) square(p rss.Point) square {
	return square{int(math.Floor(p.X / g.step)), int(math.Floor(p.Y / g.step))}
}

func (g *grid) add(p rss.Point) {
	g.index[g.square(p)] = len(g.points)
	g.points = append(g.points, p)
}

// Cell is the cell that holds a point, or else the nearest.
func (g *grid) Cell(p rss.Point) int {
	if cell, ok := g.index[g.square(p)]; ok {
		return cell
	}
	nearest := 0
	for cell, q := range g.points {
		if p.Distance(q) < p.Distance(g.points[nearest]) {
			nearest = cell
		}
	}
	return nearest
}

// Point stands for a cell.
func (g *grid) Point(cell int) rss.Point { return g.points[cell] }

// newGrid returns the finest grid that covers the ground within reach of the rows.
func newGrid(rows []Row, extent, reach float64) grid {
	for step := max(extent/200, reach/10); ; step *= 1.1 {
		g := grid{step: step, index: map[square]int{}}
		if g.cover(gather(rows, &g, 0), reach) {
			return g
		}
	}
}

// cover adds the cells, and reports whether they are few enough.
func (g *grid) cover(sites []site, reach float64) bool {
	for _, s := range sites {
		g.add(s.point)
	}
	steps := int(math.Ceil(reach / g.step))
	for _, s := range sites {
		home := g.square(s.point)
		for column := home[0] - steps; column <= home[0]+steps; column++ {
			for row := home[1] - steps; row <= home[1]+steps; row++ {
				centre := rss.Point{X: (float64(column) + 0.5) * g.step, Y: (float64(row) + 0.5) * g.step}
				if _, ok := g.index[square{column, row}]; !ok && centre.Distance(s.point) <= reach {
					g.add(centre)
				}
			}
		}
		if len(g.points) > maxCells {
			return false
		}
	}
	return true
}

// scales returns the extent of the survey, and how far from it the rows of a new group may be expected.
func scales(rows []Row) (extent, reach float64) {
	var farthest, gaps []float64
	distances := make([]float64, len(rows))
	for _, row := range thin(rows, 300) {
		gap := math.Inf(1)
		for i, other := range rows {
			if distances[i] = row.Point.Distance(other.Point); other.Group != row.Group {
				gap = min(gap, distances[i])
			}
		}
		farthest, gaps = append(farthest, quantile(thin(distances, 500), 0.9)), append(gaps, gap)
	}
	const tiny = 1e-3 // metres, for a survey of one place
	extent = max(quantile(farthest, 0.5), tiny)
	return extent, min(2*quantile(gaps, 0.95), extent)
}

// density is that of the sites at a point, smoothed by a bivariate Student-t kernel with three degrees of freedom.
func density(sites []site, at rss.Point, bandwidth float64) float64 {
	var sum, rows float64
	for _, s := range sites {
		d := at.Distance(s.point) / bandwidth
		u := 1 + d*d
		sum, rows = sum+s.rows/(u*u*math.Sqrt(u)), rows+s.rows
	}
	return sum / (rows * bandwidth * bandwidth)
}

// chooseBandwidth returns the bandwidth under which held-out rows are likeliest.
func chooseBandwidth(folds []fold, step float64) float64 {
	var candidates []float64
	for b := step / 16; b < 40*step; b *= 1.5 {
		candidates = append(candidates, b)
	}
	return best(candidates, func(bandwidth float64) (score float64) {
		for _, f := range folds {
			for _, row := range thin(f.held, 60) {
				score += math.Log(density(f.sites, row.Point, bandwidth))
			}
		}
		return score
	})
}

// logPrior is the logarithm of the probability of each cell.
func (g *grid) logPrior(sites []site, bandwidth float64) []float64 {
	prior := make([]float64, len(g.points))
	for cell, p := range g.points {
		prior[cell] = math.Log(density(sites, p, bandwidth))
	}
	floats.AddConst(-floats.LogSumExp(prior), prior)
	return prior
}

// thin keeps at most n items, evenly spaced.
func thin[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	kept := make([]T, n)
	for i := range kept {
		kept[i] = items[i*len(items)/n]
	}
	return kept
}

func quantile(values []float64, p float64) float64 {
	return slices.Sorted(slices.Values(values))[int(p*float64(len(values)-1))]
}

// best is the first candidate with the highest score.
func best[T any](candidates []T, score func(T) float64) T {
	scores := make([]float64, len(candidates))
	for i, c := range candidates {
		scores[i] = score(c)
	}
	return candidates[floats.MaxIdx(scores)]
}
