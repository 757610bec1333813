package radiomap

import (
	"cmp"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/plugins/rf/rss"
)

// A site is the rows within one cell, averaged, so that a place visited a thousand times costs no more than another.
type site struct {
	point rss.Point
	rows  float64
	level []float64 // by sensor, where heard is not zero
	heard []float64 // by sensor, the share of the rows with a reading
}

// gather averages rows into sites, with the levels of the first few sensors.
func gather(rows []Row, g *grid, sensors int) []site {
	var sites []site
	index := map[square]int{}
	for _, row := range rows {
		i, ok := index[g.square(row.Point)]
		if !ok {
			i, index[g.square(row.Point)] = len(sites), len(sites)
			sites = append(sites, site{level: make([]float64, sensors), heard: make([]float64, sensors)})
		}
		s := &sites[i]
		s.rows++
		s.point.X += (row.Point.X - s.point.X) / s.rows
		s.point.Y += (row.Point.Y - s.point.Y) / s.rows
		for j, level := range row.Levels[:sensors] {
			if !math.IsNaN(level) {
				s.heard[j]++
				s.level[j] += (level - s.level[j]) / s.heard[j]
			}
		}
	}
	for _, s := range sites {
		for j := range s.heard {
			s.heard[j] /= s.rows
		}
	}
	return sites
}

// neighbours is how many sites a prediction rests on. A set of them fits in the bits of a uint64.
const neighbours = 32

// nearest returns the sites around a point.
func nearest(sites []site, at rss.Point) []*site {
	type candidate struct {
		site     *site
		distance float64
	}
	var closest []candidate
	for i := range sites {
		c := candidate{&sites[i], at.Distance(sites[i].point)}
		if len(closest) < neighbours || c.distance < closest[neighbours-1].distance {
			place, _ := slices.BinarySearchFunc(closest, c, func(a, b candidate) int { return cmp.Compare(a.distance, b.distance) })
			closest = slices.Insert(closest[:min(len(closest), neighbours-1)], place, c)
		}
	}
	near := make([]*site, len(closest))
	for i, c := range closest {
		near[i] = c.site
	}
	return near
}

// A kriging is a Gaussian process with covariance exp(−distance/length), and noise of variance nugget in each row.
type kriging struct {
	length, nugget float64
	level, heard   []float64 // by sensor, the means to which predictions fall back far from any site
}

// A prediction is what kriging says of one sensor at one point. The variance is relative, and includes the nugget.
type prediction struct{ level, variance, heard float64 }

// predict kriges the given sensors at a point. A sensor's level rests on those of the near sites that heard it.
func (k kriging) predict(near []*site, at rss.Point, sensors []int) []prediction {
	n := len(near)
	covariance, cross := make([]float64, n*n), make([]float64, n)
	for a, s := range near {
		for b, t := range near[:a] {
			covariance[a*n+b] = math.Exp(-s.point.Distance(t.point) / k.length)
		}
		// Rows of one site share much of their noise, which averaging does not remove.
		covariance[a*n+a], cross[a] = 1+k.nugget*(0.3+0.7/s.rows), math.Exp(-s.point.Distance(at)/k.length)
	}
	all := uint64(1)<<n - 1
	ofAll := solve(covariance, cross, all)
	weights := map[uint64][]float64{all: ofAll}
	predictions := make([]prediction, len(sensors))
	for i, j := range sensors {
		var hearing uint64
		p := prediction{k.level[j], 1 + k.nugget, k.heard[j]}
		for a, s := range near {
			p.heard += ofAll[a] * (s.heard[j] - k.heard[j])
			if s.heard[j] > 0 {
				hearing |= 1 << a
			}
		}
		if predictions[i] = p; hearing == 0 {
			continue
		}
		if weights[hearing] == nil {
			weights[hearing] = solve(covariance, cross, hearing)
		}
		for a, w := range weights[hearing] {
			p.level += w * (near[a].level[j] - k.level[j])
			p.variance -= w * cross[a]
		}
		predictions[i] = p
	}
	return predictions
}

// solve returns the x with Ax = b on the rows and columns in a set, and 0 elsewhere. A is positive definite, and
// only its lower triangle is read. These systems are so small and many that a library's overhead would dominate.
func solve(a, b []float64, set uint64) []float64 {
	var members []int
	for i := range b {
		if set>>i&1 == 1 {
			members = append(members, i)
		}
	}
	n := len(members)
	factor, y, x := make([]float64, n*n), make([]float64, n), make([]float64, len(b))
	for r, i := range members {
		row := factor[r*n:][:r+1]
		for c, j := range members[:r] {
			row[c] = (a[i*len(b)+j] - dot(row[:c], factor[c*n:])) / factor[c*n+c]
		}
		row[r] = math.Sqrt(a[i*len(b)+i] - dot(row[:r], row))
		y[r] = (b[i] - dot(row[:r], y)) / row[r]
	}
	for r := n - 1; r >= 0; r-- {
		y[r] /= factor[r*n+r]
		for c := range r {
			y[c] -= factor[r*n+c] * y[r]
		}
		x[members[r]] = y[r]
	}
	return x
}

func dot(a, b []float64) (sum float64) {
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}

// chooseKriging returns the length and nugget that best predict held-out levels of the sensors heard most often.
func chooseKriging(sites []site, folds []fold, extent float64) kriging {
	level, heard := siteMeans(sites)
	sensors := upTo(len(level))
	slices.SortStableFunc(sensors, func(a, b int) int { return cmp.Compare(heard[b], heard[a]) })
	sensors = sensors[:min(len(sensors), 16)]
	var candidates []kriging
	for _, length := range []float64{extent / 8, extent / 2} {
		for _, nugget := range []float64{0.03, 0.1, 0.3, 1} {
			candidates = append(candidates, kriging{length, nugget, level, heard})
		}
	}
	return best(candidates, func(k kriging) (score float64) {
		for _, f := range folds {
			for _, row := range thin(f.held, 50) {
				for i, p := range k.predict(nearest(f.sites, row.Point), row.Point, sensors) {
					if miss := row.Levels[sensors[i]] - p.level; !math.IsNaN(miss) {
						score -= miss * miss
					}
				}
			}
		}
		return score
	})
}

// siteMeans returns each sensor's mean level and how often it hears. One that never does gets the level 0.
func siteMeans(sites []site) (level, heard []float64) {
	level, heard = make([]float64, len(sites[0].level)), make([]float64, len(sites[0].level))
	for j := range level {
		for _, s := range sites {
			level[j], heard[j] = level[j]+s.heard[j]*s.level[j], heard[j]+s.heard[j]
		}
		if heard[j] > 0 {
			level[j], heard[j] = level[j]/heard[j], heard[j]/float64(len(sites))
		}
	}
	return level, heard
}

func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
