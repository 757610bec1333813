package field

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
)

func randomModel(random *rand.Rand, sensors, factors int) *model {
	m := &model{warp: warp{1, 1}, loadings: kernel.NewMatrix(sensors, factors)}
	for i := range m.loadings.Data {
		m.loadings.Data[i] = random.NormFloat64()
	}
	for range sensors {
		m.mean, m.own = append(m.mean, random.NormFloat64()), append(m.own, 0.1+random.Float64())
	}
	return m
}

// textbook conditions the full covariance on some sensors, and gives sensor j's mean and variance.
func textbook(m *model, read []int, readings []float64, j int) (mean, variance float64) {
	var full mat.Dense
	loadings := mat.NewDense(m.loadings.Rows, m.loadings.Cols, m.loadings.Data)
	full.Mul(loadings, loadings.T())
	for i, own := range m.own {
		full.Set(i, i, full.At(i, i)+own)
	}
	among, cross, residual := mat.NewDense(len(read), len(read), nil), mat.NewVecDense(len(read), nil), mat.NewVecDense(len(read), nil)
	for a, i := range read {
		for b, k := range read {
			among.Set(a, b, full.At(i, k))
		}
		cross.SetVec(a, full.At(i, j))
		residual.SetVec(a, m.warp.forward(readings[a])-m.mean[i])
	}
	var weights mat.VecDense
	if err := weights.SolveVec(among, cross); err != nil {
		panic(err)
	}
	return m.mean[j] + mat.Dot(&weights, residual), full.At(j, j) - mat.Dot(&weights, cross)
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9*(1+math.Abs(b)) }

func TestTheFilterAgreesWithTheTextbook(t *testing.T) {
	m, read, readings := randomModel(rand.New(rand.NewPCG(1, 2)), 9, 4), []int{7, 2, 5}, []float64{1.5, -0.7, 3}
	b := m.given(read, readings)
	if mean, variance := textbook(m, read, readings, 3); !near(b.mean[3], mean) || !near(b.variance(3), variance) {
		t.Errorf("got %v and %v, want %v and %v", b.mean[3], b.variance(3), mean, variance)
	}
	mean, variance := textbook(m, read[1:], readings[1:], 7)
	if want := (m.warp.forward(1.5) - mean) / math.Sqrt(variance) / b.scale(); !near(b.surprise(7), want) {
		t.Errorf("the surprise is %v, want %v", b.surprise(7), want)
	}
}

func TestAGainIsTheVarianceRemoved(t *testing.T) {
	m := randomModel(rand.New(rand.NewPCG(3, 4)), 6, 3)
	d := newDesign(m.given([]int{0}, []float64{0}), []float64{0, 2, 3, 4, 5, 6})
	d.Plan(1)
	d.Plan(3)
	var want float64
	for j, weight := range d.weights {
		_, before := textbook(m, []int{0, 1, 3}, []float64{0, 0, 0}, j)
		_, after := textbook(m, []int{0, 1, 3, 4}, []float64{0, 0, 0, 0}, j)
		want += weight * (before - after)
	}
	if !near(d.Gain(4), want) {
		t.Errorf("got %v, want %v", d.Gain(4), want)
	}
}

func TestEveryReadingSurvivesTheWarp(t *testing.T) {
	for _, power := range []float64{1, 0.5, 0.1} {
		for _, x := range []float64{-300, -0.1, 0, 0.1, 17, 1e6} {
			if w := (warp{power, 20}); !near(w.inverse(w.forward(x)), x) {
				t.Errorf("power %v turns %v into %v", power, x, w.inverse(w.forward(x)))
			}
		}
	}
}

func TestAFitRecoversTheSpreadDespiteGaps(t *testing.T) {
	const sensors = 12
	random := rand.New(rand.NewPCG(5, 6))
	truth := randomModel(random, sensors, 2)
	truth.warp = warp{0.25, 10}
	for j := range sensors {
		truth.mean[j], truth.own[j] = 0, 0.01
	}
	floats.Scale(0.4, truth.loadings.Data)
	var h history
	for i, row := range slices.Collect(slices.Chunk(truth.given(nil, nil).draw(600, random), sensors)) {
		row[random.IntN(sensors)] = math.NaN()
		h.rows, h.folds = append(h.rows, row), append(h.folds, i%folds)
	}
	w, priorRows, err := h.crossValidate(t.Context())
	if err != nil || w.power != 0.25 {
		t.Fatalf("chose the power %v: %v", w.power, err)
	}
	moments := momentsOf(h.rows, w)
	fitted, err := moments.model(moments.smoothed(nil), priorRows)
	if err != nil {
		t.Fatal(err)
	}
	var errors []float64
	for row := range slices.Chunk(truth.given(nil, nil).draw(2000, random), sensors) {
		z := fitted.given([]int{0, 1, 2, 3}, row).forecast(9)
		errors = append(errors, (w.forward(row[9])-z.Mu)/z.StdDev())
	}
	if spread := stat.StdDev(errors, nil); spread < 0.6 || spread > 1.2 {
		t.Errorf("errors are %.2f of the predicted spread", spread)
	}
}
