package sense

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/internal/numeric/krylov"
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
}

// The network takes both parts of an image and the noise level, and returns both parts of the noise.
var denoiserShape = convnet.Shape{Inputs: 3, Outputs: 2, Width: 32, Depth: 3}

// The denoiser is trained on noise between these levels in the real part, and on imaginaryShare of it in the other.
const (
	leastNoise, mostNoise = 0.01, 0.2
	imaginaryShare        = 0.5
)

// magnify brings noise to about the size of the image, for the network's sake.
const magnify = 10

func (d denoiser) bundle() array.Bundle {
	return array.Bundle{"weights": array.New(d.net.Weights), "strength": array.New([]float64{d.strength})}
}

// loadDenoiser returns nil if nothing was learned.
func loadDenoiser(learned array.Bundle) (*denoiser, error) {
	if learned["weights"].IsZero() {
		return nil, nil
	}
	weights, noWeights := array.Get[float32](learned, "weights", denoiserShape.Size())
	strength, noStrength := array.Get[float64](learned, "strength", 1)
	if noWeights != nil || noStrength != nil {
		return nil, input.Errorf("the learned prior does not belong to this version of mri-sense; calibrate again")
	}
	return &denoiser{convnet.Net{Shape: denoiserShape, Weights: weights}, strength[0]}, nil
}

// parts presents an image to the network.
func (c *canvas) parts(x encoding.Image) []kernel.Rows {
	plane := func(data []float32) kernel.Rows {
		return kernel.Rows{Data: data, Count: c.Cols, Width: c.Rows, Stride: c.Stride()}
	}
	return []kernel.Rows{plane(x.Re()), plane(x.Im())}
}

// inputs adds the noise level as a plane: one line, repeated by a stride of zero.
func (c *canvas) inputs(x encoding.Image, sd float64) []kernel.Rows {
	line := slices.Repeat([]float32{float32(sd * magnify / 3)}, c.Rows)
	return append(c.parts(x), kernel.Rows{Data: line, Count: c.Cols, Width: c.Rows})
}

// refine moves x, whose error has about the given sd, towards the image on which data and denoiser agree.
// This is the alternating direction method of multipliers, with the denoiser as the prior's proximal step.
// The maps are refitted to the better image in the first steps.
func (m *model) refine(d denoiser, sd float64) {
	const steps, refits, iterations, fall = 5, 2, 6, 0.96
	dual, z, precision, rhs := m.Image(), m.Image(), m.Image(), m.crew[0].rhs
	system := krylov.System[float32]{Iterations: iterations, Apply: func(dst, x []float32) {
		m.op.Normal(dst, x, m.workspaces...)
		kernel.MulAdd(dst, precision, x)
	}}
	findNoise := d.net.For(m.parts(z)[0])
	for step := range steps {
		level := d.strength * sd * math.Pow(fall, float64(step))
		level = max(leastNoise, min(level, mostNoise))
		weight := 0.7 * m.noise / (2 * level * level)
		kernel.Affine(precision.Re(), 0, precision.Re(), float32(weight))
		kernel.Affine(precision.Im(), 0, precision.Im(), float32(weight/(imaginaryShare*imaginaryShare)))
		kernel.Combine(z, 1, m.x, 1, dual, 0)
		findNoise(m.parts(dual), m.inputs(z, level))
		kernel.Affine(dual, 1.0/magnify, dual, 0)
		kernel.Combine(z, 1, z, -2, dual, 0)
		copy(rhs, m.seen)
		kernel.MulAdd(rhs, precision, z)
		if m.crew[0].solver.Solve(system, m.x, rhs); step < refits {
			m.refit()
		}
	}
}
