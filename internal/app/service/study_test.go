package service_test

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
)

func TestALiveRunEqualsItsRollout(t *testing.T) {
	s, ctx := newSiteWithProcesses(t), t.Context()
	_, scores, err := s.Records.Scores(ctx, s.calibration)
	s.must(err)
	rule, _, err := s.Rule(ctx, s.calibration, s.protocol().Spec)
	s.must(err)
	s.unseen = s.data
	paths, cleared := fixture.Must(filepath.Glob(filepath.Join(s.data, "*"))), 0
	for i, want := range fixture.Must(rule.Evaluate(scores)).Results[:8] {
		rollout, number := scores.Cases[i], 0
		for filepath.Base(paths[number]) != rollout.Name {
			number++
		}
		c := s.wait(s.start("", number))
		if (c.Outcome == record.Cleared) != want.Cleared || c.Cost != want.Cost || want.Cleared && float64(c.Bounds["error"]) != want.Bounds[0] {
			t.Errorf("%s: the run gave %s %v %v, and the rollout %+v", rollout.Name, c.Outcome, c.Cost, c.Bounds, want)
		}
		for round, got := range fixture.Must(fixture.Must(s.History(ctx, c.ID)).Observations(ctx)) {
			if !reflect.DeepEqual(got.Samples, rollout.Rounds[round].Samples) {
				t.Errorf("%s: the accuracy samples of round %d differ", rollout.Name, round+1)
			}
		}
		if want.Cleared {
			cleared++
		}
	}
	if cleared == 0 {
		t.Error("no run cleared")
	}
}

func TestCasesAreKnownByContent(t *testing.T) {
	s, ctx := newSiteWithProcesses(t), t.Context()
	journal, requests := s.journalled("")
	s.must(os.Rename(filepath.Join(s.data, "patient-000.npy"), filepath.Join(s.data, "renamed é.npy")))
	_, err := s.Calibrate(ctx, s.protocol(append(journal, "<= 1", "<= 1.1", "0.2", "0.25")...), s.data, nil)
	if s.must(err); requests() != 1 { // for the layout of a measurement
		t.Errorf("calibrating again made %d measurements", requests())
	}

	e, err := s.Evaluate(ctx, s.protocol(), s.unseen, nil)
	if s.must(err); e.Cases != 10 || e.MeanCost >= 16 {
		t.Errorf("got %+v", e)
	}
	s.must(os.Rename(filepath.Join(s.data, "patient-001.npy"), filepath.Join(s.unseen, "new.npy")))
	_, err = s.Evaluate(ctx, s.protocol(), s.unseen, nil)
	s.refused(err, "already seen 1 of the 11 cases")
}

func TestACorrectedTruthIsScoredAgain(t *testing.T) {
	s, ctx := newSiteWithProcesses(t), t.Context()
	before := fixture.Must(s.Evaluate(ctx, s.protocol(), s.unseen, nil))
	for _, path := range fixture.Must(filepath.Glob(filepath.Join(s.unseen, "*"))) {
		values := fixture.Must(readToy(path))
		values[0] += 100
		s.must(array.Save(path, array.New(values)))
	}
	if after := fixture.Must(s.Evaluate(ctx, s.protocol(), s.unseen, nil)); before.ErrorAmongCleared == 1 || after.ErrorAmongCleared != 1 {
		t.Errorf("the error among cleared runs went from %v to %v", before.ErrorAmongCleared, after.ErrorAmongCleared)
	}
}

func TestAnInterruptedCalibrationGoesOn(t *testing.T) {
	s := newSiteWithProcesses(t)
	const cases, rounds = 150, 3
	more := t.TempDir()
	s.must(writeToys(more, cases, 16, 3))
	journal, requests := s.journalled("")
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		for ctx.Err() == nil && requests() < 100 {
			time.Sleep(time.Millisecond)
		}
		interrupt()
	}()
	if _, err := s.Calibrate(ctx, s.protocol(journal...), more, nil); err == nil || !strings.Contains(err.Error(), "interrupted") {
		t.Fatalf("got %v", err)
	}
	s.restart()
	if _, current, err := s.Calibrated(t.Context(), s.protocol()); err != nil || current.ID != s.calibration.ID {
		t.Errorf("the earlier calibration is gone: %v", err)
	}
	journal, requests = s.journalled("")
	c, err := s.Calibrate(t.Context(), s.protocol(journal...), more, nil)
	if s.must(err); requests() >= rounds*(c.Tuning.Cases+c.Calibration.Cases) {
		t.Errorf("it began again, with %d measurements", requests())
	}
}

func TestRefusalsSayWhatDiffers(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	for want, edit := range map[string][]string{
		"sampler.samples is 32, but was 16":                            {"use: average", "use: average, samples: 32"},
		"rounds is [4,8], but was [4,8,12]":                            {", 12", ""},
		`name is "knee", but was "toy"`:                                {"name: toy", "name: knee"},
		"toy.yaml has no calibration":                                  {"name: toy", "name: knee", ", 12", ""},
		`toy.yaml:3: unknown sampler "averag"; did you mean "average"`: {"average", "averag"},
		`toy.yaml:3: unknown setting of average "sample"`:              {"use: average", "use: average, sample: 32"},
		`toy.yaml:6: unknown metric "eror"`:                            {"error", "eror"},
		`did you mean "error <= 1"`:                                    {"<=", ">="},
		"calibration groups":                                           {"0.2", "0.01"},
		`no worker serves the queue "gpu"`:                             {"use: average", "use: average, queue: gpu"},
	} {
		_, err := s.Start(ctx, service.Start{Protocol: s.protocol(edit...), Data: s.unseen})
		s.refused(err, want)
	}
	if runs, _, err := s.Runs(ctx, "", 10); len(runs) > 0 || err != nil {
		t.Errorf("refusals left the runs %v, %v", runs, err)
	}
	_, err := s.Calibrate(ctx, s.protocol("0.2", "0.01"), s.data, nil)
	s.refused(err, "too few subjects")

	s.must(writeToys(s.unseen, 1, 20, 4))
	if c := s.wait(s.start("", 0)); c.Outcome != record.Failed || !c.BadInput || !strings.Contains(c.Reason, `"20 readings"`) {
		t.Errorf("a new geometry gave %+v", c)
	}
	if e := fixture.Must(s.Evaluate(ctx, s.protocol(), s.unseen, nil)); e.OtherGeometry != 1 || e.UnusualRate < 0.1 || e.Drift.Runs != 9 {
		t.Errorf("one case in ten of a new geometry gave %+v", e)
	}
	s.must(writeToys(s.unseen, 10, 20, 4))
	_, err = s.Evaluate(ctx, s.protocol(), s.unseen, nil)
	s.refused(err, `has seen only "16 readings"`)
}

func TestCollectKeepsAllThatIsUsed(t *testing.T) {
	s, ctx := newSiteWithProcesses(t), t.Context()
	kept, deleted := s.wait(s.start("kept", 0)), s.wait(s.start("deleted", 1))
	s.must(writeToys(s.data, 30, 16, 5))
	unused := fixture.Must(s.Calibrate(ctx, s.protocol(), s.data, nil))
	s.must(writeToys(s.data, 30, 16, 6))
	fixture.Must(s.Calibrate(ctx, s.protocol(), s.data, nil))
	s.must(s.Delete(ctx, deleted.ID))

	if removed := fixture.Must(s.Records.Collect(ctx, time.Now().Add(-time.Hour))); removed.Keys != 0 {
		t.Errorf("it removed %d young objects", removed.Keys)
	}
	theirs := []string{"cache/notes.json", "blobs/scan.npz", "calibrations/coil/map.json", "monitor/cpu.csv", "index/page.html"}
	for _, key := range theirs {
		s.must(s.Records.Store.Put(ctx, key, []byte("a user's own")))
	}
	fixture.Must(s.Records.Collect(ctx, time.Now().Add(time.Second)))
	for _, key := range theirs {
		fixture.Must(s.Records.Store.Stat(ctx, key))
		s.must(s.Records.Store.Delete(ctx, key))
	}
	if _, err := s.Records.Bytes(ctx, unused.Scores); !record.IsMissing(err) {
		t.Errorf("the scores of a calibration that nothing uses are still there: %v", err)
	}
	for entry := range s.Records.Store.List(ctx, "runs/deleted/", "") {
		t.Errorf("%s is still there", entry.Key)
	}
	if v := fixture.Must(s.Verify(ctx, kept.ID, nil)); !v.Matches || kept.Outcome != record.Cleared {
		t.Errorf("the run that was kept is %s, with %v", kept.Outcome, v)
	}
	if c := s.wait(s.start("deleted", 1)); c.Calibration == deleted.Calibration || c.Outcome == record.Failed {
		t.Errorf("a new run gave %+v", c)
	}
}

func TestShownCasesVouchForNoOtherPipeline(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	wider := adding("split: {tuning: 0.6}")
	fixture.Must(s.TuningScores(ctx, fixture.Must(s.Calibrate(ctx, s.protocol(wider...), s.data, nil))))
	s.wait(s.start("", 0))
	other := s.protocol("error <= 1", "error <= 2")
	_, err := s.Start(ctx, service.Start{Protocol: other, Data: s.unseen})
	s.refused(err, "shown for choosing thresholds")
	fixture.Must(s.Calibrate(ctx, other, s.data, nil))
	s.wait(s.start("", 0, "error <= 1", "error <= 2"))
}
