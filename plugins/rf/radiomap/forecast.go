package radiomap

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/suffice-acq/suffice/plugins/rf/rss"
)

// A Forecast is what a sensor would report if the transmitter were in some cell.
type Forecast struct {
	Heard, Level, Spread float32
}

// Below is the probability that a level, if there is one, lies below the given one. It takes Student's t with four
// degrees of freedom, which needs only a square root.
func (f Forecast) Below(level float32) float32 {
	d := level - f.Level
	s := d / float32(math.Sqrt(float64(3*f.Spread*f.Spread+d*d)))
	return 0.5 + s*(3-s*s)/4
}

// A Forecaster predicts further readings from some cells, given those so far.
type Forecaster struct {
	m             *Map
	cells         []int
	heard, silent []rss.Reading
	errors        []float32 // (reading, cell)
}

// Forecaster prepares for forecasts from the given cells.
func (m *Map) Forecaster(readings []rss.Reading, cells []int) Forecaster {
	f := Forecaster{m: m, cells: cells}
	f.heard, f.silent = m.telling(readings)
	f.errors = make([]float32, 0, len(f.heard)*len(cells))
	for _, r := range f.heard {
		field := m.fields[r.Sensor]()
		for _, cell := range cells {
			f.errors = append(f.errors, (float32(r.Level)-field.level[cell])*field.precision[cell])
		}
	}
	return f
}

// Forecast returns a sensor's forecast from each of the cells.
func (f Forecaster) Forecast(sensor int) []Forecast {
	field, l, forecasts := f.m.fields[sensor](), f.m.link(sensor, f.heard), make([]Forecast, len(f.cells))
	for i, cell := range f.cells {
		var expected float32
		for p, parent := range l.parents {
			expected += float32(l.weights[p]) * clip(f.errors[parent*len(f.cells)+i])
		}
		spread := 1 / field.precision[cell]
		forecasts[i] = Forecast{field.heard[cell], field.level[cell] + spread*expected, spread * float32(l.spread)}
	}
	return forecasts
}

// Surprise is where a new reading lies among the forecasts, as a normal deviate. Silence lies below every level.
func (f Forecaster) Surprise(r rss.Reading) float64 {
	below := 0.0
	for _, forecast := range f.Forecast(r.Sensor) {
		if r.Missing {
			below += float64(1-forecast.Heard) / 2
		} else {
			below += float64(1 - forecast.Heard*(1-forecast.Below(float32(max(-wildest, min(r.Level, wildest))))))
		}
	}
	const rarest = 1e-6
	return distuv.UnitNormal.Quantile(max(rarest, min(below/float64(len(f.cells)), 1-rarest)))
}

// Errors returns the mean and the root mean square of the levels' errors, in spreads, over the cells.
// They tell of a transmitter of another power, and of readings that fit no place.
func (f Forecaster) Errors() (mean, rms float64) {
	if len(f.heard) == 0 {
		return 0, 1
	}
	for _, e := range f.errors {
		mean, rms = mean+float64(e), rms+float64(e*e)
	}
	n := float64(len(f.errors))
	return mean / n, math.Sqrt(rms / n)
}

// Residuals gives the mean error over the cells of each sensor that heard, in spreads.
func (f Forecaster) Residuals() map[int]float64 {
	residuals := make(map[int]float64, len(f.heard))
	for i, r := range f.heard {
		sum := 0.0
		for _, e := range f.errors[i*len(f.cells):][:len(f.cells)] {
			sum += float64(e)
		}
		residuals[r.Sensor] = sum / float64(len(f.cells))
	}
	return residuals
}

// Shortfall is by how many standard deviations fewer sensors heard than the cells let expect. It tells of dead sensors.
func (f Forecaster) Shortfall() float64 {
	expected, variance := 0.0, 1.0
	for _, readings := range [][]rss.Reading{f.heard, f.silent} {
		for _, r := range readings {
			heard, p := f.m.fields[r.Sensor]().heard, 0.0
			for _, cell := range f.cells {
				p += float64(heard[cell]) / float64(len(f.cells))
			}
			expected, variance = expected+p, variance+p*(1-p)
		}
	}
	return (expected - float64(len(f.heard))) / math.Sqrt(variance)
}

// Contrast is a quick guess, in nats, at what a sensor alone tells about which of some equally likely cells holds the
// transmitter: whether it hears at all, and then its level, taken as Gaussian. It ignores the readings so far.
func (m *Map) Contrast(sensor int, cells []int) float64 {
	if m.Deaf(sensor) {
		return 0
	}
	f := m.fields[sensor]()
	var hearing, entropy, sum, squares, precision float32
	for _, cell := range cells {
		h, level := f.heard[cell], f.level[cell]-f.level[cells[0]]
		hearing, entropy = hearing+h, entropy+binaryEntropy(h)
		sum, squares, precision = sum+h*level, squares+h*level*level, precision+h*f.precision[cell]
	}
	n := float32(len(cells))
	p, variance, precision := hearing/n, max(0, squares-sum*sum/hearing)/hearing, precision/hearing
	return float64(max(0, binaryEntropy(p)-entropy/n) + p*Log(1+variance*precision*precision)/2)
}

func binaryEntropy(p float32) float32 { return -p*Log(p) - (1-p)*Log(1-p) }

// Prominence says how well a sensor would bear witness that the transmitter is in one of some cells: by how many
// spreads it should be louder from there than from most places, and how likely it is to hear at all.
func (m *Map) Prominence(sensor int, cells []int) (spreads, heard float64) {
	if m.Deaf(sensor) {
		return 0, 0
	}
	f := m.fields[sensor]()
	for _, cell := range cells {
		spreads += (float64(f.level[cell]) - f.usualLevel) * float64(f.precision[cell]) / float64(len(cells))
		heard += float64(f.heard[cell]) / float64(len(cells))
	}
	return spreads, heard
}
