package radiomap

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/suffice-acq/suffice/plugins/rf/rss"
)

func TestSolveAgreesWithGonum(t *testing.T) {
	a, b := []float64{4, 0, 0, 0, 9, 9, 0, 0, 1, 9, 3, 0, -1, 9, 0.5, 2}, []float64{1, 9, 2, 3}
	var want mat.VecDense
	if err := want.SolveVec(mat.NewDense(3, 3, []float64{4, 1, -1, 1, 3, 0.5, -1, 0.5, 2}), mat.NewVecDense(3, []float64{1, 2, 3})); err != nil {
		t.Fatal(err)
	}
	if got := solve(a, b, 0b1101); !floats.EqualApprox(got, []float64{want.AtVec(0), 0, want.AtVec(1), want.AtVec(2)}, 1e-12) {
		t.Errorf("got %v, want %v around a 0", got, want.RawVector().Data)
	}
}

// The survey has known answers. Sensors 0 and 1 read x with errors of sd 2 that are correlated by 0.8. Sensor 2 reads y
// with errors of sd 1 below y = 50 and sd 4 above. Sensor 3 hears only where x < 50.
func TestFitLearnsTheSurvey(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var rows []Row
	for i := range 1200 {
		p, shared := rss.Point{X: 100 * rng.Float64(), Y: 100 * rng.Float64()}, math.Sqrt(0.8)*rng.NormFloat64()
		levels := []float64{
			p.X/2 + 2*(shared+math.Sqrt(0.2)*rng.NormFloat64()), p.X/2 + 2*(shared+math.Sqrt(0.2)*rng.NormFloat64()),
			p.Y/2 + (1+3*math.Floor(p.Y/50))*rng.NormFloat64(), 0,
		}
		if p.X >= 50 {
			levels[3] = math.NaN()
		}
		rows = append(rows, Row{p, i, levels})
	}
	fitted, err := Fit(t.Context(), rows)
	if err != nil {
		t.Fatal(err)
	}
	m, err := Parse(fitted.Bundle())
	if err != nil {
		t.Fatal(err)
	}
	cells := []int{m.Cell(rss.Point{X: 25, Y: 25}), m.Cell(rss.Point{X: 75, Y: 75})}
	alone, after := m.Forecaster(nil, cells), m.Forecaster([]rss.Reading{{Sensor: 0, Level: 12.5}}, cells)
	for name, c := range map[string]struct{ got, want, within float64 }{
		"level":           {alone.Forecast(0)[1].Level, 37.5, 1.5},
		"spread":          {alone.Forecast(1)[0].Spread, 2.1, 0.4},
		"spread of twin":  {after.Forecast(1)[0].Spread, 2.1 * 0.6, 0.3},
		"low spread":      {alone.Forecast(2)[0].Spread, 1.1, 0.3},
		"high spread":     {alone.Forecast(2)[1].Spread, 4.2, 0.8},
		"heard":           {alone.Forecast(3)[0].Heard, 1, 0.03},
		"not heard":       {alone.Forecast(3)[1].Heard, 0, 0.03},
		"silence locates": {mass(m, func(p rss.Point) bool { return p.X > 47 }, rss.Reading{Sensor: 3, Missing: true}), 1, 0.05},
		"one wild reading": {mass(m, func(p rss.Point) bool { return p.X < 35 && p.X > 15 },
			rss.Reading{Sensor: 2, Level: 1e300}, rss.Reading{Sensor: 0, Level: 12.5}), 1, 0.1},
	} {
		if !(math.Abs(c.got-c.want) <= c.within) {
			t.Errorf("%s: got %.3f, want %.3f", name, c.got, c.want)
		}
	}
}

func mass(m *Map, within func(rss.Point) bool, readings ...rss.Reading) (sum float64) {
	for cell, w := range m.Posterior(readings).Weights {
		if within(m.Point(cell)) {
			sum += w
		}
	}
	return sum
}

func TestFitSurvivesOddSurveys(t *testing.T) {
	nan := math.NaN()
	for name, rows := range map[string][]Row{
		"one place":     {{rss.Point{}, 0, []float64{-50, -60}}, {rss.Point{}, 1, []float64{-50, -60}}},
		"nothing heard": {{rss.Point{}, 0, []float64{nan, nan}}, {rss.Point{X: 1}, 1, []float64{nan, nan}}},
		"a stray fix":   {{rss.Point{}, 0, []float64{-50, nan}}, {rss.Point{X: 1}, 1, []float64{-55, -60}}, {rss.Point{X: 9e6}, 2, []float64{-52, -61}}},
	} {
		m, err := Fit(t.Context(), rows)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if total := mass(m, func(rss.Point) bool { return true }, rss.Reading{Level: -51}, rss.Reading{Sensor: 1, Level: -70}); !(math.Abs(total-1) < 1e-9) {
			t.Errorf("%s: the posterior sums to %v", name, total)
		}
	}
}
