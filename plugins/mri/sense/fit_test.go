package sense_test

import (
	"errors"
	"testing"

	"github.com/suffice-acq/suffice/plugins/mri/sense"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func fit(t *testing.T, count int, failure error) (array.Bundle, error) {
	return newSampler(t, nil, nil).(plugin.Fitter).Fit(t.Context(), func(yield func(plugin.Example, error) bool) {
		for i := 0; i < count && yield(plain(uint64(100+i)).example(), failure); i++ {
		}
	})
}

func TestLearningHelpsAtAnotherSize(t *testing.T) {
	learned := must(fit(t, 24, nil))
	s := simulate([2]int{75, 70}, [2]int{75, 70}, 6, 1, 0.008, 1, 1)
	request := s.request(s.some(5))
	with, without := psnr(must(newSampler(t, nil, learned).Sample(t.Context(), request)).Estimate, s.truth()), psnr(sample(t, request).Estimate, s.truth())
	if !(with > without+0.1) {
		t.Errorf("PSNR %.2f with the adapted denoiser, and %.2f with the shipped one", with, without)
	}
}

func TestTooFewSlicesTeachNothing(t *testing.T) {
	for count := range 8 {
		if learned := must(fit(t, count, nil)); len(learned) > 0 {
			t.Errorf("learned %v from %d slices", learned.Names(), count)
		}
	}
}

func TestFitPassesErrorsOn(t *testing.T) {
	failure := errors.New("unreadable")
	if _, err := fit(t, 1, failure); !errors.Is(err, failure) {
		t.Errorf("error %v", err)
	}
}

func TestRefusesAForeignPrior(t *testing.T) {
	if _, err := sense.Definition.New(t.Context(), plugin.Config{Learned: array.Bundle{"weights": array.Ints(1)}}); !input.IsError(err) {
		t.Errorf("error %v", err)
	}
}
