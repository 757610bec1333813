package radiomap

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/geo"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
)

func TestSolveAgreesWithGonum(t *testing.T) {
	b := []float64{1, 2, 3}
	var want mat.VecDense
	if err := want.SolveVec(mat.NewDense(3, 3, []float64{4, 1, -1, 1, 3, 0.5, -1, 0.5, 2}), mat.NewVecDense(3, b)); err != nil {
		t.Fatal(err)
	}
	if got := solve([]float64{4, 9, 9, 1, 3, 9, -1, 0.5, 2}, b); !floats.EqualApprox(got, want.RawVector().Data, 1e-12) {
		t.Errorf("got %v, want %v", got, want.RawVector().Data)
	}
}

func TestLogIsCloseToTheLibrarys(t *testing.T) {
	for x := 1e-30; x < 1e30; x *= 1.37 {
		if got := float64(Log(float32(x))); math.Abs(got-math.Log(x)) > 0.002 {
			t.Fatalf("Log(%v) = %v, want %v", x, got, math.Log(x))
		}
	}
}

func fitted(t *testing.T, rows []Row, ground rss.Ground) *Map {
	t.Helper()
	return fixture.Must(Parse(fixture.Must(Fit(t.Context(), rows, ground))))
}

// Three receivers stand in a line, and the survey ends 150 m short of the last.
func TestTheLawReachesBeyondTheSurvey(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	receivers := []geo.Point{{X: 100, Y: 100}, {X: 300, Y: 500}, {X: 750, Y: 300}}
	level := func(j int, p geo.Point) float64 { return 10 - 35*math.Log10(math.Hypot(p.Distance(receivers[j]), 30)) }
	var rows []Row
	for i := range 600 {
		row := Row{Point: geo.Point{X: 600 * rng.Float64(), Y: 600 * rng.Float64()}, Group: i}
		for j := range receivers {
			row.Levels = append(row.Levels, float32(level(j, row.Point)+2*rng.NormFloat64()))
		}
		rows = append(rows, row)
	}
	beyond := geo.Point{X: 760, Y: 250}
	var readings []rss.Reading
	for j := range receivers {
		readings = append(readings, rss.Reading{Sensor: j, Level: level(j, beyond)})
	}
	outside := func(p geo.Point) bool { return p.X > 640 }
	anywhere, surveyed := mass(fitted(t, rows, rss.Anywhere), outside, readings...), mass(fitted(t, rows, rss.Surveyed), outside, readings...)
	if anywhere < 0.9 || surveyed >= anywhere {
		t.Errorf("the ground beyond the survey has probability %.2f, and %.2f if transmitters keep to the survey", anywhere, surveyed)
	}
}

// The survey has known answers. Sensors 0 and 1 read x with errors of sd 2 that are correlated by 0.8. Sensor 2 reads y
// with errors of sd 1 below y = 50 and sd 4 above. Sensor 3 hears only where x < 50.
func TestFitLearnsTheSurvey(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var rows []Row
	for i := range 1200 {
		p, shared := geo.Point{X: 100 * rng.Float64(), Y: 100 * rng.Float64()}, math.Sqrt(0.8)*rng.NormFloat64()
		levels := []float64{
			p.X/2 + 2*(shared+math.Sqrt(0.2)*rng.NormFloat64()), p.X/2 + 2*(shared+math.Sqrt(0.2)*rng.NormFloat64()),
			p.Y/2 + (1+3*math.Floor(p.Y/50))*rng.NormFloat64(), 0,
		}
		if p.X >= 50 {
			levels[3] = float64(Silent)
		}
		rows = append(rows, Row{p, i, []float32{float32(levels[0]), float32(levels[1]), float32(levels[2]), float32(levels[3])}})
	}
	m := fitted(t, rows, rss.Surveyed)
	cells := []int{m.Cell(geo.Point{X: 25, Y: 25}), m.Cell(geo.Point{X: 75, Y: 75})}
	alone, after := m.Forecaster(nil, cells), m.Forecaster([]rss.Reading{{Sensor: 0, Level: 12.5}}, cells)
	for name, c := range map[string]struct{ got, want, within float32 }{
		"level":           {alone.Forecast(0)[1].Level, 37.5, 1.5},
		"spread":          {alone.Forecast(1)[0].Spread, 2.1, 0.4},
		"spread of twin":  {after.Forecast(1)[0].Spread, 2.1 * 0.6, 0.3},
		"low spread":      {alone.Forecast(2)[0].Spread, 1.2, 0.35},
		"high spread":     {alone.Forecast(2)[1].Spread, 4.2, 0.8},
		"heard":           {alone.Forecast(3)[0].Heard, 1, 0.03},
		"not heard":       {alone.Forecast(3)[1].Heard, 0, 0.03},
		"silence locates": {mass(m, func(p geo.Point) bool { return p.X > 47 }, rss.Reading{Sensor: 3, Missing: true}), 1, 0.1},
		"one wild reading": {mass(m, func(p geo.Point) bool { return p.X < 35 && p.X > 15 },
			rss.Reading{Sensor: 2, Level: 1e300}, rss.Reading{Sensor: 0, Level: 12.5}), 1, 0.1},
	} {
		if !(max(c.got-c.want, c.want-c.got) <= c.within) {
			t.Errorf("%s: got %.3f, want %.3f", name, c.got, c.want)
		}
	}
}

func mass(m *Map, within func(geo.Point) bool, readings ...rss.Reading) (sum float32) {
	for cell, w := range m.Posterior(m.Prior(), readings).Weights {
		if within(m.Point(cell)) {
			sum += w
		}
	}
	return sum
}

func TestFitSurvivesOddSurveys(t *testing.T) {
	for name, rows := range map[string][]Row{
		"one place":     {{geo.Point{}, 0, []float32{-50, -60}}, {geo.Point{}, 1, []float32{-50, -60}}},
		"nothing heard": {{geo.Point{}, 0, []float32{Silent, Silent}}, {geo.Point{X: 1}, 1, []float32{Silent, Silent}}},
		"never asked":   {{geo.Point{}, 0, []float32{-50, Unknown}}, {geo.Point{X: 1}, 1, []float32{Unknown, Unknown}}},
		"a stray fix":   {{geo.Point{}, 0, []float32{-50, Silent}}, {geo.Point{X: 1}, 1, []float32{-55, -60}}, {geo.Point{X: 9e6}, 2, []float32{-52, -61}}},
	} {
		for _, ground := range []rss.Ground{rss.Anywhere, rss.Surveyed} {
			total := mass(fitted(t, rows, ground), func(geo.Point) bool { return true }, rss.Reading{Level: -51}, rss.Reading{Sensor: 1, Level: -70})
			if !(math.Abs(float64(total)-1) < 1e-4) {
				t.Errorf("%s: the posterior sums to %v", name, total)
			}
		}
	}
}
