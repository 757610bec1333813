package sense

import (
	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
)

// A completion is the images of the scan's own coils, with measured points kept and the others predicted.
// It holds one band of rows at a time, so that it stays in the cache however many coils there are.
type completion struct {
	*slice
	coils, spare []encoding.Tiles

	first      int               // the band's first strip
	unmeasured encoding.Operator // takes the band of x to the points that the coils have yet to measure
	back       *mixer
	work       *encoding.Workspace
	band, sum  encoding.Tiles
}

func (m *slice) newCompletion(work *encoding.Workspace) *completion {
	band := func() encoding.Tiles { return make(encoding.Tiles, m.op.Band()*m.Cols) }
	c := &completion{slice: m, unmeasured: encoding.Operator{Mask: m.scan.missing}, back: m.back.mixer(), work: work, band: band(), sum: band()}
	for range m.scan.seen {
		c.coils, c.spare, c.unmeasured.Maps = append(c.coils, band()), append(c.spare, band()), append(c.unmeasured.Maps, band())
	}
	return c
}

// fill predicts from x the band that starts at the given strip.
func (c *completion) fill(x encoding.Image, first int) {
	c.first = first
	maps := make([]encoding.Tiles, len(c.op.Maps))
	for coil, s := range c.op.Maps {
		maps[coil] = s[first*c.Cols:]
	}
	c.back.apply(c.unmeasured.Maps, maps)
	c.predict(c.coils, x)
	for coil, z := range c.coils {
		kernel.Combine(kernel.Floats(z), 1, kernel.Floats(z), 1, kernel.Floats(c.scan.seen[coil][first*c.Cols:]), 0)
	}
}

// predict sets dst to what x gives the unmeasured points of the band.
func (c *completion) predict(dst []encoding.Tiles, x encoding.Image) {
	c.Gather(c.band, x, c.first)
	for coil, z := range dst {
		c.unmeasured.Forward(z, coil, c.band, c.work)
	}
}

// inner sets the band of a plane to Re Σ conj(a)·b over coils.
func (c *completion) inner(dst []float32, a, b []encoding.Tiles) {
	c.ScatterRe(dst, sumOfProducts(c.sum, a, b), c.first)
}

// deviate finds what each draw adds to the unmeasured points of the band, δ. It sets the draw's row of along to
// Re Σ conj(coils)·δ, and energy to the sum of |δ|² over coils and draws.
func (c *completion) deviate(along kernel.Rows, energy []float32, draws []encoding.Image) {
	total := make(encoding.Tiles, len(c.sum))
	for i, draw := range draws {
		c.predict(c.spare, draw)
		c.inner(along.Row(i), c.coils, c.spare)
		for _, delta := range c.spare {
			kernel.ConjProductAdd(total, delta, delta)
		}
	}
	c.ScatterRe(energy, total, c.first)
}
