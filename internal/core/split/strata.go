package split

import (
	"fmt"
	"maps"
	"slices"

	"github.com/suffice-acq/suffice/sdk/plugin"
)

// ByStratum splits the groups of each stratum on their own, so that each has enough to calibrate.
// A group belongs to the stratum of its first case.
func ByStratum(recordings []plugin.Recording, strata []string, shares Shares) (Sides, error) {
	of, members := map[string]string{}, map[string][]plugin.Recording{}
	for i, r := range recordings {
		if _, known := of[r.Group]; !known {
			of[r.Group] = strata[i]
		}
		members[of[r.Group]] = append(members[of[r.Group]], r)
	}
	var all Sides
	for _, stratum := range slices.Sorted(maps.Keys(members)) {
		sides, err := ByGroup(members[stratum], shares)
		if err != nil && stratum != "" {
			return all, fmt.Errorf("the stratum %q: %w", stratum, err)
		}
		if err != nil {
			return all, err
		}
		all.Training = append(all.Training, sides.Training...)
		all.Tuning = append(all.Tuning, sides.Tuning...)
		all.Calibration = append(all.Calibration, sides.Calibration...)
	}
	return all, nil
}
