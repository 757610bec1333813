// Package grappa is the parallel imaging that scanners use today (Griswold and others, 2002), for a trial to compare with.
//
// Every R-th line is measured, and a block in the centre. A missing point is a linear combination, over all coils, of
// the nearest points on the measured lines either side of it. The weights are fitted on the block.
package grappa

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/cblas128"
	"gonum.org/v1/gonum/mat"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/fourier"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

const (
	centreLines = 24   // as scanners take by default
	reach       = 2    // along the readout, to each side
	ridge       = 1e-3 // as a share of the sources' mean power
)

// Baselines gives twofold and threefold parallel imaging, as far as the scan has the coils and the lines for them.
// A 3-D scan takes those lines in every partition, and any scan all their averages.
func Baselines(request plugin.BaselinesRequest) (baselines []plugin.Baseline, _ error) {
	setup, all, kspace, err := cartesian.SliceLines(request.Case, request.Measured)
	if err != nil {
		return nil, err
	}
	for factor := 2; factor <= min(3, setup.Coils) && len(all) >= 2*centreLines; factor++ {
		g := grid{Setup: setup, factor: factor, first: slices.Min(all), last: slices.Max(all)}
		var images []float32
		for slice := range setup.Slices {
			g.load(kspace, all, slice)
			for gap := 1; gap < factor; gap++ {
				g.fill(gap)
			}
			images = append(images, g.image()...)
		}
		skipped := func(line int) bool {
			phase, _ := setup.Point(line)
			return !g.measures(phase)
		}
		baselines = append(baselines, plugin.Baseline{
			Name:    fmt.Sprintf("%d-fold GRAPPA", factor),
			Actions: slices.DeleteFunc(slices.Clone(request.Measured.Actions), skipped), Estimate: array.New(images, setup.Shape()...),
		})
	}
	return baselines, nil
}

// A grid is the k-space of one slice.
type grid struct {
	cartesian.Setup
	factor      int
	first, last int         // of the lines that the scan has
	points      []complex64 // (coil, readout, phase)
}

func (g *grid) inBlock(line int) bool {
	return g.first <= line && line <= g.last && g.Centre[1]-centreLines/2 <= line && line < g.Centre[1]+centreLines/2
}

// gap is how far a line lies past the last of those that are measured at even steps.
func (g *grid) gap(line int) int { return ((line-g.Centre[1])%g.factor + g.factor) % g.factor }

func (g *grid) measures(line int) bool { return g.gap(line) == 0 || g.inBlock(line) }

func (g *grid) index(coil, readout, line int) int { return (coil*g.Grid[0]+readout)*g.Grid[1] + line }

// load takes only the measured lines from kspace, which is (line, slice, coil, readout).
func (g *grid) load(kspace []complex64, lines []int, slice int) {
	g.points = make([]complex64, g.Coils*g.Grid[0]*g.Grid[1])
	size := g.Coils * g.Grid[0]
	for n, line := range lines {
		if g.measures(line) {
			for i, v := range kspace[(n*g.Slices+slice)*size:][:size] {
				g.points[i*g.Grid[1]+line] = v
			}
		}
	}
}

// rows has a row for each point of a line's echo, with the points of all coils at the given offsets from it.
// Those beyond the grid are zero.
func (g *grid) rows(line int, lineOffsets []int, readoutReach int) cblas128.General {
	width := g.Coils * len(lineOffsets) * (2*readoutReach + 1)
	m := cblas128.General{Rows: g.Echo[1] - g.Echo[0], Cols: width, Stride: width}
	m.Data = make([]complex128, 0, m.Rows*width)
	for centre := g.Echo[0]; centre < g.Echo[1]; centre++ {
		for coil := range g.Coils {
			for _, offset := range lineOffsets {
				for readout := centre - readoutReach; readout <= centre+readoutReach; readout++ {
					var v complex64
					if at := line + offset; 0 <= at && at < g.Grid[1] && 0 <= readout && readout < g.Grid[0] {
						v = g.points[g.index(coil, readout, at)]
					}
					m.Data = append(m.Data, complex128(v))
				}
			}
		}
	}
	return m
}

func zeros(rows, columns int) cblas128.General {
	return cblas128.General{Rows: rows, Cols: columns, Stride: columns, Data: make([]complex128, rows*columns)}
}

// fill works out the missing lines that lie gap past a measured one.
func (g *grid) fill(gap int) {
	neighbours := []int{-gap, g.factor - gap}
	width := g.Coils * len(neighbours) * (2*reach + 1)
	gram, cross := zeros(width, width), zeros(width, g.Coils)
	for line := g.first; line <= g.last; line++ {
		if g.inBlock(line+neighbours[0]) && g.inBlock(line+neighbours[1]) {
			sources := g.rows(line, neighbours, reach)
			cblas128.Gemm(blas.ConjTrans, blas.NoTrans, 1, sources, sources, 1, gram)
			cblas128.Gemm(blas.ConjTrans, blas.NoTrans, 1, sources, g.rows(line, []int{0}, 0), 1, cross)
		}
	}
	weights := solve(gram, cross)
	for line := g.first; line <= g.last; line++ {
		if g.gap(line) != gap || g.inBlock(line) {
			continue
		}
		filled := zeros(g.Echo[1]-g.Echo[0], g.Coils)
		cblas128.Gemm(blas.NoTrans, blas.NoTrans, 1, g.rows(line, neighbours, reach), weights, 0, filled)
		for i, v := range filled.Data {
			g.points[g.index(i%g.Coils, g.Echo[0]+i/g.Coils, line)] = complex64(v)
		}
	}
}

// solve returns (G + λI)⁻¹C, through the real system of twice the size. It is zero for a blank slice.
func solve(gram, cross cblas128.General) cblas128.General {
	n, power := gram.Rows, 0.0
	for i := range n {
		power += real(gram.Data[i*n+i]) / float64(n)
	}
	left, right := mat.NewSymDense(2*n, nil), mat.NewDense(2*n, cross.Cols, nil)
	for i := range n {
		gram.Data[i*n+i] += complex(ridge*power, 0)
		for j, v := range gram.Data[i*n:][:n] {
			left.SetSym(i, j, real(v))
			left.SetSym(n+i, n+j, real(v))
			left.SetSym(n+i, j, imag(v))
		}
		for j, v := range cross.Data[i*cross.Cols:][:cross.Cols] {
			right.Set(i, j, real(v))
			right.Set(n+i, j, imag(v))
		}
	}
	weights := zeros(n, cross.Cols)
	var factor mat.Cholesky
	if !factor.Factorize(left) || factor.SolveTo(right, right) != nil {
		return weights
	}
	for i := range weights.Data {
		weights.Data[i] = complex(right.At(i/cross.Cols, i%cross.Cols), right.At(n+i/cross.Cols, i%cross.Cols))
	}
	return weights
}

// image is made as the truth is: the root sum of squares over coils, cropped about the centre.
func (g *grid) image() []float32 {
	pixels := make([]float32, g.Image[0]*g.Image[1])
	squares := make([]float64, len(pixels))
	top, left := (g.Grid[0]-g.Image[0])/2, (g.Grid[1]-g.Image[1])/2
	for coil := range slices.Chunk(g.points, g.Grid[0]*g.Grid[1]) {
		fourier.Inverse2(coil, g.Grid[0], g.Grid[1])
		for i := range squares {
			v := complex128(coil[(top+i/g.Image[1])*g.Grid[1]+left+i%g.Image[1]])
			squares[i] += real(v)*real(v) + imag(v)*imag(v)
		}
	}
	for i, square := range squares {
		pixels[i] = float32(math.Sqrt(square))
	}
	return pixels
}
