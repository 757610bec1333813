package proposal

import (
	"context"
	"fmt"
	"strings"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/plugins/mri/replay"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// canStopOnAverages reports whether the first scan of a file has averages that can be taken one by one.
// What else may be wrong with it is reported when it is played.
func canStopOnAverages(ctx context.Context, settings map[string]any, file []plugin.Recording) bool {
	instrument, err := create(ctx, replay.Definition, with(settings, "averages", ismrmrd.EachAverage))
	if err != nil {
		return false
	}
	c, err := openAny(ctx, instrument, file)
	if err != nil {
		return false
	}
	setup, err := cartesian.SetupOf(c)
	if err != nil || setup.Averages == 0 {
		return false
	}
	_, err = instrument.Truth(ctx, file[len(file)/2].Source)
	return err == nil
}

// shotsIn is the number of echo trains in a complete scan, or 0 if it has none.
func shotsIn(c plugin.Case) float64 {
	if c.ShotSize() == 0 {
		return 0
	}
	c.Unit = plugin.ShotUnit
	return c.CountingShots().FullCost()
}

// counting gives the instrument's settings that say what a run takes at a time, and a comment on each.
func (f findings) counting() (settings, comment string) {
	if f.setup.Averages > 0 {
		settings = ", averages: " + ismrmrd.EachAverage
		comment = fmt.Sprintf("\nEach of the %d averages of a line counts as a line. Quality is judged as against a second scan with them all.", f.setup.Averages)
	}
	if f.shots > 0 {
		settings += ", unit: " + plugin.ShotUnit
		comment += fmt.Sprintf("\nA shot is an echo train of %d lines.", f.shot)
		if s := f.setup; s.Echoes != nil {
			comment += fmt.Sprintf(" The centre of k-space is at its echo %d; check that against your sequence.", 1+s.Echoes[s.Line(s.Centre[1], s.Slab.Centre)])
		}
	}
	return settings, comment
}

// roundsLine is the protocol's rounds, in its unit.
func (f findings) roundsLine() string {
	rounds, unit, full := f.rounds(), "lines", f.lines
	if f.shots > 0 {
		unit, full = plugin.ShotUnit, f.shots
		for i, lines := range rounds {
			rounds[i] = (lines + f.shot - 1) / f.shot
		}
	}
	return fmt.Sprintf("rounds: %s   # %s measured by the end of each round, of %v", strings.ReplaceAll(fmt.Sprint(rounds), " ", ", "), unit, full)
}
