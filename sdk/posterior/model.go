package posterior

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior/internal/dense"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
	"github.com/suffice-acq/suffice/sdk/ram"
)

// A model is a problem made real and free of units: x = centre + Lu, the likelihood is exp(−½‖Bu − y‖²), and the prior
// on u has scale 1. Every method works on u, so none needs to know whether x is complex.
type model struct {
	family Family
	n      int // real coordinates
	parts  int
	centre []float64
	root   operator.Operator // L
	terms  terms
	b      operator.Operator
	y      []float64

	// If the model is formed, columns is Bᵀ and gram gives BᵀB.
	formed  bool
	columns dense.Matrix
	gram    func() dense.Matrix
	// factorBytes is about what factoring takes: the square, its factor, and the factor before that.
	factorBytes int
}

// A model is formed, so that it can be factored, if its matrix and the square on its shorter side are within these.
const (
	mostElements = 1 << 27
	mostSide     = 8192
)

func newModel(p Problem, matrixFree bool) (*model, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	s := p.A.Shape()
	m := &model{family: p.Prior.family(), n: s.Cols, parts: s.Parts(), centre: p.Prior.Mean, y: make([]float64, s.Rows)}
	if m.centre == nil {
		m.centre = make([]float64, m.n)
	}
	if err := m.setPrior(p.Prior); err != nil {
		return nil, err
	}
	whiten := spread(p.NoiseSD, s.Rows, 1/math.Sqrt(float64(m.parts)))
	for i, sd := range whiten {
		whiten[i] = 1 / sd
	}
	p.A.Apply(m.y, m.centre)
	floats.Mul(floats.SubTo(m.y, p.Y, m.y), whiten)
	m.b = operator.Product(operator.Product(operator.Diagonal(whiten), p.A), m.root)
	if err := m.checkRange(); err != nil {
		return nil, err
	}
	if side := m.n; !matrixFree && s.Rows*m.n <= mostElements {
		if m.isWide() {
			side = s.Rows
		}
		if side <= mostSide {
			m.factorBytes = 3 * 8 * side * side
			if err := ram.Check(8*s.Rows*m.n + m.factorBytes); err != nil {
				return nil, fmt.Errorf("%w, or sample matrix-free", err)
			}
			m.form(dense.Of(m.n, s.Rows, operator.Columns(m.b)))
		}
	}
	return m, nil
}

func (m *model) setPrior(p Prior) (err error) {
	m.terms = terms{n: m.n, group: m.parts, side: 1}
	if m.family.onGrid() {
		grid := p.Grid
		if len(grid) == 0 {
			grid = []int{m.n / m.parts}
		}
		m.terms = differences(grid, m.parts)
	}
	for i := 0; i < m.n && m.family == MRF; i++ {
		m.terms.pairs = append(m.terms.pairs, pair{int32(i), -1})
	}
	share := 1 / math.Sqrt(float64(m.parts)) // of an sd, for each real part
	if m.family == Laplace || m.family == TV {
		share = 1
	}
	m.root = operator.Diagonal(spread(p.Scale, m.n, share))
	if p.Covariance != nil {
		m.root, err = covarianceRoot(p.Covariance, m.n, m.parts)
	}
	return err
}

func covarianceRoot(elements []float64, n, parts int) (operator.Operator, error) {
	c := dense.Of(n, n, slices.Clone(elements))
	if parts == 2 {
		c.Data = operator.RealForm(n/2, n/2, operator.Complexes(elements)).RawMatrix().Data
		floats.Scale(0.5, c.Data)
	}
	for i := range n {
		for j := range i {
			if math.Abs(c.Row(i)[j]-c.Row(j)[i]) > 1e-5*math.Sqrt(c.Row(i)[i])*math.Sqrt(c.Row(j)[j]) {
				return nil, input.Errorf("prior_cov is not symmetric (Hermitian, if complex) at row %d, column %d; give the covariance, not a factor of it", i/parts, j/parts)
			}
		}
	}
	l, ok := factorSemidefinite(c)
	if !ok {
		return nil, input.Errorf("prior_cov is not positive semi-definite, so it is no covariance: it gives some sum of the unknowns a negative variance")
	}
	return matrixOperator(l.Matrix), nil
}

// factorSemidefinite raises the diagonal by the least share that outweighs round-off, which leaves a smooth kernel with
// slightly negative eigenvalues. The last share is for a matrix that was saved in single precision.
func factorSemidefinite(c dense.Matrix) (dense.Triangle, bool) {
	floor := 1e-30 * floats.Max(c.Data) // for an unknown with no variance at all
	for _, share := range []float64{0, 1e-15, 1e-14, 1e-13, 1e-12, 1e-10, 1e-8, 1e-7, 1e-6, 1e-5} {
		raised := dense.Clone(c)
		for i := range c.Rows {
			raised.Row(i)[i] += share * max(c.Row(i)[i], floor)
		}
		if l, ok := dense.Cholesky(raised, 0); ok {
			return l, true
		}
	}
	return dense.Triangle{}, false
}

// checkRange refuses numbers whose squares overflow, and a level that nothing determines.
func (m *model) checkRange() error {
	response := make([]float64, len(m.y))
	m.b.Apply(response, dense.Normal(make([]float64, m.n), newRand(0)))
	typical := floats.Norm(response, 2)
	if !(typical < 1e100 && floats.Norm(m.y, 2) < 1e100) {
		return input.Errorf("A or y is not finite, or is over 1e100 times noise_sd; check their units")
	}
	if m.family != TV {
		return nil
	}
	level := make([]float64, m.n)
	for i := 0; i < m.n; i += m.parts {
		level[i] = 1
	}
	if m.b.Apply(response, level); floats.Norm(response, 2) <= 1e-7*typical {
		return input.Errorf("neither A nor the tv prior determines the level of x, so there is no posterior; measure it, or use the mrf prior")
	}
	return nil
}

// form replaces the operator by the matrix with these columns.
func (m *model) form(columns dense.Matrix) {
	m.formed, m.columns, m.b = true, columns, operator.Adjoint(matrixOperator(columns))
	m.gram = sync.OnceValue(func() dense.Matrix {
		gram := kernel.NewMatrix(columns.Rows, columns.Rows)
		dense.AddGram(gram, columns)
		return gram
	})
}

// isWide reports whether it pays to factor in the space of the measurements.
func (m *model) isWide() bool {
	_, independent := m.root.(operator.Diagonal)
	return independent && m.terms.isIdentity() && m.n > max(len(m.y), 200)
}

// compress replaces many measurements by n that give the same likelihood, for methods that evaluate it many times.
func (m *model) compress() {
	if !m.formed || 2*len(m.y) <= 3*m.n {
		return
	}
	r := dense.Upper(dense.Transpose(dense.Of(m.n+1, len(m.y), slices.Concat(m.columns.Data, m.y))))
	both := dense.Transpose(r.Block(0, 0, m.n, m.n+1))
	m.y = both.Row(m.n)
	m.form(both.Block(0, 0, m.n, m.n))
}

// lift sets x = centre + Lu.
func (m *model) lift(x, u []float64) {
	m.root.Apply(x, u)
	floats.Add(x, m.centre)
}

func (m *model) lifted(u []float64) []float64 {
	x := make([]float64, m.n)
	m.lift(x, u)
	return x
}

// startingWeights are those of a Gaussian prior, and where the other families start from.
func (m *model) startingWeights() []float64 {
	weights := spread(nil, m.terms.count(), 1)
	for k := len(weights) - m.n; k < len(weights) && m.family == MRF; k++ {
		weights[k] = 1 / float64(m.terms.side*m.terms.side)
	}
	return weights
}

// unmeasured is the model of the prior alone.
func (m *model) unmeasured() *model {
	prior := *m
	prior.y = nil
	prior.form(kernel.NewMatrix(m.n, 0))
	prior.formed = m.formed && m.n <= mostSide
	return &prior
}
