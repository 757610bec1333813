package radiomap

// knots is the number of points that define a curve.
const knots = 8

// A curve is a piecewise linear function of a number between 0 and 1, with evenly spaced knots.
type curve [knots]float64

// between returns the knot below x, and how far x lies towards the next.
func between(x float64) (knot int, along float64) {
	x = max(0, min(x, 1)) * (knots - 1)
	knot = min(int(x), knots-2)
	return knot, x - float64(knot)
}

func (c *curve) at(x float64) float64 {
	knot, along := between(x)
	return c[knot] + along*(c[knot+1]-c[knot])
}

// A smoother fits a curve to points, by local means.
type smoother struct{ sums, weights curve }

func (s *smoother) add(x, y float64) {
	knot, along := between(x)
	s.sums[knot] += (1 - along) * y
	s.weights[knot] += 1 - along
	s.sums[knot+1] += along * y
	s.weights[knot+1] += along
}

// towards returns the curve, with each knot drawn to a prior as if by so many more points.
func (s *smoother) towards(prior curve, points float64) (c curve) {
	for k := range c {
		c[k] = (s.sums[k] + points*prior[k]) / (s.weights[k] + points)
	}
	return c
}

// onwards returns the curve, with each knot drawn to the one before it as if by so many more points, and the first to
// start. So it runs level past the last point.
func (s *smoother) onwards(start, points float64) (c curve) {
	for k := range c {
		c[k] = (s.sums[k] + points*start) / (s.weights[k] + points)
		start = c[k]
	}
	return c
}

// mean is that of all the points, and of one more with the given value.
func (s *smoother) mean(prior float64) float64 {
	sum, weight := prior, 1.0
	for k := range s.sums {
		sum, weight = sum+s.sums[k], weight+s.weights[k]
	}
	return sum / weight
}
