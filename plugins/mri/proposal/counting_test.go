package proposal_test

import (
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/plugins/mri/proposal"
	"github.com/suffice-acq/suffice/plugins/mri/sequence"
)

// With this noise, half of the lines leave an error of about 30 dB however good the sampler is.
func TestLongTrainsGetRoundsInShotsAndTargetsWithinReach(t *testing.T) {
	for train, want := range map[int][]float64{16: {1, 2, 3}, 32: {1}} {
		p := propose(t, proposal.Request{Data: sequence.Scan{Train: train, Noise: 0.05}.Write(t), Live: true})
		psnr := p.Spec.Targets[0].Threshold
		if p.Instrument.Settings["unit"] != "shots" || !slices.Equal(p.Rounds, want) || psnr > 31 || psnr < 15 {
			t.Errorf("trains of %d get %v, rounds %v and %v", train, p.Instrument.Settings, p.Rounds, p.Spec.Targets)
		}
	}
}

func TestAveragesCountAsLinesUnlessTheUserSaysOtherwise(t *testing.T) {
	data := sequence.Scan{Averages: 4, Noise: 0.1}.Write(t)
	p := propose(t, proposal.Request{Data: data})
	if p.Instrument.Settings["averages"] != "each" || slices.Max(p.Rounds) <= 2*64 || p.Spec.Targets[0].Threshold >= 33 {
		t.Errorf("got %v, rounds %v and %v", p.Instrument.Settings, p.Rounds, p.Spec.Targets)
	}
	p = propose(t, proposal.Request{Data: data, Settings: map[string]any{"averages": "mean"}})
	if p.Instrument.Settings["averages"] == "each" || slices.Max(p.Rounds) >= 64 {
		t.Errorf("their mean gets %v and rounds %v", p.Instrument.Settings, p.Rounds)
	}
}
