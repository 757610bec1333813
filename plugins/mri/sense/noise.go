package sense

import (
	"cmp"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/internal/kernel"
	"github.com/suffice-acq/suffice/sdk/array"
)

// maxPoints limits the work on a covariance between coils. It gives 64 coils 64 points each.
const maxPoints = 4096

// noiseCovariance comes from the noise scan, or else from the quieter of two places that hold little signal:
// the emptiest rows and the corners of k-space. Where neither is empty it errs on the high side.
func (d *lines) noiseCovariance(hybrid []complex64) matrix {
	// The inverse transform spreads the noise of a partial echo over the whole readout.
	spread := float64(d.Echo[1]-d.Echo[0]) / float64(d.Grid[0])
	if d.gaps {
		spread = 1
	}
	if scan, err := array.Values[complex64](d.Noise); err == nil && d.Noise.Len() == d.Coils && len(scan) >= 64*d.Coils {
		points := len(scan) / d.Coils
		if c := covariance(scan, d.Coils, points, kernel.Offsets(points, 1)); c.trace() > 0 {
			return c.shrunk(points).scaled(spread / (d.unit * d.unit))
		}
	}
	points := d.corners()
	best := covariance(d.values, d.Coils, d.Grid[0], points).shrunk(len(points)).scaled(spread)
	if points = d.emptyRows(hybrid); !d.gaps && len(points) > 0 {
		if rows := covariance(hybrid, d.Coils, d.Grid[0], points).shrunk(len(points)); rows.trace() < best.trace() {
			return rows
		}
	}
	return best
}

// outwards lists the lines by their distance from zero frequency.
func (d *lines) outwards() []int {
	order := kernel.Offsets(len(d.measured), 1)
	distance := func(line int) int { k := d.offset(1, d.measured[line]); return k * k }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
	return order
}

// corners lists the measured points that lie furthest out, by their index in the first coil.
func (d *lines) corners() []int {
	const share, bins = 0.15, 256
	var rings [bins][]int
	total := 0
	for line, action := range d.measured {
		k := float64(d.offset(1, action)) / float64(d.Grid[1])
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

// emptyRows lists points of the rows with least signal. The central lines choose the rows and the others supply the
// points, so that choosing does not favour weak noise. The very quietest rows may be damped by the receiver's filter.
func (d *lines) emptyRows(hybrid []complex64) (points []int) {
	order, n := d.outwards(), d.Grid[0]
	central, energy := (len(order)+2)/3, make([]float32, n)
	for _, line := range order[:central] {
		for readout := range slices.Chunk(hybrid[line*d.Coils*n:][:d.Coils*n], n) {
			for row, v := range readout {
				energy[row] += power(v)
			}
		}
	}
	rows := kernel.Offsets(n, 1)
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(energy[a], energy[b]) })
	// Rows of pure noise differ in energy by a share of 1/√(values in it).
	quiet, end := energy[rows[n/24]]*float32(1.2+5/math.Sqrt(float64(central*d.Coils))), n/24+1
	for end < n/3 && energy[rows[end]] <= quiet {
		end++
	}
	for i := len(order) - 1; i >= central && len(points) < maxPoints; i-- {
		for _, row := range rows[n/48 : end] {
			points = append(points, order[i]*d.Coils*n+row)
		}
	}
	return points
}

// signalCovariance is that of the central lines within the given rows.
func (d *lines) signalCovariance(hybrid []complex64, first, rows int) matrix {
	const central = 8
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
