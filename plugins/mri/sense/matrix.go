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
	out := make([]encoding.Tiles, len(m))
	for i := range out {
		out[i] = make(encoding.Tiles, len(coils[0]))
	}
	return m.mixer().apply(out, coils)
}

// A mixer is a matrix with the memory that one goroutine needs to apply it.
type mixer struct {
	weights   []float32 // for each row its real parts, and then its imaginary parts negated
	offsets   []int
	in, parts encoding.Tiles
}

// mixerChunk is the number of blocks that a mixer takes from each coil at a time.
const mixerChunk = 16

func (m matrix) mixer() *mixer {
	coils := len(m[0])
	x := &mixer{
		weights: make([]float32, 2*len(m)*coils), offsets: kernel.Offsets(coils, mixerChunk*kernel.BlockFloats),
		in: make(encoding.Tiles, mixerChunk*coils), parts: make(encoding.Tiles, 2*mixerChunk*len(m)),
	}
	for i, row := range m {
		for j, v := range row {
			x.weights[2*i*coils+j], x.weights[(2*i+1)*coils+j] = float32(real(v)), float32(-imag(v))
		}
	}
	return x
}

// apply fills out from the start of each coil, and returns it.
func (x *mixer) apply(out, coils []encoding.Tiles) []encoding.Tiles {
	for at := 0; at < len(out[0]); at += mixerChunk {
		for j, coil := range coils {
			copy(x.in[j*mixerChunk:][:mixerChunk], coil[at:])
		}
		kernel.Mix(kernel.Dense(kernel.Floats(x.parts), 2*len(out)), x.weights, kernel.Floats(x.in), x.offsets)
		for i := range out {
			sum := x.parts[2*i*mixerChunk:][:mixerChunk]
			kernel.Turn(sum, x.parts[(2*i+1)*mixerChunk:])
			copy(out[i][at:], sum)
		}
	}
	return out
}
