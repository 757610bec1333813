package sense

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/fourier"
)

// lines is the measured k-space of one slice, or of all the slices of a 3-D scan.
type lines struct {
	cartesian.Setup
	averages
	slice     int
	actions   []int       // of the case, measured or not
	measured  []int       // the action of each line
	values    []complex64 // (line, coil, readout), divided by unit
	unit      float64     // keeps squares within single precision whatever the file's scale
	present   []bool      // (line, readout): not zero in every coil
	gaps      bool        // some lines were measured only in part
	frequency [2]int      // the index that the sampler takes for zero frequency
	shares    []float64   // the energy of each line above the weakest, which may be all noise, over the strongest
	margin    int         // the columns that it adds on either side, for tissue that folds over
}

// A few exact zeros are values that a converter rounded, not gaps.
const maxChanceZeros = 0.01

// newLines takes one slice of kspace, which has shape (line, slice, coil, readout).
func newLines(setup cartesian.Setup, actions, measured []int, kspace []complex64, slice int) *lines {
	d := &lines{Setup: setup, slice: slice, actions: actions, measured: measured, present: make([]bool, len(measured)*setup.Grid[0])}
	d.shares = make([]float64, len(measured))
	size, largest := setup.Coils*setup.Grid[0], float32(0)
	d.values = make([]complex64, 0, len(measured)*size)
	for i := range measured {
		d.values = append(d.values, kspace[(i*setup.Slabs()+slice)*size:][:size]...)
	}
	for _, v := range d.values {
		if size := float32(math.Abs(float64(real(v))) + math.Abs(float64(imag(v)))); size > largest {
			largest = size
		}
	}
	d.unit = float64(largest)
	if largest > 0 {
		for i, v := range d.values {
			d.values[i] = complex(real(v)/largest, imag(v)/largest)
		}
		d.survey()
	}
	return d
}

func (d *lines) readout(line, coil int) []complex64 {
	return d.values[(line*d.Coils+coil)*d.Grid[0]:][:d.Grid[0]]
}

// survey finds the echo, the gaps in it and the strongest point. Taking that point for zero frequency removes most
// of a linear phase from the images.
func (d *lines) survey() {
	energy, strongest, count := make([]float32, d.Grid[0]), float32(0), 0
	d.Echo = [2]int{d.Grid[0], 0}
	for line, action := range d.measured {
		clear(energy)
		present := d.present[line*d.Grid[0]:]
		for coil := range d.Coils {
			for r, v := range d.readout(line, coil) {
				energy[r] += power(v)
			}
		}
		for r, e := range energy {
			d.shares[line] += float64(e)
			present[r] = e > 0
			if present[r] {
				d.Echo, count = [2]int{min(d.Echo[0], r), max(d.Echo[1], r+1)}, count+1
			}
			if e > strongest {
				strongest, d.frequency = e, [2]int{r, action}
			}
		}
	}
	weakest, most := slices.Min(d.shares), slices.Max(d.shares)
	for line, energy := range d.shares {
		d.shares[line] = (energy - weakest) / most
	}
	d.gaps = !d.Is3D() && float64(count) < (1-maxChanceZeros)*float64(len(d.measured)*(d.Echo[1]-d.Echo[0]))
}

// axis is the readout, or else the phase axes, which number their frequencies together.
func (d *lines) axis(axis int) fourier.Plane {
	if axis == 0 {
		return fourier.Plane{Width: d.Grid[0], Depth: 1}
	}
	return fourier.Plane{Width: d.Grid[1], Depth: d.Depth()}
}

// index is the place on the grid of a frequency along an axis, and offset is its inverse.
func (d *lines) index(axis, k int) int {
	p, zero := d.axis(axis), d.frequency[axis]
	along, across := p.Split(k)
	return wrap(across+zero/p.Width, p.Depth)*p.Width + wrap(along+zero, p.Width)
}

func (d *lines) offset(axis, index int) int {
	p, zero := d.axis(axis), d.frequency[axis]
	return p.Frequency(index-zero, index/p.Width-zero/p.Width)
}

// distance is the square of how many steps a line lies from zero frequency.
func (d *lines) distance(action int) int {
	along, across := d.axis(1).Split(d.offset(1, action))
	return along*along + across*across
}

// marks says, by action, which lines are in a list.
func (d *lines) marks(actions []int) []bool {
	marked := make([]bool, d.Points())
	for _, action := range actions {
		marked[action] = true
	}
	return marked
}

// hybrid is the lines after the inverse transform along the readout.
func (d *lines) hybrid() []complex64 {
	n := d.Grid[0]
	out, split := make([]complex64, 0, len(d.values)), d.index(0, -n/2)
	for readout := range slices.Chunk(d.values, n) {
		out = append(append(out, readout[split:]...), readout[:split]...)
	}
	fourier.Inverse(out, n, 1)
	return out
}
