package survey

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/suffice-acq/suffice/plugins/geo"
)

// A Campus is a made-up site with receivers, for trying things out. Positions are in metres from its corner.
type Campus struct {
	Width, Height float64
	Receivers     []Receiver
}

// A Receiver has a gain of its own, and shadows that stay where they are.
type Receiver struct {
	Name    string
	At      geo.Point
	gain    float64
	shadows [12]struct{ x, y, phase float64 } // plane waves, whose sum is a smooth random field
}

// NewCampus spreads twelve receivers over a site. Its radio map is the same, in proportion, at any width.
func NewCampus(width float64, seed uint64) Campus {
	const columns, rows = 4, 3
	rng, c := rand.New(rand.NewPCG(seed, 0)), Campus{Width: width, Height: width * rows / columns}
	for i := range columns * rows {
		r := Receiver{Name: fmt.Sprintf("rx%02d", i+1), gain: 3 * rng.NormFloat64()}
		r.At = geo.Point{X: (float64(i%columns) + 0.2 + 0.6*rng.Float64()) * width / columns, Y: (float64(i/columns) + 0.2 + 0.6*rng.Float64()) * width / columns}
		for k := range r.shadows {
			r.shadows[k].x, r.shadows[k].y, r.shadows[k].phase = 12*rng.NormFloat64()/width, 12*rng.NormFloat64()/width, 2*math.Pi*rng.Float64()
		}
		c.Receivers = append(c.Receivers, r)
	}
	return c
}

// Write saves a survey of walks, each of some rows and a group. A receiver has no reading below -100 dB.
func (c Campus) Write(path string, walks, rows int, seed uint64) error {
	const sensitivity = -100
	rng := rand.New(rand.NewPCG(seed, 1))
	var b strings.Builder
	b.WriteString("group,x,y")
	for _, r := range c.Receivers {
		b.WriteString("," + r.Name)
	}
	for walk := range walks {
		at := geo.Point{X: c.Width * rng.Float64(), Y: c.Height * rng.Float64()}
		for range rows {
			at.X, at.Y = within(at.X+c.Width/50*rng.NormFloat64(), c.Width), within(at.Y+c.Width/50*rng.NormFloat64(), c.Height)
			fmt.Fprintf(&b, "\n%d,%.2f,%.2f", walk, at.X, at.Y)
			power := 2 * rng.NormFloat64() // how the transmitter is held, which all receivers see
			for _, r := range c.Receivers {
				b.WriteByte(',')
				if level := c.level(r, at) + power + fading(rng); level >= sensitivity {
					fmt.Fprintf(&b, "%.2f", level)
				}
			}
		}
	}
	return os.WriteFile(path, []byte(b.String()+"\n"), 0o644)
}

// level is the log-distance law with exponent 3.5, and shadows of about 4 dB.
func (c Campus) level(r Receiver, at geo.Point) float64 {
	level := -105 + r.gain - 35*math.Log10(math.Hypot(at.Distance(r.At)/c.Width, 0.02))
	for _, wave := range r.shadows {
		level += 1.6 * math.Cos(wave.x*at.X+wave.y*at.Y+wave.phase)
	}
	return level
}

// fading follows a Laplace distribution, whose tails are heavier than normal.
func fading(rng *rand.Rand) float64 {
	return 2 * (rng.ExpFloat64() - rng.ExpFloat64())
}

// within reflects a coordinate at the edges of the site.
func within(x, size float64) float64 {
	return size - math.Abs(size-math.Abs(x))
}
