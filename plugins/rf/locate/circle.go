package locate

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/plugins/rf/radiomap"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
)

// smallestCircle returns the centre of the smallest circle that holds a share of the points. A run stops when such a
// circle is as small as its target, so this is then the estimate that most probably meets it, whatever the target.
//
// It starts from the median. Each step draws the circle with a soft edge, and pulls it towards the points on that edge.
func smallestCircle(points []rss.Point, share float64) rss.Point {
	values := make([]float64, len(points))
	quantile := func(p float64, of func(rss.Point) float64) float64 {
		for i, point := range points {
			values[i] = of(point)
		}
		slices.Sort(values)
		return values[int(p*float64(len(values)-1))]
	}
	centre := rss.Point{X: quantile(0.5, func(p rss.Point) float64 { return p.X }), Y: quantile(0.5, func(p rss.Point) float64 { return p.Y })}
	const radii, pulls = 3, 4
	for range radii {
		radius := quantile(share, centre.Distance)
		if radius == 0 {
			break
		}
		for range pulls {
			centre = pull(points, centre, radius)
		}
	}
	return centre
}

// pull is a damped mean-shift step for the kernel 1 / (1 + (distance/radius)⁸), a disc with a soft edge.
func pull(points []rss.Point, centre rss.Point, radius float64) rss.Point {
	var x, y, total float64
	for _, p := range points {
		dx, dy := p.X-centre.X, p.Y-centre.Y
		u := (dx*dx + dy*dy) / (radius * radius)
		edge := 1 + u*u*u*u
		w := u * u * u / (edge * edge)
		x, y, total = x+w*dx, y+w*dy, total+w
	}
	if total == 0 || math.IsNaN(total) {
		return centre
	}
	total /= radiomap.Knob("damp", 0.4)
	return rss.Point{X: centre.X + x/total, Y: centre.Y + y/total}
}
