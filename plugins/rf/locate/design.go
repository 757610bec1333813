package locate

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/plugins/geo"
	"github.com/suffice-acq/suffice/plugins/rf/radiomap"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A design weighs sensors over particles. Where a round takes several, it imagines a few futures, in each of which
// one particle is the truth and the planned sensors have reported.
type design struct {
	gain     gainFunc
	points   []geo.Point
	futures  [][]float64 // the particles' weights in each
	truths   []int       // the true particle of each future
	planned  int
	open     []plugin.Action // screened, and not yet planned
	outcomes [][]outcome     // by sensor and particle
	gains    []float64       // by sensor
}

// These keep a round's choice quick among hundreds of sensors.
const (
	screened    = 12 // the sensors that are weighed at all
	futureCount = 3
	maxPlanned  = 3 // few particles are left after that many imagined readings
	shortlist   = 5 // the sensors that are weighed again after each
	// A round that adds a bulk of sensors to a late run takes them by the quick guess alone.
	late, bulk = 7, 5
)

func newDesign(l lookahead, readings []rss.Reading, cells []int, request plugin.ChooseRequest) *design {
	d := &design{gain: l.gain, futures: [][]float64{nil}, outcomes: make([][]outcome, l.radio.Sensors()), gains: make([]float64, l.radio.Sensors())}
	slices.Sort(cells)
	d.screen(l.radio, cells, request)
	if len(readings) >= late && request.Budget >= bulk {
		return d
	}
	for i, cell := range cells {
		if i == 0 || cell != cells[i-1] {
			d.points, d.futures[0] = append(d.points, l.radio.Point(cell)), append(d.futures[0], 0)
		}
		d.futures[0][len(d.points)-1] += 1 / float64(len(cells))
	}
	forecaster := l.radio.Forecaster(readings, slices.Compact(cells))
	for _, a := range d.open {
		d.outcomes[a.ID] = outcomes(forecaster.Forecast(a.ID))
		d.gains[a.ID] = d.weigh(a.ID)
	}
	return d
}

// screen opens the sensors that a quick guess finds most promising. The others keep that guess, scaled down so far
// that they come last.
func (d *design) screen(radio *radiomap.Map, cells []int, request plugin.ChooseRequest) {
	const last, enough = 1e-9, 32
	few := evenly(cells, min(len(cells), enough))
	taken := make([]bool, radio.Sensors())
	for _, id := range request.Measured.Actions {
		taken[id] = true
	}
	for _, a := range request.Case.Actions {
		open := !taken[a.ID] && !a.Unavailable && !radio.Deaf(a.ID)
		if open && a.Cost <= request.Budget+plugin.CostTolerance {
			d.open, d.gains[a.ID] = append(d.open, a), last*radio.Contrast(a.ID, few)
		}
	}
	d.rank()
	d.open = d.open[:min(len(d.open), screened)]
}

func (d *design) rank() {
	slices.SortStableFunc(d.open, func(a, b plugin.Action) int { return cmp.Compare(d.gains[b.ID]/b.Cost, d.gains[a.ID]/a.Cost) })
}

func (d *design) weigh(sensor int) (mean float64) {
	for _, weights := range d.futures {
		mean += d.gain(d.points, weights, d.outcomes[sensor]) / float64(len(d.futures))
	}
	return max(mean, 1e-6) // any sensor that hears comes before a deaf one
}

func (d *design) Gain(sensor int) float64 { return d.gains[sensor] }

// Plan weighs the most promising sensors again. The others are taken to lose as much as those did on the whole.
func (d *design) Plan(sensor int) {
	if d.planned++; d.planned > maxPlanned || d.outcomes[sensor] == nil {
		return
	}
	d.imagine(d.outcomes[sensor])
	d.open = slices.DeleteFunc(d.open, func(a plugin.Action) bool { return a.ID == sensor })
	d.rank()
	var before, after float64
	for i, a := range d.open {
		if i < shortlist {
			before, d.gains[a.ID] = before+d.gains[a.ID], d.weigh(a.ID)
			after += d.gains[a.ID]
		} else if before > 0 {
			d.gains[a.ID] *= after / before
		}
	}
}

// imagine weighs each particle by how likely it is to report what the true one does.
func (d *design) imagine(reports []outcome) {
	if d.truths == nil {
		d.truths = resample(d.futures[0], futureCount)
		for range futureCount - 1 {
			d.futures = append(d.futures, slices.Clone(d.futures[0]))
		}
	}
	for f, weights := range d.futures {
		for i := range weights {
			weights[i] *= reports[i].overlap(&reports[d.truths[f]])
		}
		floats.Scale(1/floats.Sum(weights), weights)
	}
}
