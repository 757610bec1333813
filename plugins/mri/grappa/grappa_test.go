package grappa_test

import (
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/image"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/grappa"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func TestTwofoldImagingUnfoldsAHeadFromItsOwnLines(t *testing.T) {
	const size, coils = 64, 8
	head := phantom.NewHead(1).Slice(size, 0)
	kspace := phantom.Scanner{Rows: size, Columns: size, Coils: coils, Noise: 0.001, Seed: 1}.KSpace(head, 0)
	c := cartesian.Setup{
		Grid: [2]int{size, size}, Centre: [2]int{size / 2, size / 2}, Echo: [2]int{0, size}, Image: [2]int{size, size}, Coils: coils, Slices: 1,
	}.Case(cartesian.Span{0, size})
	twofold := func() plugin.Baseline {
		lines := array.Bundle{"kspace": array.New(kspace, 1, coils, size, size).Transpose(3, 0, 1, 2)}
		return fixture.Must(grappa.Baselines(plugin.BaselinesRequest{Case: c, Measured: plugin.Measurements{Actions: c.Untaken(nil), Values: lines}}))[0]
	}
	got := twofold()
	psnr := fixture.Must(fixture.Must(image.PSNR.Make(t.Context(), plugin.Config{})).Score(t.Context(), plugin.ScoreRequest{
		Estimate: got.Estimate, References: array.New(head, 1, size, size),
	}))
	if len(got.Actions) != 32+12 || psnr[0] < 38 {
		t.Errorf("%d lines give %.1f dB", len(got.Actions), psnr[0])
	}
	kspace[size/2*size+5] = 1e6 // on a line that is not measured
	if (array.Bundle{"": twofold().Estimate}).Digest() != (array.Bundle{"": got.Estimate}).Digest() {
		t.Error("a line that is left out changes the image")
	}
}
