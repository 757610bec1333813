package sense

import (
	"cmp"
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
// for each harmonic of the columns, and in 3-D for each harmonic of the slices.
type basis struct {
	encoding.Layout
	rows, cols, slices []float32 // (harmonic, pixel), to twice the order, which products of two cosines reach
	colsByPixel        []float32
	layers             int   // the harmonics of the slices
	terms              []int // the coefficients in use
	factor             blas64.Triangular
}

// A partialMap is the working memory for one slice of a map whose columns are still harmonics.
type partialMap struct {
	encoding.Layout
	tiles  encoding.Tiles
	planes encoding.Image
	slice  coefficients
}

func newPartialMap(of encoding.Layout) *partialMap {
	l := encoding.Layout{Rows: of.Rows, Cols: harmonics}
	return &partialMap{l, l.Tiles(), l.Image(), make(coefficients, 2*layerSize)}
}

// coefficients are the real parts and then the imaginary parts of a map, by slice harmonic, column harmonic and row harmonic.
type coefficients = []float32

const layerSize = harmonics * harmonics

func coefficientCount(l encoding.Layout) int { return 2 * layers(l) * layerSize }

// stretch is the spatial frequency of a harmonic of the slices, over that of the same harmonic of the columns.
// A thin slab's is understated, since even a straight slope across it takes a few cosines.
func stretch(l encoding.Layout) float64 {
	return max(1, math.Sqrt(float64(l.Width())/float64(l.Slices())))
}

func layers(l encoding.Layout) int { return min(int(math.Ceil(harmonics/stretch(l))), l.Slices()) }

// harmonicsOf gives those of a coefficient along the slices, the columns and the rows.
func harmonicsOf(term int) [3]int {
	return [3]int{term / layerSize, term % layerSize / harmonics, term % harmonics}
}

func newBasis(l encoding.Layout) *basis {
	b := &basis{Layout: l, rows: cosines(l.Rows, l.Stride()), cols: cosines(l.Width(), l.Width()), slices: cosines(l.Slices(), l.Slices()), layers: layers(l)}
	b.colsByPixel = make([]float32, l.Width()*harmonics)
	kernel.Transpose(b.colsByPixel, harmonics, kernel.Dense(b.cols[:harmonics*l.Width()], harmonics))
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

// acrossSlices is the value of a harmonic at a slice.
func (b *basis) acrossSlices(layer, slice int) float32 { return b.slices[layer*b.Slices()+slice] }

// layer is the real or the imaginary coefficients of one harmonic of the slices.
func layer(c coefficients, part, harmonic int) []float32 {
	return c[part*len(c)/2+harmonic*layerSize:][:layerSize]
}

// expand sets dst to the map with the given coefficients.
func (b *basis) expand(dst encoding.Tiles, c coefficients, p *partialMap) {
	blocks, width := kernel.Offsets(harmonics, kernel.BlockFloats), b.Width()
	for slice := range b.Slices() {
		clear(p.slice)
		for i := range 2 * b.layers {
			sum := layer(p.slice, i%2, 0)
			kernel.Combine(sum, 1, sum, b.acrossSlices(i/2, slice), layer(c, i%2, i/2), 0)
		}
		kernel.Mix(kernel.Dense(p.planes, 2*harmonics), p.slice, b.rows, kernel.Offsets(harmonics, b.Stride()))
		p.Gather(p.tiles, p.planes, 0)
		for s := range b.Strips() {
			kernel.Mix(kernel.Dense(kernel.Floats(dst[s*b.Cols+slice*width:][:width]), width), b.colsByPixel, kernel.Floats(p.tiles[s*harmonics:]), blocks)
		}
	}
}

// reduce is the adjoint of expand.
func (b *basis) reduce(dst coefficients, x encoding.Tiles, p *partialMap) {
	blocks := kernel.Offsets(b.Width(), kernel.BlockFloats)
	clear(dst)
	for slice := range b.Slices() {
		for s := range b.Strips() {
			kernel.Mix(kernel.Dense(kernel.Floats(p.tiles[s*harmonics:][:harmonics]), harmonics), b.cols, kernel.Floats(x[s*b.Cols+slice*b.Width():]), blocks)
		}
		p.Scatter(p.planes, p.tiles, 0)
		kernel.Correlate(p.slice, kernel.Dense(p.planes, 2*harmonics), b.rows, kernel.Offsets(harmonics, b.Stride()))
		for i := range 2 * b.layers {
			sum := layer(dst, i%2, i/2)
			kernel.Combine(sum, 1, sum, b.acrossSlices(i/2, slice), layer(p.slice, i%2, 0), 0)
		}
	}
}

// momentOrder is the number of harmonics that the products of two cosines reach.
const momentOrder = 2 * harmonics

// moments is the cosine transform of a plane, by slice harmonic, and then by column harmonic and row harmonic.
func (b *basis) moments(weights []float32) [][]float32 {
	const size = momentOrder * momentOrder
	partial, own := make([]float32, momentOrder*b.Stride()), make([]float32, size)
	moments := slices.Collect(slices.Chunk(make([]float32, (2*b.layers-1)*size), size))
	for slice := range b.Slices() {
		kernel.Mix(kernel.Dense(partial, momentOrder), b.cols, weights[slice*b.Width()*b.Stride():], kernel.Offsets(b.Width(), b.Stride()))
		kernel.Correlate(own, kernel.Dense(partial, momentOrder), b.rows, kernel.Offsets(momentOrder, b.Stride()))
		for harmonic, sum := range moments {
			kernel.Combine(sum, 1, sum, b.acrossSlices(harmonic, slice), own, 0)
		}
	}
	return moments
}

// weigh prepares fit for an image ρ with |ρ|² = weights, noise of the given variance and maps like those given.
// Since 2·cos a·cos b = cos(a+b) + cos(a−b), the normal matrix needs only the cosine transform of the weights.
func (b *basis) weigh(weights []float32, noise float64, maps []coefficients) {
	moments, precision := b.moments(weights), b.roughness(maps)
	total := float64(moments[0][0])
	b.chooseTerms(precision, total/noise)
	n := len(b.terms)
	gram := blas64.Symmetric{N: n, Stride: n, Uplo: blas.Upper, Data: slices.Grow(b.factor.Data[:0], n*n)[:n*n]}
	// The ridge outweighs the round-off in the moments, which could make the matrix indefinite.
	for ridge, ok := 1e-6*total+tiny, false; !ok && ridge < math.MaxFloat32; ridge *= 10 {
		for i, term := range b.terms {
			s := harmonicsOf(term)
			for j, other := range b.terms[i:] {
				t := harmonicsOf(other)
				gram.Data[i*n+i+j] = (inSlice(moments[t[0]+s[0]], s, t) + inSlice(moments[t[0]-s[0]], s, t)) / 2
			}
			gram.Data[i*n+i] += ridge + noise*precision[term]
		}
		b.factor, ok = lapack64.Potrf(gram)
	}
}

// inSlice is the weighted product of the columns' and rows' cosines of two terms.
func inSlice(moments []float32, s, t [3]int) float64 {
	sum, difference := moments[(s[1]+t[1])*momentOrder:], moments[max(s[1]-t[1], t[1]-s[1])*momentOrder:]
	near, far := max(s[2]-t[2], t[2]-s[2]), s[2]+t[2]
	return float64(sum[near]+sum[far]+difference[near]+difference[far]) / 4
}

// chooseTerms leaves at zero those whose prior far outweighs the precision of all the data. A small volume keeps only
// the least rough, so that factoring their matrix costs less than the rest of a step.
func (b *basis) chooseTerms(precision []float64, ofData float64) {
	const hopeless, fewest, voxelsPerTerm = 30, 400, 2000
	b.terms = slices.DeleteFunc(kernel.Offsets(len(precision), 1), func(i int) bool { return i > 0 && !(precision[i] < hopeless*ofData) })
	if most := max(fewest, b.Size()/voxelsPerTerm); len(b.terms) > most {
		slices.SortStableFunc(b.terms, func(i, j int) int { return cmp.Compare(precision[i], precision[j]) })
		b.terms = slices.Sorted(slices.Values(b.terms[:most]))
	}
}

// roughness is the prior precision of each coefficient. It starts from a Sobolev norm, as in nonlinear inversion,
// and loosens at each spatial frequency as far as the present maps use it, so that small coils get sharper maps.
func (b *basis) roughness(maps []coefficients) []float64 {
	const stiffness, knee, order, trust, spill = 48, 6, 7, 0.07, 0.05
	var energy, count [2 * harmonics]float64
	precision, across := make([]float64, b.layers*layerSize), stretch(b.Layout)
	squared := func(i int) float64 {
		h := harmonicsOf(i)
		return float64(h[0]*h[0])*across*across + float64(h[1]*h[1]+h[2]*h[2])
	}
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
	for part := range slices.Chunk(c, len(c)/2) {
		for i, t := range b.terms {
			x.Data[i] = float64(part[t])
		}
		blas64.Trsv(blas.Trans, b.factor, x)
		blas64.Trsv(blas.NoTrans, b.factor, x)
		clear(part)
		for i, t := range b.terms {
			part[t] = float32(x.Data[i])
		}
	}
}
