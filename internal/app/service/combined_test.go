package service_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/monitor"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func TestARunThatAnOutageWithheldVerifies(t *testing.T) {
	s := newSite(t)
	id := fixture.Must(s.Start(t.Context(), service.Start{Protocol: s.protocol(), Data: s.unseen, Down: []string{"16"}}))
	if c := s.wait(id); !strings.Contains(c.Reason, "unavailable") || s.differences(id, nil) != "" {
		t.Errorf("%q gave: %s", record.Sentence(c), s.differences(id, nil))
	}
}

// spoilProbe gives a run a probe that its plugins fail, as if their weights had changed.
func (s *site) spoilProbe(id string) {
	ctx, blobs, place := s.Context(), s.Records.Shared(), s.Records.Run(id).Request()
	request := fixture.Must(place.Get(ctx))
	request.Pipeline.Probe = &record.Probe{
		Case: s.calibration.Geometries[0].Example, Actions: []int{1, 2},
		Values:  fixture.Must(blobs.PutBundle(ctx, array.Bundle{"y": array.New([]float64{0, 1})})),
		Answers: fixture.Must(blobs.PutJSON(ctx, round.Answers{Draws: 16, Estimate: []float64{9}, SD: []float64{1}})),
	}
	s.must(place.Put(ctx, request))
}

func TestWeightsThatChangeEndOpenRunsAndLeaveEndedOnesVerifiable(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	s.wait(s.start("ended", 0))
	s.spoilProbe("ended")
	if v := fixture.Must(s.Verify(ctx, "ended", nil)); !v.Matches || len(v.Unchecked) != 1 || !strings.Contains(v.Unchecked[0], "does not repeat") {
		t.Errorf("an ended run gave %+v", v)
	}

	edits := slices.Concat(asking, adding("otherwise: report"), []string{"error <= 1", "error <= 0.0001"})
	start := service.Start{Protocol: s.protocol(edits...), ID: "open"}
	fixture.Must(s.Start(ctx, start))
	s.must(s.Tell(ctx, "open", 1, s.answer(s.question("open"))))
	s.question("open")
	s.restart()
	s.spoilProbe("open")
	fixture.Must(s.Start(ctx, start))
	if c := s.finish("open", s.ordinary(0)); c.Promise != "" || !strings.Contains(c.Reason, "no longer answers") {
		t.Errorf("a run that was resumed gave %+v", c)
	}
}

func TestNeitherAPauseNorAnAlarmEndsWithTheSameCases(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	fixture.Must(s.Records.Monitor(s.calibration.ID).Append(ctx, "pause", func(e *record.MonitorEvent) error {
		e.State.Calibrated(s.calibration.ID, nil, time.Now())
		e.State.Paused = new(monitor.Unexplained(false))
		return nil
	}))
	for _, edit := range [][]string{{"error <= 1", "error <= 3"}, {"name: toy", "name: renamed"}} {
		s.calibration = fixture.Must(s.Calibrate(ctx, s.protocol(edit...), s.data, nil))
		if s.alarm() == "" {
			t.Errorf("with %q, runs may claim again", edit[1])
		}
	}
}

func TestTheDataOfAnAskedRunIsNotItsCase(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	shadow := s.protocol(slices.Concat(asking, adding("shadow: true"))...)
	for _, told := range []int{0, 1, 1} {
		id := fixture.Must(s.Start(ctx, service.Start{Protocol: shadow, Data: s.unseen}))
		if c := s.finish(id, s.ordinary(told)); (c.Audit.Covered != nil) != (told == 0) {
			t.Errorf("with the data of case 0 and the answers of case %d: %+v", told, c.Audit)
		}
	}
	if m := fixture.Must(s.Monitor(ctx, s.calibration, shadow.Spec)); m.Drift.Runs != 3 {
		t.Errorf("the alarm has seen %d of 3 runs", m.Drift.Runs)
	}

	pipeline := record.Pipeline{Asks: true}
	pipeline.Split.Strata = "site"
	if got := pipeline.StratumOf(plugin.Source{Path: "north/scan.h5"}, plugin.Case{Stratum: "north"}); got != "" {
		t.Errorf("it is in its example's stratum, %q", got)
	}
}

func TestAServerTakesUpNoRunWhoseRecordingHasChanged(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	fixture.Must(s.Start(ctx, service.Start{Protocol: s.protocol(adding("approve: true")...), Data: s.unseen, ID: "scan", Unattended: true}))
	s.await("scan", record.AwaitingApproval)
	s.restart()
	s.must(os.Rename(filepath.Join(s.unseen, "patient-009.npy"), filepath.Join(s.unseen, "patient-000.npy")))
	s.refused(s.TakeUp(ctx), "the data has changed")
}

func TestACalibrationAndItsThresholdsGiveOneTuningCost(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	c, spec := s.calibration, s.protocol().Spec
	tuning := fixture.Must(s.TuningScores(ctx, c))
	for _, anywhere := range []bool{false, true} { // which changes the predictor
		c.Geometries[0].Example.Anywhere = anywhere
		points := fixture.Must(conformal.Curves(tuning, c.Suited(spec), []float64{spec.Alpha}))[0].Points
		own := points[slices.IndexFunc(points, func(p conformal.CurvePoint) bool { return p.Target == spec.Targets[0] })]
		if got := fixture.Must(s.Summarise(ctx, c, spec)).TuningMeanCost; got != own.MeanCost {
			t.Errorf("on new ground %v, the calibration says %v, and the thresholds %v", anywhere, got, own.MeanCost)
		}
	}
}
