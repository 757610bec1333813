package ordering

import (
	"container/heap"
	"math"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
)

// A spray orders the lines of a 3-D scan so that, however many are taken, they are evenly spread at a density that falls
// with their frequency. It takes the centre without gaps, for the coil maps. Then it takes each time the line that
// is worth most: the energy expected there, less what coils and a smooth phase can tell of it from the lines before.
type spray struct {
	power float64 // of the frequency, with which the energy falls
	reach float64 // the steps of the phase axis over which a line tells of its neighbours
}

func (p spray) order(lines []int, s cartesian.Setup) []int {
	const centreWidth, leastCentreDepth, central = 4, 1.5, 1e30
	centreDepth := max(leastCentreDepth, centreWidth*s.SlabOverPhase())
	worth, queue := make([]float64, s.Points()), &byWorth{}
	for _, line := range lines {
		worth[line] = math.Pow(math.Hypot(1, radius(s, line)), -p.power)
		if phase, partition := s.Frequency(line); math.Hypot(float64(phase)/centreWidth, float64(partition)/centreDepth) <= 1 {
			worth[line] *= central
		}
		heap.Push(queue, candidate{line, worth[line]})
	}
	order := make([]int, 0, len(lines))
	for queue.Len() > 0 {
		// Worth only falls, so the head of the queue is the best line if its own has not.
		if best := &(*queue)[0]; best.worth > worth[best.line] {
			best.worth = worth[best.line]
			heap.Fix(queue, 0)
			continue
		}
		line := heap.Pop(queue).(candidate).line
		order = append(order, line)
		const told, toldByMirror = 0.9, 0.7
		phase, partition := s.Frequency(line)
		p.discount(worth, s, phase, partition, told)
		p.discount(worth, s, -phase, -partition, toldByMirror)
	}
	return order
}

// discount lowers the worth of the lines about a frequency: by a share there, and by less with distance.
func (p spray) discount(worth []float64, s cartesian.Setup, phase, partition int, share float64) {
	const widths = 6 // beyond which the discount is under a thousandth
	width, depth := 2*p.reach, 2*p.reach*s.SlabOverPhase()
	phase, partition = phase+s.Centre[1], partition+s.Slab.Centre
	for z := max(partition-int(widths*depth), 0); z <= min(partition+int(widths*depth), s.Depth()-1); z++ {
		for y := max(phase-int(widths*width), 0); y <= min(phase+int(widths*width), s.Grid[1]-1); y++ {
			along, across := float64(y-phase)/width, float64(z-partition)/depth
			d := 1 + along*along + across*across
			worth[z*s.Grid[1]+y] *= 1 - share/(d*d)
		}
	}
}

type candidate struct {
	line  int
	worth float64
}

// byWorth is a heap with the greatest worth on top.
type byWorth []candidate

func (q byWorth) Len() int           { return len(q) }
func (q byWorth) Less(i, j int) bool { return q[i].worth > q[j].worth }
func (q byWorth) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *byWorth) Push(c any)        { *q = append(*q, c.(candidate)) }

func (q *byWorth) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
