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

// train teaches the network to find noise that was added to the images of complete scans.
func train(ctx context.Context, kept []*complete, how method) (convnet.Net, error) {
	// The limit on pixels keeps training to about a minute of one core.
	const side, epochs, mostPixels = 48, 40, 3 << 19
	images, window, pixels := make([]encoding.Image, len(kept)), encoding.Layout{Rows: side, Cols: side}, 0
	parallel.For(len(kept), func(i int) { images[i] = kept[i].image(how) })
	for _, c := range kept {
		window, pixels = encoding.Layout{Rows: min(window.Rows, c.Rows), Cols: min(window.Cols, c.Cols)}, pixels+c.Size()
	}
	c := newCanvas(window)
	lesson := func(random *rand.Rand) (inputs, targets []kernel.Rows) {
		i, noise := random.IntN(len(kept)), c.Image()
		x, sd := view(window, kept[i].Layout, images[i], random), leastNoise*math.Pow(mostNoise/leastNoise, math.Sqrt(random.Float64()))
		(&normals{random}).fill(noise)
		kernel.Affine(noise.Im(), imaginaryShare, noise.Im(), 0)
		kernel.Combine(x, 1, x, float32(sd), noise, 0)
		kernel.Affine(noise, float32(sd*magnify), noise, 0)
		return c.inputs(x, sd), c.parts(noise)
	}
	steps := epochs * min(pixels, mostPixels) / (convnet.Batch * window.Rows * window.Cols)
	return convnet.Train(ctx, denoiserShape, steps, lesson)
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
			if kernel.Affine(column, gain, x[part*l.Size()+from*l.Stride()+top:], 0); reverse {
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
