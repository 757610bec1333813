package sense

import (
	_ "embed"
	"encoding/binary"
	"math"
	"slices"
	"sync"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/convnet"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
)

// A denoiser is the learned prior: a network that finds the white noise in an image.
type denoiser struct {
	net convnet.Net
	// strength is the noise that it is told to remove, over the error that the posterior expects.
	strength float64
	// priorShare is how much of the edge-preserving prior stays beside it, and steps how often a first round applies it.
	priorShare float64
	steps      int
}

// laterSteps is how often a later round applies the denoiser, to an image that has been through it before.
const laterSteps = 3

// adapted is the denoiser with weights that were trained on the site's own scans, and so deserve more trust.
func adapted(weights []float32, strength float64) denoiser {
	return denoiser{net: convnet.Net{Shape: denoiserShape, Weights: weights}, strength: strength, priorShare: 0.1, steps: 5}
}

// The network takes both parts of an image and the noise level, and returns both parts of the noise.
var denoiserShape = convnet.Shape{Inputs: 3, Outputs: 2, Width: 32, Depth: 3}

// The denoiser is trained on noise between these levels in the real part, and on imaginaryShare of it in the other.
const (
	leastNoise, mostNoise = 0.004, 0.2
	imaginaryShare        = 0.5
)

// For the network's sake, the noise that it returns and the level that it is told are scaled towards the size of the image.
const magnify, levelGain = 10.0, 4.0

// shippedWeights were trained on generated images alone, by TestPretrain.
//
//go:embed denoiser.bin
var shippedWeights []byte

// shipped serves where there were no training cases, and is where training starts.
var shipped = sync.OnceValue(func() denoiser {
	weights := make([]float32, denoiserShape.Size())
	for i := range weights {
		weights[i] = math.Float32frombits(binary.LittleEndian.Uint32(shippedWeights[4*i:]))
	}
	return denoiser{net: convnet.Net{Shape: denoiserShape, Weights: weights}, strength: 1.8, priorShare: 0.35, steps: 3}
})

func (d denoiser) bundle() array.Bundle {
	return array.Bundle{"weights": array.New(d.net.Weights), "strength": array.New([]float64{d.strength})}
}

// loadDenoiser returns the shipped one if nothing was learned.
func loadDenoiser(learned array.Bundle) (denoiser, error) {
	if learned["weights"].IsZero() {
		return shipped(), nil
	}
	weights, noWeights := array.Get[float32](learned, "weights", denoiserShape.Size())
	strength, noStrength := array.Get[float64](learned, "strength", 1)
	if noWeights != nil || noStrength != nil {
		return denoiser{}, input.Errorf("the learned prior does not belong to this version of mri-sense; calibrate again")
	}
	return adapted(weights, strength[0]), nil
}

// rows presents a plane to the network, and parts an image.
func (c *canvas) rows(plane []float32) kernel.Rows {
	return kernel.Rows{Data: plane, Count: c.Cols, Width: c.Rows, Stride: c.Stride()}
}

func (c *canvas) parts(x encoding.Image) []kernel.Rows {
	return []kernel.Rows{c.rows(x.Re()), c.rows(x.Im())}
}

// refine moves x, whose error has the given variances, towards the image on which data and denoiser agree.
// This is the alternating direction method of multipliers, with the denoiser as a proximal step. A share of the
// edge-preserving prior stays beside it: the two err differently, and together they beat either.
// Each step after the first is over-relaxed. The maps are refitted to the better image after the first.
func (m *model) refine(d denoiser, steps int, local []float32, usual float64) {
	const iterations, localShare, trust, relaxation = 8, 0.7, 0.6, 1.6
	dual, z, precision, levels, rhs := m.Image(), slices.Clone(m.x), m.Image(), m.Plane(), m.workers[0].rhs
	for i, variance := range local {
		level := d.strength * math.Sqrt(localShare*float64(variance)+(1-localShare)*usual)
		level = max(leastNoise, min(level, mostNoise))
		levels[i], precision[i] = float32(levelGain*level), float32(trust*m.noise/(2*level*level))
	}
	kernel.Affine(precision.Im(), 1/(imaginaryShare*imaginaryShare), precision.Re(), 0)
	m.prior.adapt(m.x, d.priorShare*m.noise, 0)
	kernel.Combine(m.prior.pixel, 1, m.prior.pixel, 1, precision, 0)
	m.precondition()
	findNoise := m.noiseFinder(d.net, levels)
	for step := range steps {
		// z is the denoised image, and dual what the denoiser took from it.
		kernel.Combine(z, 1-relaxation, z, relaxation, m.x, 0)
		kernel.Combine(z, 1, z, 1, dual, 0)
		findNoise(dual, z)
		kernel.Affine(dual, 1.0/magnify, dual, 0)
		kernel.Combine(z, 1, z, -1, dual, 0)
		kernel.Combine(rhs, 1, z, -1, dual, 0)
		kernel.Mul(rhs, rhs, precision)
		kernel.Combine(rhs, 1, rhs, 1, m.seen, 0)
		m.workers[0].solver.Solve(m.system(iterations, m.workspaces...), m.x, rhs)
		if step == 0 {
			m.refit()
		}
	}
}
