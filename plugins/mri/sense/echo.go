package sense

import (
	"cmp"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
)

// A line with this share of the strongest one's energy belongs to the peak of the echo, on which the maps rest.
// A strong phase spreads that peak over many lines.
const peakShare = 0.15

// urgePeak raises the variance of the gaps within the peak far above all others. The draws take the maps as known,
// and so cannot tell that these lines matter most.
func (d *lines) urgePeak(variances []float64) {
	order, urgent := kernel.Offsets(len(d.measured), 1), 100*slices.Max(variances)
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(d.measured[a], d.measured[b]) })
	for i, after := range order[1:] {
		if share := math.Sqrt(d.shares[order[i]] * d.shares[after]); share > peakShare {
			for line := d.measured[order[i]] + 1; line < d.measured[after]; line++ {
				variances[line] += share * urgent
			}
		}
	}
}

// peakGrew reports whether any line from the given one on is near enough to the peak to overturn the maps.
func (d *lines) peakGrew(from int) bool {
	return slices.ContainsFunc(d.shares[from:], func(share float64) bool { return share > peakShare/2 })
}
