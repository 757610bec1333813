package sense

import (
	"cmp"
	"context"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/internal/numeric/parallel"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/convnet"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"gonum.org/v1/gonum/floats"
)

// Limits on the training slices that are held in memory.
const (
	maxTrainingBytes  = 256 << 20 // of coil images
	maxTrainingPixels = 4 << 20
)

// With fewer slices than this, one slice would have to judge what the others taught.
const leastTrainingSlices = 8

// A complete is a training slice.
type complete struct {
	encoding.Layout
	virtual
	lines *lines  // without their values
	lot   float64 // random; those with the lowest are kept
}

// Fit adapts the shipped denoiser to most of the slices, and uses the others to choose its strength.
// If that helps at no strength, nothing is learned.
func (s *sampler) Fit(ctx context.Context, examples iter.Seq2[plugin.Example, error]) (array.Bundle, error) {
	if !s.Method.uses(learning) {
		return array.Bundle{}, nil
	}
	kept, err := keep(examples, s.Method)
	if err != nil || len(kept) < leastTrainingSlices {
		return array.Bundle{}, err
	}
	split := len(kept) - (len(kept)+11)/12
	net, err := train(ctx, kept[:split], s.Method)
	if err != nil {
		return nil, err
	}
	gains := make([][]float64, len(kept)-split)
	parallel.For(len(gains), func(i int) { gains[i] = kept[split+i].trial(net, s.Method) })
	for _, g := range gains[1:] {
		floats.Add(gains[0], g)
	}
	best := floats.MaxIdx(gains[0])
	if !(gains[0][best] > 0) {
		return array.Bundle{}, ctx.Err()
	}
	return adapted(net.Weights, strengths[best]).bundle(), ctx.Err()
}

// strengths lists those that Fit tries.
var strengths = []float64{0.9, 1.3, 1.8, 2.5}

// trial reconstructs the slice from about a fifth of its lines. For each strength it returns the log of the factor
// by which the network leaves less error in the magnitude than the shipped one.
func (c *complete) trial(net convnet.Net, how method) (gains []float64) {
	const pairs = 0.11
	measured := []int{c.lines.index(1, 0)}
	for pair := 1.0; pair <= pairs*float64(c.Cols); pair++ {
		t := (pair - 1) / (pairs * float64(c.Cols))
		k := pair + (0.5-pairs)*float64(c.Cols)*t*math.Sqrt(t)
		measured = append(measured, c.lines.index(1, int(k)), c.lines.index(1, -int(k+4*t)))
	}
	mask, missing := c.lines.lineMasks(c.Layout, measured)
	coils, work := c.virtual, mask.Workspace()
	coils.data = nil
	for _, full := range c.data {
		seen := slices.Clone(full)
		mask.Project(seen, work)
		coils.data = append(coils.data, seen)
	}
	m := newModel(newCanvas(c.Layout), coils, mask, how)
	m.start()
	local, usual := m.errorVariance(m.draws(1, newNormals(0, 0)))
	maps, image := slices.Concat(m.smooth...), m.unnormalised()
	refined := func(d denoiser) float64 {
		m.restore(maps, image)
		m.refine(d, d.steps, local, usual)
		return m.miss(missing, c.data)
	}
	before := refined(shipped())
	for _, strength := range strengths {
		gains = append(gains, math.Log(before/refined(adapted(net.Weights, strength))))
	}
	return gains
}

// miss is the squared error of the model within a mask, along the maps and the phase, where it changes the magnitude.
func (m *model) miss(mask *encoding.Mask, coils []encoding.Tiles) float64 {
	x, sum, difference := m.Gather(m.right, m.x, 0), m.Tiles(), kernel.Floats(m.left)
	for coil, s := range m.op.Maps {
		kernel.Product(m.left, s, x)
		kernel.Combine(difference, 1, difference, -1, kernel.Floats(coils[coil]), 0)
		mask.Project(m.left, m.workers[0].work)
		kernel.ConjProductAdd(sum, s, m.left)
	}
	along := m.ScatterRe(m.spare, sum, 0)
	return kernel.Dot(along, along) + tiny
}

// keep returns the slices of the examples in their order, or a random share of them if all would exceed the limits.
// It passes over slices that are empty or have gaps, since the truth of their coil images is unknown.
func keep(examples iter.Seq2[plugin.Example, error], how method) (kept []*complete, err error) {
	random, share := rand.New(rand.NewPCG(1, 1)), 1.0
	for example, err := range examples {
		if err != nil {
			return nil, err
		}
		setup, all, kspace, err := cartesian.SliceLines(example.Case, example.Measured)
		if err != nil {
			return nil, err
		}
		for index := range setup.Slices {
			lot := random.Float64()
			if lot >= share {
				continue
			}
			if d := newLines(setup, all, all, kspace, index); d.unit > 0 && !d.gaps {
				s := newScan(d)
				kept = append(kept, &complete{s.Layout, newVirtual(newCanvas(s.Layout), s, how), d, lot})
				d.values, d.present = nil, nil
			}
			for len(kept) > 2 && tooMany(kept) {
				share = slices.MaxFunc(kept, func(a, b *complete) int { return cmp.Compare(a.lot, b.lot) }).lot
				kept = slices.DeleteFunc(kept, func(c *complete) bool { return c.lot == share })
			}
		}
	}
	return kept, nil
}

func tooMany(kept []*complete) bool {
	bytes, pixels := 0, 0
	for _, c := range kept {
		bytes, pixels = bytes+8*c.Size()*len(c.data), pixels+c.Size()
	}
	return bytes > maxTrainingBytes || pixels > maxTrainingPixels
}
