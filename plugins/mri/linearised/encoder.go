package linearised

import (
	"sync"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

// An encoder is the MRI operator as an [operator.Operator]. The unknowns are the pixels, column by column.
// The measurements are the zero-filled coil images in their tiled order, which no method minds since the noise is even.
type encoder struct {
	op     encoding.Operator
	memory *sync.Pool
}

type memory struct {
	work        *encoding.Workspace
	image       encoding.Image
	tiles, coil encoding.Tiles
}

func newEncoder(op encoding.Operator) encoder {
	return encoder{op, &sync.Pool{New: func() any { return &memory{op.Workspace(), op.Image(), op.Tiles(), op.Tiles()} }}}
}

func (e encoder) Shape() operator.Shape {
	return operator.Shape{Rows: 2 * e.op.Size() * len(e.op.Maps), Cols: 2 * e.op.Rows * e.op.Cols, Complex: true}
}

func (e encoder) Apply(dst, x []float64) {
	m := e.memory.Get().(*memory)
	defer e.memory.Put(m)
	e.op.Gather(m.tiles, e.image(m.image, x), 0)
	for coil := range e.op.Maps {
		e.op.Forward(m.coil, coil, m.tiles, m.work)
		convert(e.ofCoil(dst, coil), kernel.Floats(m.coil))
	}
}

// Adjoint projects first, because y may be a perturbation with every frequency in it.
func (e encoder) Adjoint(dst, y []float64) {
	m := e.memory.Get().(*memory)
	defer e.memory.Put(m)
	clear(m.tiles)
	for coil, sensitivity := range e.op.Maps {
		convert(kernel.Floats(m.coil), e.ofCoil(y, coil))
		e.op.Project(m.coil, m.work)
		kernel.ConjProductAdd(m.tiles, sensitivity, m.coil)
	}
	e.op.Scatter(m.image, m.tiles, 0)
	for j := range e.op.Cols {
		re, im := m.image.Re()[j*e.op.Stride():], m.image.Im()[j*e.op.Stride():]
		column := operator.Complexes(dst)[j*e.op.Rows:][:e.op.Rows]
		for i := range column {
			column[i] = complex(float64(re[i]), float64(im[i]))
		}
	}
}

// image sets dst to the unknowns x, and returns it.
func (e encoder) image(dst encoding.Image, x []float64) encoding.Image {
	clear(dst)
	for j := range e.op.Cols {
		re, im := dst.Re()[j*e.op.Stride():], dst.Im()[j*e.op.Stride():]
		for i, v := range operator.Complexes(x)[j*e.op.Rows:][:e.op.Rows] {
			re[i], im[i] = float32(real(v)), float32(imag(v))
		}
	}
	return dst
}

// data lays coil images out as measurements.
func (e encoder) data(coils []encoding.Tiles) []float64 {
	y := make([]float64, e.Shape().Rows)
	for coil, tiles := range coils {
		convert(e.ofCoil(y, coil), kernel.Floats(tiles))
	}
	return y
}

func (e encoder) ofCoil(y []float64, coil int) []float64 {
	return y[2*e.op.Size()*coil:][:2*e.op.Size()]
}

func convert[To, From float32 | float64](dst []To, from []From) {
	for i, v := range from[:len(dst)] {
		dst[i] = To(v)
	}
}
