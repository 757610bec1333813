package sense

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/internal/numeric/parallel"
	"github.com/suffice-acq/suffice/plugins/mri/convnet"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
)

// A picture is an image without its smooth phase, and with tissue of a brightness near 1.
type picture struct {
	encoding.Layout
	x encoding.Image
}

// train adapts the shipped network to the images of complete scans.
func train(ctx context.Context, kept []*complete, how method) (convnet.Net, error) {
	// The limit on pixels keeps training to about half a minute of one core.
	const epochs, mostPixels = 16, 3 << 19
	pictures, pixels := make([]picture, len(kept)), 0
	parallel.For(len(kept), func(i int) { pictures[i] = picture{kept[i].Layout, kept[i].image(how)} })
	for _, c := range kept {
		pixels += c.Size()
	}
	return teach(ctx, shipped().net, pictures, epochs*min(pixels, mostPixels))
}

// teach shows a network windows of the pictures, with so many pixels in all, and has it find the noise that was added.
func teach(ctx context.Context, net convnet.Net, pictures []picture, pixels int) (convnet.Net, error) {
	const side, rate = 48, 0.012
	window := encoding.Layout{Rows: side, Cols: side}
	for _, p := range pictures {
		window = encoding.Layout{Rows: min(window.Rows, p.Rows), Cols: min(window.Cols, p.Cols)}
	}
	c := newCanvas(window)
	lesson := func(random *rand.Rand) (inputs, targets []kernel.Rows) {
		p := pictures[random.IntN(len(pictures))]
		x, levels, noise := view(window, p.Layout, p.x, random), noiseLevels(window, random), c.Image()
		colour := noiseColour(window, random)
		(&normals{random}).fill(noise)
		tiles := window.Gather(window.Tiles(), noise, 0)
		colour.Project(tiles, colour.Workspace())
		window.Scatter(noise, tiles, 0)
		kernel.Affine(noise.Im(), imaginaryShare, noise.Im(), 0)
		scale(kernel.Mul, noise, levels)
		kernel.Combine(x, 1, x, 1.0/levelGain, noise, 0)
		kernel.Affine(noise, magnify/levelGain, noise, 0)
		return append(c.parts(x), c.rows(levels)), c.parts(noise)
	}
	return net.Train(ctx, pixels/(convnet.Batch*window.Rows*window.Cols), rate, lesson)
}

// noiseColour damps a random share of the central lines, as the error of a reconstruction is least in those.
// It keeps the variance.
func noiseColour(window encoding.Layout, random *rand.Rand) *encoding.Mask {
	knee, depth := (0.02+0.2*random.Float64())*float64(window.Cols), min(1.3*random.Float64(), 0.9)
	gain := func(k int) float64 { return 1 - depth*math.Exp(-float64(k*k)/(2*knee*knee)) }
	variance := 0.0
	for i := range window.Cols {
		variance += math.Pow(gain(i-window.Cols/2), 2) / float64(window.Cols)
	}
	return encoding.LineMask(window, func(k int) float32 { return float32(gain(k) / math.Sqrt(variance)) })
}

// noiseLevels is a plane of sds as the network takes them. They vary across it, as the error of a reconstruction does.
func noiseLevels(window encoding.Layout, random *rand.Rand) []float32 {
	sd := leastNoise * math.Pow(mostNoise/leastNoise, math.Pow(random.Float64(), 0.7))
	wave := func(length int) []float32 {
		depth, frequency, start := 0.5*random.Float64(), 0.4*random.Float64(), 2*math.Pi*random.Float64()
		values := make([]float32, length)
		for i := range values {
			values[i] = float32(1 + depth*math.Sin(start+frequency*float64(i)))
		}
		return values
	}
	levels, down := window.Plane(), wave(window.Stride())
	for j, across := range wave(window.Cols) {
		kernel.Affine(levels[j*len(down):][:len(down)], across*float32(levelGain*sd), down, 0)
	}
	return levels
}

// view cuts a window from x at random, mirrored and conjugated at random, with a random brightness.
func view(window, l encoding.Layout, x encoding.Image, random *rand.Rand) encoding.Image {
	top, left := random.IntN(l.Rows-window.Rows+1), random.IntN(l.Cols-window.Cols+1)
	flip, reverse, gain := random.IntN(2) == 0, random.IntN(2) == 0, float32(math.Exp(0.15*random.NormFloat64()))
	out := window.Image()
	for part := range 2 {
		for j := range window.Cols {
			from := left + j
			if flip {
				from = left + window.Cols - 1 - j
			}
			column := out[part*window.Size()+j*window.Stride():][:window.Rows]
			kernel.Affine(column, gain, x[part*l.Size()+from*l.Stride()+top:], 0)
			if reverse {
				slices.Reverse(column)
			}
		}
		gain *= float32(2*random.IntN(2) - 1)
	}
	return out
}

// image is x from every line, with no prior.
func (c *complete) image(how method) encoding.Image {
	const steps = 4
	mask, _ := c.lines.lineMasks(c.Layout, c.lines.actions)
	m := newModel(newCanvas(c.Layout), c.virtual, mask, how)
	m.begin()
	for range steps {
		copy(m.x, m.seen)
		m.fitted = nil
		m.refit()
	}
	return m.seen
}
