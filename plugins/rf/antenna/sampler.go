package antenna

import (
	"context"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Sampler draws positions from a polar grid, so it finds every mode that the array's side lobes make. It takes the
// elements for ideal and the multipath for Rician fading; calibration makes up for what that misses.
var Sampler = plugin.Definition{
	Info: plugin.Info{
		Name: "antenna", Version: "1", Kind: plugin.KindSampler, Models: []string{Model},
		Summary: "positions on a polar grid, under Rician fading",
		Settings: []plugin.Setting{
			{Name: "samples", Type: plugin.Int, Default: 128, Min: new(8.0), Max: new(10000.0), Summary: "positions drawn in each round"},
			{Name: "scatter", Type: plugin.Float, Default: 0.5, Min: new(0.0), Summary: "the power of the multipath, over that of the direct path"},
		},
	},
	New: func(_ context.Context, config plugin.Config) (any, error) {
		var s sampler
		err := config.Decode(&s)
		return s, err
	},
}

type sampler struct {
	Samples int     `json:"samples"`
	Scatter float64 `json:"scatter"`
}

// A polarGrid has equal steps in the angle and in the logarithm of the radius. Cells run over (ring, direction).
type polarGrid struct {
	setup
	rings, directions int
}

func (g polarGrid) angle(direction float64) float64 {
	return 2 * math.Pi * direction / float64(g.directions)
}
func (g polarGrid) radius(ring float64) float64 {
	return g.near * math.Pow(g.far/g.near, (ring+0.5)/float64(g.rings))
}

func (s sampler) Sample(_ context.Context, request plugin.SampleRequest) (plugin.Posterior, error) {
	known, err := parseSetup(request.Case.Setup)
	if err != nil {
		return plugin.Posterior{}, err
	}
	pilots := request.Measured.Actions
	y, err := array.Get[complex128](request.Measured.Values, "y", len(pilots), known.size())
	if len(pilots) > 0 && (err != nil || slices.Min(pilots) < 0 || slices.Max(pilots) >= len(known.wavelengths)) {
		return plugin.Posterior{}, input.Errorf("the measurements do not follow %s: y is %v, for the pilots %v", Model, request.Measured.Values["y"], pilots)
	}
	g := polarGrid{known, 48, max(240, int(80*known.aperture()))}
	beams, power := g.beams(pilots, y), real(cmplxs.Dot(y, y))
	cumulative := s.logPosterior(g, beams, power, len(pilots))
	peak := floats.Max(cumulative)
	for cell, logWeight := range cumulative {
		if cumulative[cell] = 0; logWeight > peak-20 {
			cumulative[cell] = math.Exp(logWeight - peak)
		}
	}
	floats.CumSum(cumulative, cumulative)

	rng := rand.New(rand.NewPCG(request.Seed, 0))
	angles, radii, samples := make([]float64, s.Samples), make([]float64, s.Samples), []float64{}
	for i := range s.Samples {
		cell := sort.SearchFloat64s(cumulative, cumulative[len(cumulative)-1]*(float64(i)+1-rng.Float64())/float64(s.Samples))
		cell = min(cell, len(cumulative)-1)
		angles[i], radii[i] = g.angle(float64(cell%g.directions)+rng.Float64()-0.5), g.radius(float64(cell/g.directions)+rng.Float64()-0.5)
		samples = append(samples, cartesian(angles[i], radii[i])...)
	}
	return plugin.Posterior{
		Samples: array.New(samples, s.Samples, 2), Estimate: array.New(cartesian(densest(angles, 2*math.Pi), densest(radii, math.Inf(1)))),
		Features: g.features(beams, power, len(pilots)),
	}, nil
}

// beams returns |aᴴy| over (direction, pilot), where a is the steering vector.
func (g polarGrid) beams(pilots []int, y []complex128) []float64 {
	beams, steering := make([]float64, 0, g.directions*len(pilots)), make([]complex128, g.size())
	for direction := range g.directions {
		sin, cos := math.Sincos(g.angle(float64(direction)))
		for p, pilot := range pilots {
			for m := range steering {
				steering[m] = g.steering(pilot, m, sin, cos)
			}
			beams = append(beams, cmplx.Abs(cmplxs.Dot(steering, y[p*g.size():][:g.size()])))
		}
	}
	return beams
}

// logPosterior is that of each cell, for a transmitter equally likely on any part of the ground. With the direct path's
// amplitude A and the variance v of noise and multipath, a pilot of unknown phase at M elements has the likelihood
//
//	v⁻ᴹ exp(−(‖y‖² + MA²)/v) I₀(2A|aᴴy|/v)
//
// where log I₀(x) is within 0.13 of √(x² + 4) − 2 − log(1 + 0.000175x⁴)/8.
func (s sampler) logPosterior(g polarGrid, beams []float64, power float64, pilots int) []float64 {
	logs, count := make([]float64, 0, g.rings*g.directions), float64(pilots*g.size())
	for ring := range g.rings {
		radius := g.radius(float64(ring))
		amplitude := g.amplitude / radius
		variance := g.noiseSD*g.noiseSD + s.Scatter*amplitude*amplitude
		base := 2*math.Log(radius) - count*math.Log(variance) - (power+count*amplitude*amplitude)/variance
		for direction := range g.directions {
			sum, product := base, 1.0
			for _, beam := range beams[direction*pilots:][:pilots] {
				x := 2 * amplitude / variance * beam
				if sum, product = sum+math.Sqrt(x*x+4), product*(1+0.000175*x*x*x*x); product > 1e200 {
					sum, product = sum-math.Log(product)/8, 1
				}
			}
			logs = append(logs, sum-math.Log(product)/8)
		}
	}
	return logs
}

// features are the received power over the noise's, and the share of it that the best direction explains.
func (g polarGrid) features(beams []float64, power float64, pilots int) map[string]float64 {
	best, floor := 0.0, g.noiseSD*g.noiseSD*1e-6
	for direction := range g.directions {
		own := beams[direction*pilots:][:pilots]
		best = max(best, floats.Dot(own, own)/float64(g.size()))
	}
	return map[string]float64{
		"the signal-to-noise ratio in dB":       10 * math.Log10((power+floor)/float64(max(pilots, 1)*g.size())/(g.noiseSD*g.noiseSD)),
		"the share of power from one direction": best / (power + floor),
	}
}

// densest is the middle of the shortest interval that holds nine tenths of the values, which repeat with a period.
// The mean could lie between two modes, or opposite one that straddles 0°.
func densest(values []float64, period float64) (middle float64) {
	sorted, shortest := slices.Sorted(slices.Values(values)), math.Inf(1)
	for first, low := range sorted {
		last := first + len(sorted)*9/10 - 1
		high := sorted[last%len(sorted)]
		if last >= len(sorted) {
			high += period
		}
		if high-low < shortest {
			shortest, middle = high-low, (low+high)/2
		}
	}
	return middle
}

func cartesian(angle, radius float64) []float64 {
	return []float64{radius * math.Cos(angle), radius * math.Sin(angle)}
}
