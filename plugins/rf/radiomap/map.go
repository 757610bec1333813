// Package radiomap learns from a survey what each sensor reads from each place, and inverts that to locate a transmitter.
//
// The ground is cut into cells. From cell x, sensor j hears anything with probability h_j(x), and then reads
//
//	y_j = m_j(x) + s_j(x)·e_j
//
// Both h and m follow a path-loss law, plus what kriging makes of the law's residuals. So they follow the survey where
// there is one, and physics beyond it. The spread s grows away from the survey and varies with the level, for readings
// scatter less at a sensor's noise floor. The errors e are correlated between sensors, with Student-t innovations.
package radiomap

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"sync"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/geo"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/sdk/array"
)

// A Map is what was learned from a survey. It is safe for concurrent use.
type Map struct {
	learned
	grid
	prior        []float32 // the logarithm of each cell's probability
	Usual        Posterior // of no readings
	stencils     []stencil // by cell
	fields       []func() *field
	correlations []func() []float32 // by sensor, with every other
}

// learned is what is stored of a map. The cells and their fields are worked out from it.
type learned struct {
	shared
	sites   []site
	sensors []sensor
	// These run over (sensor, site): how far the level, and the share of rows that were heard, lie above the law's.
	levelResiduals, heardResiduals []float32
	// errors runs over (sensor, trial). Each sensor's have a norm below 1, so that dot products are correlations.
	errors []float32
}

// shared holds the numbers that all sensors share. Its fields are exported for package binary.
type shared struct {
	Ground  rss.Ground
	Extent  float64 // of the survey, in metres
	Step    float64 // the side of the smallest cells
	Reach   float64 // how far the cells go beyond the survey
	Kernel  float64 // the bandwidth of the survey's density
	Pace    float64 // how far a transmitter moves between the fixes of a series
	Kriging kriging
	// Remoteness is the factor on a reading's variance, by the kriging variance.
	Remoteness curve
}

// A field is what one sensor reads from each cell.
type field struct {
	level, precision, heard []float32 // the precision is 1 / spread
	// logs gives the logarithms of the probability of silence, and of the constant factor in the density of a level.
	// Only a sensor that is asked needs them.
	logs       func() (silent, heard []float32)
	usualLevel float64 // over the prior
}

func newMap(l learned) *Map {
	m := &Map{learned: l, grid: newGrid(l.sites, l.Step, l.Extent, l.Reach)}
	m.stencils = make([]stencil, len(m.cells))
	for i, c := range m.cells {
		m.stencils[i] = l.Kriging.stencil(l.sites, nearest(l.sites, c.point, 0), c.point)
	}
	m.prior = m.logPrior()
	m.Usual = m.Posterior(m.prior, nil)
	// A run asks few of many sensors, so each is drawn when it is first needed.
	for j := range l.sensors {
		m.fields = append(m.fields, sync.OnceValue(func() *field { return m.draw(j) }))
		m.correlations = append(m.correlations, sync.OnceValue(func() []float32 { return m.correlate(j) }))
	}
	return m
}

// Sensors is the number of sensors.
func (m *Map) Sensors() int { return len(m.sensors) }

// Deaf reports whether a sensor never had a reading in the survey. It then tells nothing about a place.
func (m *Map) Deaf(sensor int) bool { return m.sensors[sensor].Deaf }

func (m *Map) draw(j int) *field {
	cells, s := len(m.cells), &m.sensors[j]
	f := &field{level: make([]float32, cells), precision: make([]float32, cells), heard: make([]float32, cells)}
	f.logs = sync.OnceValues(f.takeLogs)
	levels, heard := row(m.levelResiduals, j, len(m.sensors)), row(m.heardResiduals, j, len(m.sensors))
	for i, c := range m.cells {
		p := s.predict(c.point, &m.stencils[i], levels, heard)
		f.level[i], f.precision[i], f.heard[i] = float32(p.level), float32(1/s.spread(p, &m.shared)), float32(s.hearing(p))
	}
	f.usualLevel = kernel.Dot(f.level, m.Usual.Weights)
	return f
}

func (f *field) takeLogs() (silent, heard []float32) {
	silent, heard = make([]float32, len(f.heard)), make([]float32, len(f.heard))
	for i, h := range f.heard {
		silent[i], heard[i] = Log(1-h), Log(h*f.precision[i])
	}
	return silent, heard
}

// row is one of the equal parts of an array.
func row(values []float32, i, rows int) []float32 {
	width := len(values) / rows
	return values[i*width:][:width]
}

func (l *learned) bundle() array.Bundle {
	return array.Bundle{
		"shared": pack([]shared{l.shared}), "sites": pack(l.sites), "sensors": pack(l.sensors),
		"level_residuals": array.New(l.levelResiduals), "heard_residuals": array.New(l.heardResiduals), "errors": array.New(l.errors),
	}
}

// Landmarks returns, from what [Fit] returned, the surveyed places, and where the levels put each sensor that was heard.
func Landmarks(b array.Bundle) (surveyed []geo.Point, heard []int64, receivers []geo.Point, err error) {
	sites, sitesErr := unpack[site](b, "sites")
	sensors, sensorsErr := unpack[sensor](b, "sensors")
	for _, s := range sites {
		surveyed = append(surveyed, s.Point)
	}
	for j, s := range sensors {
		if !s.Deaf {
			heard, receivers = append(heard, int64(j)), append(receivers, s.Law.position())
		}
	}
	return surveyed, heard, receivers, errors.Join(sitesErr, sensorsErr)
}

// Parse opens what [Fit] returned.
func Parse(b array.Bundle) (*Map, error) {
	var l learned
	var common []shared
	var errs [6]error
	common, errs[0] = unpack[shared](b, "shared")
	l.sites, errs[1] = unpack[site](b, "sites")
	l.sensors, errs[2] = unpack[sensor](b, "sensors")
	l.levelResiduals, errs[3] = array.Get[float32](b, "level_residuals", len(l.sensors)*len(l.sites))
	l.heardResiduals, errs[4] = array.Get[float32](b, "heard_residuals", len(l.sensors)*len(l.sites))
	l.errors, errs[5] = array.Get[float32](b, "errors")
	if err := errors.Join(errs[:]...); err != nil {
		return nil, fmt.Errorf("reading the radio map: %w", err)
	}
	l.shared = common[0]
	return newMap(l), nil
}

// pack turns records of a fixed size into an array with a row of bytes for each.
func pack[T any](records []T) array.Array {
	packed, _ := binary.Append(nil, binary.LittleEndian, records) // it fails only for types of no fixed size
	return array.New(packed, len(records), binary.Size(records[0]))
}

func unpack[T any](b array.Bundle, name string) ([]T, error) {
	records := make([]T, max(b[name].Len(), 1))
	packed, err := array.Get[uint8](b, name, len(records), binary.Size(records[0]))
	if err != nil {
		return nil, err
	}
	return records, binary.Read(bytes.NewReader(packed), binary.LittleEndian, records)
}
