package record

import (
	"cmp"
	"context"
	"slices"

	"github.com/suffice-acq/suffice/sdk/input"
)

// Seen identifies every case and group that a calibration used, for any purpose.
type Seen struct {
	Digests []string `json:"digests"`
	Groups  []string `json:"groups"`
	// Those of the digests that were on two of the sides.
	Tuning      []string `json:"tuning"`
	Calibration []string `json:"calibration"`
}

// MarkShown notes that a calibration's tuning cases have guided someone's choice of thresholds.
// From then on their groups never calibrate its protocol.
func (r Records) MarkShown(ctx context.Context, c *Calibration) error {
	var seen Seen
	if err := r.JSON(ctx, c.Seen, &seen); err != nil {
		return err
	}
	shown, err := r.Shown(c.Protocol).Get(ctx)
	if err != nil && !IsMissing(err) {
		return err
	}
	return r.Shown(c.Protocol).Put(ctx, slices.Compact(slices.Sorted(slices.Values(append(shown, seen.Tuning...)))))
}

// checkUnshown refuses a calibration whose calibration cases have been shown, as tuning cases of another pipeline.
func (r Records) checkUnshown(ctx context.Context, c *Calibration) error {
	shown, err := r.Shown(c.Protocol).Get(ctx)
	if IsMissing(err) {
		return nil
	}
	var seen Seen
	if err := cmp.Or(err, r.JSON(ctx, c.Seen, &seen)); err != nil {
		return err
	}
	if slices.ContainsFunc(seen.Calibration, func(digest string) bool { _, found := slices.BinarySearch(shown, digest); return found }) {
		return input.Errorf("some calibration cases of %q have since been shown for choosing thresholds, so they cannot vouch for new ones; "+
			"calibrate again, which reuses the cases that it has played", c.Protocol)
	}
	return nil
}
