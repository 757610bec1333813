package activities

import (
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func TestAnEvaluationStartsASeriesAfreshWhereRunsDo(t *testing.T) {
	var study Study
	for _, group := range "aabaaab" {
		study.Played = append(study.Played, plugin.Recording{Group: string(group)})
	}
	if got := study.predecessors(); !slices.Equal(got, []int{-1, 0, -1, 1, 3, 4, 2}) {
		t.Errorf("a calibration follows whole groups, and got %v", got)
	}
	calibration := record.Calibration{Calibration: record.Count{Groups: 4, Cases: 9}}
	if got := study.under(&calibration).predecessors(); !slices.Equal(got, []int{-1, 0, -1, 1, -1, 4, 2}) {
		t.Errorf("series of up to three gave %v", got)
	}
}

func TestAStreamHoldsRenewedPluginsToTheRenewalsProbe(t *testing.T) {
	var study Study
	study.Pipeline.Sampler.Learned, study.Pipeline.Probe = "first fit", &record.Probe{Answers: "first answers"}
	var renewal record.Calibration
	renewal.Pipeline.Sampler.Learned, renewal.Pipeline.Probe = "renewed fit", &record.Probe{Answers: "renewed answers"}
	if p := study.under(&renewal).Pipeline; p.Sampler.Learned != "renewed fit" || p.Probe.Answers != "renewed answers" {
		t.Errorf("the fit %q is checked against %q", p.Sampler.Learned, p.Probe.Answers)
	}
}
