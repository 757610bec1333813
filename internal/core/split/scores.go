package split

import (
	"cmp"
	"fmt"

	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Scores divides cases that have been scored already, as [ByGroup] divides recordings.
// If some are marked for tuning, those marks decide.
func Scores(all conformal.Scores, needed int) (tuning, calibration conformal.Scores, err error) {
	var recordings []plugin.Recording
	for i, c := range all.Cases {
		recordings = append(recordings, plugin.Recording{Source: plugin.Source{Index: i}, Group: cmp.Or(c.Group, fmt.Sprint("case ", i))})
	}
	var sides Sides
	if len(all.Marked().Cases) == 0 {
		if sides, err = ByGroup(recordings, Shares{Needed: needed}); err != nil {
			return tuning, calibration, err
		}
	}
	tunes := map[int]bool{}
	for _, r := range sides.Tuning {
		tunes[r.Source.Index] = true
	}
	tuning, calibration = all, all
	tuning.Cases, calibration.Cases = nil, nil
	for i, c := range all.Cases {
		if c.Tuning || tunes[i] {
			tuning.Cases = append(tuning.Cases, c)
		} else {
			calibration.Cases = append(calibration.Cases, c)
		}
	}
	return tuning, calibration, nil
}
