package radiomap

import (
	"math"

	"github.com/suffice-acq/suffice/plugins/rf/rss"
)

// A Forecast is what a sensor would report if the transmitter were in some cell.
type Forecast struct {
	Heard, Level, Spread float64
}

// A Forecaster predicts further readings from some cells, given those so far.
type Forecaster struct {
	m      *Map
	cells  []int
	heard  []rss.Reading
	errors [][]float64 // (reading, cell)
}

// Forecaster prepares for forecasts from the given cells.
func (m *Map) Forecaster(readings []rss.Reading, cells []int) Forecaster {
	f := Forecaster{m: m, cells: cells, heard: withLevels(readings)}
	for _, r := range f.heard {
		mean, spread, errors := m.of(m.mean, r.Sensor), m.of(m.spread, r.Sensor), make([]float64, len(cells))
		for i, cell := range cells {
			errors[i] = clip((r.Level - float64(mean[cell])) / float64(spread[cell]))
		}
		f.errors = append(f.errors, errors)
	}
	return f
}

// Forecast returns a sensor's forecast from each of the cells.
func (f Forecaster) Forecast(sensor int) []Forecast {
	l, forecasts := f.m.link(sensor, f.heard), make([]Forecast, len(f.cells))
	mean, spread, heard := f.m.of(f.m.mean, sensor), f.m.of(f.m.spread, sensor), f.m.of(f.m.heard, sensor)
	for i, cell := range f.cells {
		expected := 0.0
		for p, parent := range l.parents {
			expected += l.weights[p] * f.errors[parent][i]
		}
		s := float64(spread[cell])
		forecasts[i] = Forecast{float64(heard[cell]), float64(mean[cell]) + s*expected, s * l.spread}
	}
	return forecasts
}

// Errors returns the mean and the root mean square of the readings' errors, in spreads, over the cells.
// They tell of a transmitter of another power, and of readings that fit no place.
func (f Forecaster) Errors() (mean, rms float64) {
	if len(f.heard) == 0 {
		return 0, 1
	}
	for _, r := range f.heard {
		levels, spread := f.m.of(f.m.mean, r.Sensor), f.m.of(f.m.spread, r.Sensor)
		for _, cell := range f.cells {
			e := max(-1e6, min(1e6, (r.Level-float64(levels[cell]))/float64(spread[cell])))
			mean, rms = mean+e, rms+e*e
		}
	}
	n := float64(len(f.heard) * len(f.cells))
	return mean / n, math.Sqrt(rms / n)
}

// Contrast is a quick guess, in nats, at what a sensor alone tells about which of some equally likely cells holds the
// transmitter: whether it hears at all, and then its level, taken as Gaussian. It ignores the readings so far.
func (m *Map) Contrast(sensor int, cells []int) float64 {
	mean, spread, heard, doubt := m.of(m.mean, sensor), m.of(m.spread, sensor), m.of(m.heard, sensor), m.of(m.hearingEntropy, sensor)
	var hearing, entropy, sum, squares, noise float64
	for _, cell := range cells {
		h, level, s := float64(heard[cell]), float64(mean[cell]-mean[cells[0]]), float64(spread[cell])
		hearing, entropy = hearing+h, entropy+float64(doubt[cell])
		sum, squares, noise = sum+h*level, squares+h*level*level, noise+h*s*s
	}
	n := float64(len(cells))
	return max(0, binaryEntropy(hearing/n)-entropy/n+hearing/n*math.Log1p((squares-sum*sum/hearing)/noise)/2)
}

func binaryEntropy(p float64) float64 { return -p*math.Log(p) - (1-p)*math.Log1p(-p) }
