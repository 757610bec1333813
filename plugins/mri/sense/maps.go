package sense

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// A coil map is a sum of products of cosines, with up to this many half periods along each axis.
const harmonics = 16

// The cosines span the image and this share of it on either side, so that a map may slope at the edge.
const overhang = 0.1

// A basis describes smooth coil maps by a few coefficients: a block for each eight harmonics of the rows,
// for each harmonic of the columns.
type basis struct {
	encoding.Layout
	rows, cols  []float32 // (harmonic, pixel), to twice the order, which products of two cosines reach
	colsByPixel []float32
	terms       [][2]int // the pairs of harmonics in use
	factor      blas64.Triangular
}

// A partialMap is the working memory for a map whose columns are still harmonics.
type partialMap struct {
	encoding.Layout
	tiles  encoding.Tiles
	planes encoding.Image
}

func newPartialMap(of encoding.Layout) *partialMap {
	l := encoding.Layout{Rows: of.Rows, Cols: harmonics}
	return &partialMap{l, l.Tiles(), l.Image()}
}

// coefficients are the real parts and then the imaginary parts of a map, by column harmonic and row harmonic.
type coefficients = []float32

const coefficientCount = 2 * harmonics * harmonics

func newBasis(l encoding.Layout) *basis {
	b := &basis{Layout: l, rows: cosines(l.Rows, l.Stride()), cols: cosines(l.Cols, l.Cols)}
	b.colsByPixel = make([]float32, l.Cols*harmonics)
	kernel.Transpose(b.colsByPixel, harmonics, kernel.Dense(b.cols[:harmonics*l.Cols], harmonics))
	return b
}

func cosines(n, stride int) []float32 {
	table := make([]float32, 2*harmonics*stride)
	for i := range n {
		cos := math.Cos(math.Pi * ((float64(i)+0.5)/float64(n) + overhang) / (1 + 2*overhang))
		for k, before, now := 0, cos, 1.0; k < 2*harmonics; k, before, now = k+1, now, 2*cos*now-before {
			table[k*stride+i] = float32(now)
		}
	}
	return table
}

// expand sets dst to the map with the given coefficients.
func (b *basis) expand(dst encoding.Tiles, c coefficients, p *partialMap) {
	kernel.Mix(kernel.Dense(p.planes, 2*harmonics), c, b.rows, kernel.Offsets(harmonics, b.Stride()))
	p.Gather(p.tiles, p.planes, 0)
	blocks := kernel.Offsets(harmonics, kernel.BlockFloats)
	for s := range b.Strips() {
		kernel.Mix(kernel.Dense(kernel.Floats(dst[s*b.Cols:][:b.Cols]), b.Cols), b.colsByPixel, kernel.Floats(p.tiles[s*harmonics:]), blocks)
	}
}

// reduce is the adjoint of expand.
func (b *basis) reduce(dst coefficients, x encoding.Tiles, p *partialMap) {
	blocks := kernel.Offsets(b.Cols, kernel.BlockFloats)
	for s := range b.Strips() {
		kernel.Mix(kernel.Dense(kernel.Floats(p.tiles[s*harmonics:][:harmonics]), harmonics), b.cols, kernel.Floats(x[s*b.Cols:]), blocks)
	}
	p.Scatter(p.planes, p.tiles, 0)
	kernel.Correlate(dst, kernel.Dense(p.planes, 2*harmonics), b.rows, kernel.Offsets(harmonics, b.Stride()))
}

// weigh prepares fit for an image ρ with |ρ|² = weights, noise of the given variance and maps like those given.
// Since 2·cos a·cos b = cos(a+b) + cos(a−b), the normal matrix needs only the cosine transform of the weights.
func (b *basis) weigh(weights []float32, noise float64, maps []coefficients) {
	const order = 2 * harmonics
	partial, moments := make([]float32, order*b.Stride()), make([]float32, order*order)
	kernel.Mix(kernel.Dense(partial, order), b.cols, weights, kernel.Offsets(b.Cols, b.Stride()))
	kernel.Correlate(moments, kernel.Dense(partial, order), b.rows, kernel.Offsets(order, b.Stride()))
	// A term whose prior outweighs all the data by this much stays zero.
	const hopeless = 30
	precision := roughness(maps)
	b.terms = b.terms[:0]
	for i, p := range precision {
		if i == 0 || noise*p < hopeless*float64(moments[0]) {
			b.terms = append(b.terms, [2]int{i / harmonics, i % harmonics})
		}
	}
	n := len(b.terms)
	gram := blas64.Symmetric{N: n, Stride: n, Uplo: blas.Upper, Data: slices.Grow(b.factor.Data[:0], n*n)[:n*n]}
	// The ridge outweighs the round-off in the moments, which could make the matrix indefinite.
	for ridge, ok := 1e-6*float64(moments[0])+tiny, false; !ok && ridge < math.MaxFloat32; ridge *= 10 {
		for i, s := range b.terms {
			for j, t := range b.terms[i:] {
				sum, difference := moments[(s[0]+t[0])*order:], moments[(t[0]-s[0])*order:]
				near, far := max(s[1]-t[1], t[1]-s[1]), s[1]+t[1]
				gram.Data[i*n+i+j] = float64(sum[near]+sum[far]+difference[near]+difference[far]) / 4
			}
			gram.Data[i*n+i] += ridge + noise*precision[s[0]*harmonics+s[1]]
		}
		b.factor, ok = lapack64.Potrf(gram)
	}
}

// roughness is the prior precision of each coefficient. It starts from a Sobolev norm, as in nonlinear inversion,
// and loosens at each spatial frequency as far as the present maps use it, so that small coils get sharper maps.
func roughness(maps []coefficients) (precision [harmonics * harmonics]float64) {
	const stiffness, knee, order, trust, spill = 48, 6, 7, 0.07, 0.05
	var energy, count [2 * harmonics]float64
	squared := func(i int) float64 { return float64(i/harmonics*(i/harmonics) + i%harmonics*(i%harmonics)) }
	ring := func(i int) int { return int(math.Sqrt(squared(i)) + 0.5) }
	for i := range precision {
		for _, c := range maps {
			energy[ring(i)] += float64(c[i]*c[i] + c[len(precision)+i]*c[len(precision)+i])
		}
		count[ring(i)] += float64(len(maps))
	}
	for r := range harmonics {
		energy[r] /= max(count[r], 1)
		if r > 0 {
			energy[r] = max(energy[r], spill*energy[r-1])
		}
	}
	for i := range precision {
		precision[i] = math.Inf(1)
		if ring(i) < harmonics {
			precision[i] = 1 / (math.Pow(1+squared(i)/knee, -order)/stiffness + trust*energy[ring(i)])
		}
	}
	return precision
}

// fit sets c to the map S that minimises ‖S·ρ − z‖² plus its roughness, given conj(ρ)·z.
func (b *basis) fit(c coefficients, product encoding.Tiles, p *partialMap) {
	b.reduce(c, product, p)
	x := blas64.Vector{N: len(b.terms), Inc: 1, Data: make([]float64, len(b.terms))}
	for part := range slices.Chunk(c, harmonics*harmonics) {
		for i, t := range b.terms {
			x.Data[i] = float64(part[t[0]*harmonics+t[1]])
		}
		blas64.Trsv(blas.Trans, b.factor, x)
		blas64.Trsv(blas.NoTrans, b.factor, x)
		clear(part)
		for i, t := range b.terms {
			part[t[0]*harmonics+t[1]] = float32(x.Data[i])
		}
	}
}
