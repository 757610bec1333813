package locate

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/plugins/geo"
)

// smallestCircle returns the centre of a small circle that holds most of the points. A run stops when such a circle is
// as small as its target, so this is then the estimate that most probably meets it, whatever the target.
//
// It starts from the mean. Each step draws the circle with a soft edge, and pulls it towards the points on that edge.
// The margin is for the truth's tails, which are heavier than the posterior's.
func smallestCircle(points []geo.Point) geo.Point {
	const share, margin, radii, pulls = 0.85, 1.3, 3, 3
	var centre geo.Point
	for _, p := range points {
		centre.X, centre.Y = centre.X+p.X/float64(len(points)), centre.Y+p.Y/float64(len(points))
	}
	distances := make([]float64, len(points))
	for range radii {
		for i, p := range points {
			distances[i] = centre.Distance(p)
		}
		slices.Sort(distances)
		radius := margin * distances[int(share*float64(len(points)))]
		for range pulls {
			centre = pull(points, centre, radius)
		}
	}
	return centre
}

// pull is a damped mean-shift step for the kernel 1 / (1 + (distance/radius)⁸), a disc with a soft edge.
func pull(points []geo.Point, centre geo.Point, radius float64) geo.Point {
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
	const damping = 0.3
	return geo.Point{X: centre.X + damping*x/total, Y: centre.Y + damping*y/total}
}
