package proposal

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// findings are what the pilots showed.
type findings struct {
	lines   float64         // of the largest
	shot    int             // the lines in an echo train; 0 if there are none
	shots   float64         // the trains of the largest, if the protocol is to count those
	needs   []float64       // the lines at which a run of each would clear; none if there was no truth
	volumes bool            // a file stops as a whole, and so needs what its worst slice does
	setup   cartesian.Setup // of the last
	pilots  []pilot
	targets []conformal.Target // by which they were judged
	eased   bool               // the noise put a usual target out of reach
	digests []string           // of a case in each file that was played
}

// hardShare of the lines is so many that the user may well turn to easier targets.
const hardShare = 0.6

// spread is the mean and the sd of the logarithm of the lines that cases will need.
func (f findings) spread() (mean, sd float64) {
	const unknownShare, unknownSD, leastSD = 0.25, 0.45, 0.08
	if len(f.needs) == 0 {
		return math.Log(unknownShare * f.lines), unknownSD
	}
	var logs []float64
	for _, need := range f.needs {
		logs = append(logs, math.Log(need))
	}
	mean, sd = stat.PopMeanStdDev(logs, nil)
	// A few cases from fewer subjects understate the spread, and leave the mean in doubt.
	return mean, math.Hypot(sd, leastSD*(1+2/float64(len(logs))))
}

// usual is the lines for which the sweep is made: a little below the middle, since later rounds can add to it.
func (f findings) usual() float64 {
	mean, sd := f.spread()
	return max(1, math.Round(math.Exp(mean-sd/2)))
}

// rounds lie closest where most cases clear. Three more follow for hard cases, which would otherwise take every line.
func (f findings) rounds() []int {
	const latest = 0.93
	mean, sd := f.spread()
	var logs []float64
	for _, z := range []float64{-1.6, -0.95, -0.45, 0, 0.45, 0.95, 1.6} {
		logs = append(logs, mean+z*sd)
	}
	last, end := logs[len(logs)-1], max(mean+3*sd, math.Log(hardShare*f.lines))
	logs = append(logs, last+0.17*(end-last), last+0.45*(end-last), end)
	if f.usual() > hardShare*f.lines {
		logs = append(logs, logs[0]-0.25, logs[0]-0.5, logs[0]-0.8)
	}
	var rounds []int
	for _, l := range logs {
		lines := min(math.Exp(l), latest*f.lines)
		if shot := float64(f.shot); shot > 0 {
			lines = min(shot*max(1, min(math.Round(lines/shot), math.Ceil(f.lines/shot)-1)), f.lines)
		}
		rounds = append(rounds, int(max(1, math.Round(lines))))
	}
	slices.Sort(rounds)
	return slices.Compact(rounds)
}
