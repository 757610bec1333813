package service_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
)

func TestAFaultySamplerFallsBack(t *testing.T) {
	s := newSiteWithProcesses(t)
	for want, edit := range map[string][]string{
		"average":    {"use: average", "use: average, fault: crash"},
		"too few":    {"use: average", "use: average, fault: input"},
		"NaN":        {"use: average", "use: average, fault: nan"},
		"time limit": {"use: average", "use: average, fault: hang, timeout: 2s"},
		"deadline":   append(adding("deadline: 200ms"), "use: average", "use: average, fault: hang"),
	} {
		c := s.wait(s.start("", 0, edit...))
		if c.Outcome != record.Uncertified || c.Cost != 16 || c.Bounds != nil || c.Estimate == "" || !strings.Contains(c.Reason, want) {
			t.Errorf("%s: got %+v", want, c)
		}
	}
}

func TestARunOutlastsItsProcess(t *testing.T) {
	s, ctx := newSiteWithProcesses(t), t.Context()
	undisturbed := s.wait(s.start("", 0))
	edit, requests := s.journalled("")
	edit = append(edit, adding("approve: true")...)
	s.await(s.start("scan", 0, edit...), record.AwaitingApproval)

	s.restart()
	s.refused(s.Control(ctx, "scan", record.Approve, "first"), "its process has ended")
	_, err := s.Start(ctx, service.Start{Protocol: s.protocol(edit...), Data: s.unseen, Case: 1, ID: "scan"})
	s.refused(err, "is of another case")
	s.start("scan", 0, edit...)
	s.refused(s.Control(ctx, "scan", record.Pause, "second"), "it is awaiting-approval")
	s.must(s.Control(ctx, "scan", record.Approve, "third"))

	c := s.wait("scan")
	if !reflect.DeepEqual(c.Bounds, undisturbed.Bounds) || c.Bounds == nil || requests() != len(c.Rounds) || len(c.Events) != 1 || c.Events[0].By != "third" {
		t.Errorf("after %d measurements: got %+v, want %+v", requests(), c, undisturbed)
	}
	if again := s.wait(s.start("scan", 0, edit...)); !reflect.DeepEqual(again, c) || requests() != len(c.Rounds) {
		t.Errorf("the same ID gave %+v", again)
	}
}

func TestAnIDStaysWithItsCase(t *testing.T) {
	s := newSite(t)
	again := func() error {
		_, err := s.Start(t.Context(), service.Start{Protocol: s.protocol(), Data: s.unseen, Case: 1, ID: "scan"})
		return err
	}
	s.wait(s.start("scan", 1))
	s.must(writeToys(s.unseen, 10, 16, 2))
	s.must(again())
	first := filepath.Join(s.unseen, "patient-000.npy")
	s.must(os.Rename(first, first+".away"))
	s.refused(again(), "the data has changed")
	s.must(writeToys(s.unseen, 10, 16, 3))
	s.refused(again(), "the data has changed")
}

func TestADeletedRunLeavesNoMessage(t *testing.T) {
	s, ctx := newSiteWithProcesses(t), t.Context()
	s.must(os.WriteFile(filepath.Join(s.unseen, "patient-000.npy"), nil, 0o600))
	if c := s.wait(s.start("scan", 0)); !strings.Contains(c.Reason, "patient-000") {
		t.Fatalf("got %+v", c)
	}
	s.must(s.Delete(ctx, "scan"))
	for entry := range s.Records.Store.List(ctx, "", "") {
		if strings.Contains(string(fixture.Must(s.Records.Store.Get(ctx, entry.Key))), s.unseen) {
			t.Errorf("%s names the file", entry.Key)
		}
	}
}

func TestARunWithoutAProcessCanBeCancelled(t *testing.T) {
	s := newSite(t)
	s.await(s.start("scan", 0, adding("approve: true")...), record.AwaitingApproval)
	s.refused(s.Delete(t.Context(), "scan"), "has not ended")
	s.restart()
	s.await("scan", service.Interrupted)
	s.must(s.Control(t.Context(), "scan", record.Cancel, "night shift"))
	if c := s.wait("scan"); c.Outcome != record.Stopped || c.Bounds != nil || !strings.Contains(c.Reason, "night shift") {
		t.Errorf("got %+v", c)
	}
}

func TestShadowModeMatchesTheEvaluation(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	var cost float64
	for number := range 10 {
		c := s.wait(s.start("", number, adding("shadow: true")...))
		if c.Outcome != record.Uncertified || c.Cost != 16 || c.Bounds != nil || c.Audit.Covered == nil {
			t.Fatalf("got %+v", c)
		}
		cost += c.Audit.Cost
	}
	m, e := fixture.Must(s.Monitor(ctx, s.calibration, s.protocol().Spec)), fixture.Must(s.Evaluate(ctx, s.protocol(), s.unseen, nil))
	if m.Audited != 10 || *m.Coverage != e.Coverage || cost/10 != e.MeanCost || m.CoverageInterval[0] >= e.Coverage || m.CoverageInterval[0] == 0 {
		t.Errorf("shadow runs gave %+v at a cost of %v, and the evaluation %+v", m, cost/10, e)
	}
}

func TestAnAuditCostsWhatTheRunWouldHave(t *testing.T) {
	s := newSite(t)
	edit := append(adding("guarantee: thresholds\notherwise: report"), "error <= 1", "error <= 0.45")
	for number := range 10 {
		if plain := s.wait(s.start("", number, edit...)); plain.Outcome == record.Exhausted {
			edit[1] = "shadow: true\n" + edit[1]
			if audit := s.wait(s.start("", number, edit...)).Audit; audit.Cost != plain.Cost || audit.Cost != 12 {
				t.Errorf("the run cost %v, and its audit says %+v", plain.Cost, audit)
			}
			return
		}
	}
	t.Error("every run cleared")
}

func TestReconstructLendsWhatWasLearned(t *testing.T) {
	s := newSite(t)
	if progress, err := s.Reconstruct(t.Context(), s.protocol(), s.unseen, 0); err != nil || progress.Cost() != 16 {
		t.Errorf("got %+v, %v", progress, err)
	}
	_, err := s.Reconstruct(t.Context(), s.protocol("name: toy", "name: other"), s.unseen, 0)
	s.refused(err, "without what it learned")
}

func TestThresholdsGiveNoBounds(t *testing.T) {
	s := newSite(t)
	id := s.start("", 0, adding("guarantee: thresholds")...)
	c, run := s.wait(id), fixture.Must(s.Service.Run(t.Context(), id))
	if c.Outcome != record.Cleared || c.Bounds != nil || run.Rounds[0].Provisional != nil || !(c.Margins["error"] > 0) {
		t.Errorf("got %+v", run)
	}
}

func TestRunsTakeTurnsAtAnExclusiveSensor(t *testing.T) {
	s := newSite(t)
	edit, _ := s.journalled(", exclusive: true")
	var ids []string
	for range 4 {
		ids = append(ids, s.start("", 0, edit...))
	}
	for _, id := range ids {
		if c := s.wait(id); c.Outcome != record.Cleared {
			t.Errorf("%s: %s", c.Outcome, c.Reason)
		}
	}

	if m := fixture.Must(s.Monitor(t.Context(), s.calibration, s.protocol().Spec)); m.Runs != 4 || m.Drift.Runs != 1 {
		t.Errorf("four runs of one case gave %+v", m)
	}

	var listed []string
	for page, cursor := 0, ""; page == 0 || cursor != ""; page++ {
		runs, next, err := s.Runs(t.Context(), cursor, 3)
		s.must(err)
		for _, run := range runs {
			listed = append(listed, run.ID)
		}
		cursor = next
	}
	if slices.Reverse(listed); !slices.Equal(listed, ids) {
		t.Errorf("listed %q, started %q", listed, ids)
	}
}
