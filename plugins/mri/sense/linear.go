package sense

import (
	"math"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Linear is one slice as the linear problem Coils = Operator·x + noise, for samplers with priors of their own.
// The maps are those that mri-sense arrives at, and include the smooth phase. Tissue has a brightness near 1 in x.
type Linear struct {
	Operator encoding.Operator
	Coils    []encoding.Tiles // whitened and zero-filled
	NoiseSD  float64          // √E|·|² at a measured point
	slice    *slice
}

// Linearise estimates the noise and the coil maps of one slice of a case.
func Linearise(c plugin.Case, measured plugin.Measurements, slice int) (Linear, error) {
	setup, kspace, err := cartesian.Lines(c, measured)
	if err != nil {
		return Linear{}, err
	}
	if setup.Is3D() {
		return Linear{}, input.Errorf("the slices of a 3-D scan are no problems of their own; use the sampler mri-sense")
	}
	if slice < 0 || slice >= setup.Slices {
		return Linear{}, input.Errorf("the case has %d slices, so there is no slice %d", setup.Slices, slice)
	}
	m := newSlice(newLines(setup, c.Untaken(nil), measured.Actions, kspace, slice), nil)
	m.start()
	return Linear{m.op, m.data, math.Sqrt(m.noise), m}, nil
}

// Export sets dst, row by row and in the file's units, to the expected root sum of squares of the complete scan
// if x were the image: measured points are kept, and the others predicted. It is safe for concurrent use.
func (l Linear) Export(dst []float32, x encoding.Image) {
	s, c, plane := l.slice.scan, l.slice.newCompletion(l.Operator.Workspace()), l.slice.Plane()
	for first := range l.Operator.Bands(0, 1) {
		c.fill(x, first)
		c.inner(plane, c.coils, c.coils)
	}
	kernel.Affine(plane, 1, plane, float32(s.noise.trace()*s.missing.Share))
	kernel.Root(plane, plane)
	s.export(dst, plane)
}
