package sense

import (
	"cmp"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/sdk/array"
)

// maxPoints limits the work on a covariance between coils. It gives 64 coils 64 points each.
const maxPoints = 4096

// noiseCovariance comes from the noise scan, or else from empty rows, or else from the corners of k-space.
// Those hold a little signal, so it then errs on the high side.
func (d *lines) noiseCovariance(hybrid []complex64) matrix {
	// The inverse transform spreads the noise of a partial echo over the whole readout.
	spread := float64(d.Echo[1]-d.Echo[0]) / float64(d.Grid[0])
	if d.gaps {
		spread = 1
	}
	blank := d.unit == 0
	if scan, err := array.Values[complex64](d.Noise); !blank && err == nil && d.Noise.Len() == d.Coils && len(scan) >= 64*d.Coils {
		points := len(scan) / d.Coils
		if c := covariance(scan, d.Coils, points, kernel.Offsets(points, 1)); c.trace() > 0 {
			return c.shrunk(points).scaled(spread / (d.unit * d.unit))
		}
	}
	points := d.corners()
	corners := covariance(d.values, d.Coils, d.Grid[0], points).shrunk(len(points)).scaled(spread)
	points = d.emptyRows(hybrid)
	if !d.gaps && len(points) > 0 {
		if rows := covariance(hybrid, d.Coils, d.Grid[0], points).shrunk(len(points)); rows.trace() < 2*corners.trace() {
			return rows
		}
	}
	return corners
}

// outwards lists the lines by their distance from zero frequency.
func (d *lines) outwards() []int {
	order := kernel.Offsets(len(d.measured), 1)
	distance := func(line int) int { return d.distance(d.measured[line]) }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
	return order
}

// corners lists the measured points that lie furthest out, by their index in the first coil.
func (d *lines) corners() []int {
	const share, bins = 0.15, 256
	var rings [bins][]int
	total := 0
	for line, action := range d.measured {
		along, across := d.axis(1).Split(d.offset(1, action))
		k := math.Hypot(float64(along)/float64(d.Grid[1]), float64(across)/float64(d.Depth()))
		for at, present := range d.present[line*d.Grid[0]:][:d.Grid[0]] {
			if r := float64(at-d.frequency[0]) / float64(d.Grid[0]); present {
				ring := min(int(2*bins*(r*r+k*k)), bins-1)
				rings[ring], total = append(rings[ring], line*d.Coils*d.Grid[0]+at), total+1
			}
		}
	}
	var points []int
	for ring := bins - 1; ring >= 0 && float64(len(points)) < min(share*float64(total), maxPoints); ring-- {
		points = append(points, rings[ring]...)
	}
	return points
}

// emptyRows lists points of the rows that hold noise alone, which shows in the central lines being no stronger than
// the others. The receiver's filter damps the rows at the ends of the readout, so only the louder empty rows count.
func (d *lines) emptyRows(hybrid []complex64) (points []int) {
	order, n := d.outwards(), d.Grid[0]
	central := (len(order) + 2) / 3
	inner, outer := d.rowPower(hybrid, order[:central]), d.rowPower(hybrid, order[central:])
	// By chance, the power of noise differs between rows by a share of 1/√(values in it).
	chance := float32(1.1 + 2/math.Sqrt(float64(central*d.Coils)))
	damped := min(n/6, (n-d.Image[0])/2)
	roundOff := 1e-9 * slices.Max(inner) // of a simulation with no noise
	rows := slices.DeleteFunc(kernel.Offsets(n, 1)[damped:n-damped], func(row int) bool { return inner[row] > chance*outer[row]+roundOff })
	if len(rows) < max(n/48, 2) {
		return nil
	}
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(inner[a], inner[b]) })
	usual := inner[rows[2*len(rows)/3]]
	rows = slices.DeleteFunc(rows, func(row int) bool { return inner[row]*chance*chance < usual || inner[row] > chance*usual })
	for i := len(order) - 1; i >= central && len(points) < maxPoints; i-- {
		for _, row := range rows {
			points = append(points, order[i]*d.Coils*n+row)
		}
	}
	return points
}

// rowPower is the mean power of each row in some of the lines.
func (d *lines) rowPower(hybrid []complex64, lines []int) []float32 {
	n := d.Grid[0]
	sums := make([]float32, n)
	for _, line := range lines {
		for readout := range slices.Chunk(hybrid[line*d.Coils*n:][:d.Coils*n], n) {
			for row, v := range readout {
				sums[row] += power(v)
			}
		}
	}
	kernel.Affine(sums, 1/float32(max(len(lines)*d.Coils, 1)), sums, 0)
	return sums
}

// signalCovariance is that of the central lines within the given rows.
func (d *lines) signalCovariance(hybrid []complex64, first, rows int) matrix {
	central := 8 * min(d.Depth(), 4)
	var points []int
	for _, line := range d.outwards()[:min(central, len(d.measured))] {
		for row := range rows {
			points = append(points, line*d.Coils*d.Grid[0]+first+row)
		}
	}
	return covariance(hybrid, d.Coils, d.Grid[0], points)
}

// covariance is the mean of v·vᴴ over the points, where v[coil] = values[point + coil·stride].
func covariance(values []complex64, coils, stride int, points []int) matrix {
	n, largest := len(points), math.SmallestNonzeroFloat32
	parts := make([]float32, 2*coils*n)
	for coil := range coils {
		for i, point := range points {
			v := values[point+coil*stride]
			parts[2*coil*n+i], parts[(2*coil+1)*n+i] = real(v), imag(v)
		}
	}
	for _, v := range parts {
		if float64(v) > largest {
			largest = float64(v)
		}
	}
	for i := range parts {
		parts[i] /= float32(largest)
	}
	sums, c := make([]float32, 4*coils*coils), newMatrix(coils, coils)
	kernel.Correlate(sums, kernel.Dense(parts, 2*coils), parts, kernel.Offsets(2*coils, n))
	sum := func(i, j int) float64 { return float64(sums[i*2*coils+j]) }
	for i := range coils {
		for j := range coils {
			c[i][j] = complex(sum(2*i, 2*j)+sum(2*i+1, 2*j+1), sum(2*i+1, 2*j)-sum(2*i, 2*j+1))
		}
	}
	return c.scaled(largest * largest / float64(max(n, 1)))
}

// shrunk damps the correlations in a covariance by as much as so few points leave them in doubt.
func (m matrix) shrunk(points int) matrix {
	out := m.scaled(float64(points) / float64(points+4*len(m)))
	for i := range m {
		out[i][i] = m[i][i]
	}
	return out
}
