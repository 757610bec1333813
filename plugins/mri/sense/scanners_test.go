package sense_test

import (
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/mri/replay"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func TestScansThatMisleadTheMaps(t *testing.T) {
	everyFourth := func(k int) bool { return k%4 == 0 }
	for _, c := range []struct {
		file  string
		outer func(k int) bool // the lines that are measured besides the central twelve
		psnr  float64
	}{
		{"data/real-mri/bottle-16-coils.h5", everyFourth, 40}, // its phase turns several times
		{"faults/files/high-field.h5", everyFourth, 54},       // all its coils matter
		// It is brightest two pixels from the edge, but does not fold over.
		{"data/real-mri/sphere-32-coils.h5", func(k int) bool { return slices.Contains([]int{-13, -9, 6, 18}, k) }, 35},
	} {
		instrument := must(replay.Definition.Make(t.Context(), plugin.Config{Settings: must(replay.Definition.Info.CheckSettings(nil))}))
		source := plugin.Source{Path: fixture.Shared(t, c.file)}
		scan := must(instrument.Open(t.Context(), source))
		lines := slices.DeleteFunc(scan.Untaken(nil), func(line int) bool {
			k := line - len(scan.Actions)/2
			central := -6 <= k && k < 6
			return !central && !c.outer(k)
		})
		p := sample(t, plugin.SampleRequest{Case: scan, Measured: must(instrument.Measure(t.Context(), plugin.MeasureRequest{Source: source, Actions: lines}))})
		truth := pixels(must(instrument.Truth(t.Context(), source)).Value)
		if got, ratio := psnr(p.Estimate, truth), spreadOverError(p, truth); !(got > c.psnr && ratio > 0.5) {
			t.Errorf("%s: PSNR %.1f, and the spread is %.2f of the error", c.file, got, ratio)
		}
	}
}
