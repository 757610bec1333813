package sense_test

import (
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/fourier"
	"github.com/suffice-acq/suffice/plugins/mri/ordering"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func TestASlabIsReconstructedAsOne(t *testing.T) {
	const size, depth, kept, coils = 36, 17, 14, 4
	slab := &scan{lines: cartesian.Span{0, size}, Setup: cartesian.Setup{
		Grid: [2]int{size, size}, Image: [2]int{size, size}, Centre: [2]int{size / 2, size / 2}, Echo: [2]int{0, size}, Coils: coils, Slices: depth, Volume: true,
	}}
	for slice := range depth {
		head := phantom.NewHead(1).Slice(size, 0.02*float64(slice))
		slab.kspace = append(slab.kspace, phantom.Scanner{Rows: size, Columns: size, Coils: coils, Seed: 1}.KSpace(head, 0)...)
	}
	truth := slab.truth()[size*size:][:kept*size*size]
	slab.Slices, slab.Slab = kept, cartesian.Slab{Grid: depth, Centre: depth / 2, Partitions: cartesian.Span{0, depth}}
	fourier.Forward(slab.kspace, depth, coils*size*size)
	c := slab.Case(slab.lines)
	all := must(array.New(slab.kspace, depth, coils, size, size).Transpose(0, 3, 1, 2).Reshape(depth*size, 1, coils, size))

	order := must(must(ordering.Learned.Make(t.Context(), plugin.Config{})).Choose(t.Context(), plugin.ChooseRequest{Case: c, Budget: c.FullCost()}))
	if !slices.Equal(slices.Sorted(slices.Values(order)), c.Untaken(nil)) || order[0] != slab.Line(size/2, depth/2) {
		t.Fatalf("the order does not take each line once, from the centre on: %v", order)
	}
	var posterior plugin.Posterior
	for _, round := range []struct{ lines, decibels int }{{100, 26}, {125, 28}, {depth * size, 90}} {
		lines := order[:round.lines]
		measured := plugin.Measurements{Actions: lines, Values: array.Bundle{"kspace": all.Rows(lines)}}
		posterior = sample(t, plugin.SampleRequest{Case: c, Measured: measured, State: posterior.State})
		got := psnr(posterior.Estimate, truth)
		t.Log(got)
		if !(got > float64(round.decibels)) {
			t.Errorf("%d lines give %.1f dB, want %d", round.lines, got, round.decibels)
		}
	}
}
