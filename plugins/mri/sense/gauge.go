package sense

import (
	"math"
	"math/cmplx"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/internal/numeric/krylov"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
	"gonum.org/v1/gonum/cmplxs"
)

// A coilGrid holds the vector of coil values at a coarse grid of pixels, row by row and slice by slice.
//
// The data fix the direction of that vector, but not the phase that all coils share, which may go to the maps or to
// the image. If the maps' share turns once around some pixel, then smooth maps must all vanish there, and the image
// fills that hole with structure that does not exist. So the phase is chosen to have no such vortex.
type coilGrid struct {
	layout             encoding.Layout
	rows, cols, slices int
	vectors            [][]complex128
}

func newCoilGrid(l encoding.Layout, coils []encoding.Tiles) coilGrid {
	const side, sideAcross = 28, 12
	g := coilGrid{layout: l, rows: min(side, l.Rows), cols: min(side, l.Width()), slices: min(sideAcross, l.Slices())}
	middle := func(cell, cells, pixels int) int { return (2*(cell%cells) + 1) * pixels / (2 * cells) }
	for i := range g.slices * g.rows * g.cols {
		row, col := middle(i/g.cols, g.rows, l.Rows), middle(i, g.cols, l.Width())+l.Width()*middle(i/(g.rows*g.cols), g.slices, l.Slices())
		vector := make([]complex128, len(coils))
		for c, coil := range coils {
			vector[c] = complex128(coil[row/kernel.Lanes*l.Cols+col].At(row % kernel.Lanes))
		}
		g.vectors = append(g.vectors, vector)
	}
	return g
}

// A link joins two neighbours of the grid. Its turn is the phase from one's vector to the other's, not wrapped.
type link struct {
	from, to     int
	turn, weight float64
}

func (g coilGrid) link(from, to int) link {
	product := cmplxs.Dot(g.vectors[from], g.vectors[to])
	return link{from, to, cmplx.Phase(product), cmplx.Abs(product)}
}

func (g coilGrid) rotate(point int, radians float64) {
	cmplxs.Scale(cmplx.Rect(1, radians), g.vectors[point])
}

// comb turns each vector to match its parent: the one in the slice before, or else above it, or else to its left.
// That leaves no vortex. It returns the links, each of whose turns it unwraps against that of the parents' link.
func (g coilGrid) comb() (links []link) {
	steps, lengths := [3]int{g.rows * g.cols, g.cols, 1}, [3]int{g.slices, g.rows, g.cols}
	turns := make([][3]float64, len(g.vectors)) // from each point's neighbour along each axis
	for point := 1; point < len(g.vectors); point++ {
		parent := -1
		for axis, step := range steps {
			if point/step%lengths[axis] == 0 {
				continue
			}
			l := g.link(point-step, point)
			if parent < 0 {
				parent = l.from
				g.rotate(point, -l.turn)
			} else {
				turns[point][axis] = turns[parent][axis] + math.Remainder(l.turn-turns[parent][axis], 2*math.Pi)
			}
			links = append(links, link{l.from, l.to, turns[point][axis], l.weight})
		}
	}
	return links
}

// smooth gives the vectors the phases θ that minimise Σ weight·(turn + θ[to] − θ[from])² over the links.
func (g coilGrid) smooth() {
	const iterations, faint = 150, 1e-4
	links, n := g.comb(), len(g.vectors)
	phases, rhs, diagonal := make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range links {
		l := &links[i]
		l.weight += faint
		rhs[l.from] += l.weight * l.turn
		rhs[l.to] -= l.weight * l.turn
		diagonal[l.from] += l.weight
		diagonal[l.to] += l.weight
	}
	for i, d := range diagonal {
		diagonal[i] = 1 / d
	}
	new(krylov.Solver[float64]).Solve(krylov.System[float64]{
		Iterations: iterations, Tolerance: 1e-4,
		Apply: func(dst, x []float64) {
			clear(dst)
			for _, l := range links {
				flow := l.weight * (x[l.to] - x[l.from])
				dst[l.from] -= flow
				dst[l.to] += flow
			}
		},
		Jacobi: diagonal,
	}, phases, rhs)
	for point, phase := range phases {
		g.rotate(point, phase)
	}
}

// fill gives each pixel of dst one coil's value at the nearest point of the grid.
func (g coilGrid) fill(dst encoding.Tiles, coil int) {
	l := g.layout
	for strip := range l.Strips() {
		var block kernel.Block
		filled := -1
		for col := range l.Cols {
			if nearest := col/l.Width()*g.slices/l.Slices()*g.rows*g.cols + col%l.Width()*g.cols/l.Width(); nearest != filled {
				filled = nearest
				for row := strip * kernel.Lanes; row < min((strip+1)*kernel.Lanes, l.Rows); row++ {
					block.Set(row%kernel.Lanes, complex64(g.vectors[row*g.rows/l.Rows*g.cols+nearest][coil]))
				}
			}
			dst[strip*l.Cols+col] = block
		}
	}
}
