// Package radiomap learns from a survey what each sensor reads from each place, and inverts that to locate a transmitter.
//
// The ground is cut into cells. From cell x, sensor j hears anything with probability h_j(x), and then reads
//
//	y_j = m_j(x) + s_j(x)·e_j
//
// The mean m is kriged from the survey. The spread s grows with the kriging variance and varies with the level, for
// readings scatter less at a sensor's noise floor. The errors e are correlated between sensors, with Student-t
// innovations. Every length and spread is learned, on groups held out from the map that they describe.
package radiomap

import (
	"errors"
	"fmt"
	"math"

	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/sdk/array"
)

// A Map is what was learned from a survey. It is safe for concurrent use.
type Map struct {
	grid
	sensors int
	prior   []float64 // the logarithm of each cell's probability
	blur    float64   // how far from its cell's point a transmitter may lie, along each axis
	// These run over (sensor, cell).
	mean, spread, heard []float32
	correlation         []float64 // (sensor, sensor)
	freedom             float64   // of the Student-t innovations
	// Readings share errors that the correlations miss, so n of them count as n / (1 + overlap·(n−1)).
	// One overlap is for levels, the other for being heard at all.
	overlap [2]float64

	logSpread, logHeard, logMissed, hearingEntropy []float32
}

// Sensors is the number of sensors.
func (m *Map) Sensors() int { return m.sensors }

// prepare takes the logarithms that every round needs.
func (m *Map) prepare() {
	m.logSpread, m.logHeard, m.logMissed = make([]float32, len(m.mean)), make([]float32, len(m.mean)), make([]float32, len(m.mean))
	m.hearingEntropy = make([]float32, len(m.mean))
	for i := range m.mean {
		m.logSpread[i] = float32(math.Log(float64(m.spread[i])))
		m.logHeard[i], m.logMissed[i] = float32(math.Log(float64(m.heard[i]))), float32(math.Log1p(-float64(m.heard[i])))
		m.hearingEntropy[i] = -m.heard[i]*m.logHeard[i] - (1-m.heard[i])*m.logMissed[i]
	}
}

// of is one sensor's part of an array over (sensor, cell).
func (m *Map) of(values []float32, sensor int) []float32 {
	return values[sensor*len(m.points):][:len(m.points)]
}

// Bundle lays the map out for storage.
func (m *Map) Bundle() array.Bundle {
	cells, points := len(m.points), []float64{}
	for _, p := range m.points {
		points = append(points, p.X, p.Y)
	}
	return array.Bundle{
		"points": array.New(points, cells, 2), "log_prior": array.New(m.prior),
		"mean": array.New(m.mean, m.sensors, cells), "spread": array.New(m.spread, m.sensors, cells),
		"heard": array.New(m.heard, m.sensors, cells), "correlation": array.New(m.correlation, m.sensors, m.sensors),
		"step": array.New([]float64{m.step}), "blur": array.New([]float64{m.blur}),
		"freedom": array.New([]float64{m.freedom}), "overlap": array.New(m.overlap[:]),
	}
}

// Parse is the inverse of [Map.Bundle].
func Parse(b array.Bundle) (*Map, error) {
	var failure error
	sensors, cells := b["mean"].Len(), b["points"].Len()
	floats := func(name string, shape ...int) []float64 {
		values, err := array.Get[float64](b, name, shape...)
		failure = errors.Join(failure, err)
		return values
	}
	field := func(name string) []float32 {
		values, err := array.Get[float32](b, name, sensors, cells)
		failure = errors.Join(failure, err)
		return values
	}
	m := &Map{
		sensors: sensors, prior: floats("log_prior", cells), mean: field("mean"), spread: field("spread"), heard: field("heard"),
		correlation: floats("correlation", sensors, sensors),
	}
	points, step, blur, freedom, overlap := floats("points", cells, 2), floats("step", 1), floats("blur", 1), floats("freedom", 1), floats("overlap", 2)
	if failure != nil {
		return nil, fmt.Errorf("reading the radio map: %w", failure)
	}
	m.step, m.blur, m.freedom, m.overlap = step[0], blur[0], freedom[0], [2]float64(overlap)
	m.index = make(map[square]int, cells)
	for i := range cells {
		m.add(rss.Point{X: points[2*i], Y: points[2*i+1]})
	}
	m.prepare()
	return m, nil
}
