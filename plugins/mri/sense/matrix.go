package sense

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
)

// A matrix acts on coils. Gonum has no complex eigensolver, hence this small one.
type matrix [][]complex128

func newMatrix(rows, cols int) matrix {
	return slices.Collect(slices.Chunk(make([]complex128, rows*cols), cols))
}

func (m matrix) trace() (sum float64) {
	for i := range m {
		sum += real(m[i][i])
	}
	return sum
}

func (m matrix) scaled(by float64) matrix {
	out := newMatrix(len(m), len(m[0]))
	for i, row := range m {
		for j, v := range row {
			out[i][j] = v * complex(by, 0)
		}
	}
	return out
}

func (m matrix) adjoint() matrix {
	out := newMatrix(len(m[0]), len(m))
	for i, row := range m {
		for j, v := range row {
			out[j][i] = cmplx.Conj(v)
		}
	}
	return out
}

func (m matrix) times(other matrix) matrix {
	out := newMatrix(len(m), len(other[0]))
	for i, row := range m {
		for k, a := range row {
			for j, b := range other[k] {
				out[i][j] += a * b
			}
		}
	}
	return out
}

// eigen diagonalises a Hermitian matrix by Jacobi's rotations: m = vectorsᴴ·diag(values)·vectors, largest first.
func (m matrix) eigen() (values []float64, vectors matrix) {
	a, v, negligible := m.scaled(1), newMatrix(len(m), len(m)), 1e-9*m.trace()
	for i := range v {
		v[i][i] = 1
	}
	for sweep, turned := 0, true; turned && sweep < 30; sweep++ {
		turned = false
		for p := range a {
			for q := range p {
				if cmplx.Abs(a[p][q]) > negligible {
					a.rotate(v, p, q)
					turned = true
				}
			}
		}
	}
	order := kernel.Offsets(len(a), 1)
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(real(a[j][j]), real(a[i][i])) })
	for _, i := range order {
		values, vectors = append(values, real(a[i][i])), append(vectors, v[i])
	}
	return values, vectors
}

// rotate replaces m by J·m·Jᴴ and v by J·v, for the plane rotation J that clears m[p][q].
func (m matrix) rotate(v matrix, p, q int) {
	size := cmplx.Abs(m[p][q])
	sin, cos := math.Sincos(math.Atan(2*size/real(m[p][p]-m[q][q])) / 2)
	c, s := complex(cos, 0), complex(sin/size, 0)*m[p][q]
	for _, rows := range []matrix{m, v} {
		for j, x := range rows[p] {
			rows[p][j], rows[q][j] = c*x+s*rows[q][j], c*rows[q][j]-cmplx.Conj(s)*x
		}
	}
	for _, row := range m {
		row[p], row[q] = c*row[p]+cmplx.Conj(s)*row[q], c*row[q]-s*row[p]
	}
}

// apply combines coil images: out[i] = Σⱼ m[i][j]·coils[j].
func (m matrix) apply(coils []encoding.Tiles) []encoding.Tiles {
	const chunk = 32
	out, weights := make([]encoding.Tiles, len(m)), make([]float32, 2*len(m)*len(coils))
	for i, row := range m {
		out[i] = make(encoding.Tiles, len(coils[0]))
		for j, v := range row {
			weights[2*i*len(row)+j], weights[(2*i+1)*len(row)+j] = float32(real(v)), float32(-imag(v))
		}
	}
	in, parts := make(encoding.Tiles, chunk*len(coils)), make(encoding.Tiles, 2*chunk*len(m))
	offsets := kernel.Offsets(len(coils), chunk*kernel.BlockFloats)
	for at := 0; at < len(coils[0]); at += chunk {
		for j, coil := range coils {
			copy(in[j*chunk:][:chunk], coil[at:])
		}
		kernel.Mix(kernel.Dense(kernel.Floats(parts), 2*len(m)), weights, kernel.Floats(in), offsets)
		for i := range out {
			sum := parts[2*i*chunk:][:chunk]
			kernel.Turn(sum, parts[(2*i+1)*chunk:])
			copy(out[i][at:], sum)
		}
	}
	return out
}
