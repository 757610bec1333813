package service_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/storage/memory"
)

func TestDriftWithholdsClaimsUntilItIsReset(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	s.refused(s.ResetAlarm(ctx, s.calibration, "day shift"), "is not on")
	asking := []string{"use: meter", "use: ask, replay: meter"}
	fixture.Must(s.Start(ctx, service.Start{Protocol: s.protocol(append(asking, "error <= 1", "error <= 9")...), ID: "earlier"}))
	loud := t.TempDir()
	s.must(writeToys(loud, 20, 16, 3))
	for _, path := range fixture.Must(filepath.Glob(filepath.Join(loud, "*"))) {
		values := fixture.Must(readToy(path))
		for i := range values {
			values[i] *= 100
		}
		s.must(array.Save(path, array.New(values)))
	}
	for number := 0; number < 20 && fixture.Must(s.Alarm(ctx, s.calibration)).Reason == ""; number++ {
		s.wait(fixture.Must(s.Start(ctx, service.Start{Protocol: s.protocol(), Data: loud, Case: number})))
	}

	// A run that started earlier, an ordinary case, other targets and calibrating again on the same cases are no way around it.
	readings := array.New(fixture.Must(readToy(filepath.Join(s.unseen, "patient-000.npy"))))
	for run := fixture.Must(s.Ask(ctx, "earlier")); run.Question != nil; run = fixture.Must(s.Ask(ctx, "earlier")) {
		s.must(s.Tell(ctx, "earlier", run.Question.Round, array.Bundle{"y": readings.Rows(run.Question.Actions)}))
	}
	if c := s.wait("earlier"); c.Outcome != record.Uncertified || !strings.Contains(c.Reason, "drift alarm") {
		t.Errorf("a run under way: %+v", c)
	}
	s.calibration = fixture.Must(s.Calibrate(ctx, s.protocol("error <= 1", "error <= 3"), s.data, nil))
	c := s.wait(s.start("", 0, "error <= 1", "error <= 2"))
	if c.Outcome != record.Uncertified || c.Cost != 16 || c.Bounds != nil || !strings.Contains(c.Reason, "drift alarm") || c.Audit.Outcome != record.Cleared {
		t.Errorf("under the alarm: %+v", c)
	}
	s.must(s.ResetAlarm(ctx, s.calibration, "day shift"))
	if c := s.wait(s.start("", 0)); c.Outcome != record.Cleared || !strings.Contains(fmt.Sprint(c.Caveats), "day shift reset it") {
		t.Errorf("after the reset: %+v", c)
	}
	if m := fixture.Must(s.Monitor(ctx, s.calibration, s.protocol().Spec)); m.Alarm != "" || m.Drift.Runs != 1 {
		t.Errorf("after the reset: %+v", m)
	}
}

func TestAuditsRaiseTheAlarmHoweverManyRunsCameBefore(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	rule, blob, err := s.Rule(ctx, s.calibration, s.protocol().Spec)
	s.must(err)
	// A store in memory spares thousands of writes to disk.
	encoded := fixture.Must(s.Records.Bytes(ctx, blob))
	s.Records.Store = memory.New()
	fixture.Must(s.Records.Shared().Put(ctx, encoded, ".json"))
	runs := 0
	audit := func(n int, covered func() *bool) record.Alarm {
		for range n {
			runs++
			request := record.Request{Calibration: s.calibration.ID, Started: time.Unix(int64(runs), 0), Token: "token"}
			s.must(s.Records.PutTrace(ctx, &request, record.Trace{Case: fmt.Sprint(runs), Rule: blob, Covered: covered()}))
		}
		return fixture.Must(s.Alarm(ctx, s.calibration))
	}
	alarm := audit(3*rule.Memory(), func() *bool { return new(runs%5 != 0) })
	if kept := len(fixture.Must(s.Records.Traces(ctx, s.calibration.ID, alarm.After))); alarm.Reason != "" || kept != rule.Memory() {
		t.Errorf("a share of alpha that missed gave %+v, with %d traces to read", alarm, kept)
	}
	for range 12 { // far too few audits for the latest runs alone
		audit(1, func() *bool { return new(false) })
		alarm = audit(rule.Memory()/2, func() *bool { return nil })
	}
	if !strings.Contains(alarm.Reason, "coverage alarm") {
		t.Errorf("12 misses in a row gave %q", alarm.Reason)
	}
}
