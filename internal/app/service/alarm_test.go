package service_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/monitor"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/temporal/engine/embedded"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/storage/storagetest"
)

var asking = []string{"use: meter", "use: ask, replay: meter"}

// shifted writes toy cases whose truths and readings are all 20 too high. No single case looks unusual.
func (s *site) shifted(n int, seed uint64) (folder string, cases [][]float64) {
	folder = s.TempDir()
	s.must(writeToys(folder, n, 16, seed))
	for _, path := range fixture.Must(filepath.Glob(filepath.Join(folder, "*"))) {
		values := fixture.Must(readToy(path))
		floats.AddConst(20, values)
		s.must(array.Save(path, array.New(values)))
		cases = append(cases, values)
	}
	return folder, cases
}

func (s *site) ordinary(number int) []float64 {
	return fixture.Must(readToy(filepath.Join(s.unseen, fmt.Sprintf("patient-%03d.npy", number))))
}

func (s *site) openAsk(edits ...string) string {
	return fixture.Must(s.Start(s.Context(), service.Start{Protocol: s.protocol(slices.Concat(asking, edits)...)}))
}

// finish answers all of a run's questions from a toy case.
func (s *site) finish(id string, values []float64) record.Certificate {
	for q := s.question(id); q != nil; q = s.question(id) {
		s.must(s.Tell(s.Context(), id, q.Round, array.Bundle{"y": array.New(values).Rows(q.Actions)}))
	}
	return s.wait(id)
}

// raise answers runs from shifted cases until one of them raises the alarm.
func (s *site) raise(cases [][]float64) (ids []string) {
	for _, values := range cases {
		c := s.finish(s.openAsk(), values)
		ids = append(ids, c.ID)
		if strings.Contains(c.Reason, "drift alarm") {
			return ids
		}
	}
	s.Fatalf("%d shifted cases raised no alarm", len(cases))
	return nil
}

func (s *site) alarm() string { return fixture.Must(s.Alarm(s.Context(), s.calibration)).Reason }

func TestTheAlarmIsDecidedWithEveryClaimOnAnyWorker(t *testing.T) {
	var listings atomic.Int64
	storagetest.FakeS3(t, func(w http.ResponseWriter, r *http.Request, healthy http.Handler) {
		if strings.Contains(r.URL.Query().Get("prefix"), "monitor/") {
			listings.Add(1)
		}
		healthy.ServeHTTP(w, r)
	}).Set(t)
	data, unseen, ctx := t.TempDir(), t.TempDir(), t.Context()
	var workers [2]*site
	for i := range workers {
		options := service.Options{Home: t.TempDir(), Store: "s3://" + storagetest.Bucket, Embedded: embedded.Start, Builtins: lightToys}
		s := &site{T: t, Service: fixture.Must(service.Open(ctx, options)), unseen: unseen}
		t.Cleanup(func() { s.must(s.Close()) })
		workers[i] = s
	}
	a, b := workers[0], workers[1]
	a.must(writeToys(data, 60, 16, 1))
	a.must(writeToys(unseen, 2, 16, 2))
	a.calibration = fixture.Must(a.Calibrate(ctx, a.protocol(), data, nil))
	b.calibration = a.calibration
	a.refused(a.ResetAlarm(ctx, a.calibration, "day shift"), "is not on")
	listings.Store(0)

	// All start before any ends, and nobody looks at the calibration.
	_, cases := a.shifted(12, 3)
	var ids []string
	for i := range cases {
		ids = append(ids, workers[i%2].openAsk())
	}
	otherTarget, afterReset := a.openAsk("error <= 1", "error <= 9"), b.openAsk()
	var claimed []string
	for i, id := range slices.Backward(ids) {
		c := workers[i%2].finish(id, cases[i])
		if c.Outcome == record.Cleared {
			claimed = append(claimed, id)
		}
		if named := strings.Contains(c.Reason, "drift alarm is on, because action"); i < 2 && (!named || c.Bounds != nil || c.Cost != 16) {
			t.Errorf("one of the last two to end: %+v", c)
		}
	}
	if c := a.finish(otherTarget, a.ordinary(0)); c.Outcome != record.Uncertified || c.Audit.Outcome != record.Cleared {
		t.Errorf("an ordinary case with other targets, started earlier: %+v", c)
	}
	summary := fixture.Must(b.Summarise(ctx, b.calibration, b.protocol().Spec))
	if len(claimed) == 0 || !slices.Equal(summary.Doubtful, claimed) || fixture.Must(a.Service.Run(ctx, claimed[0])).Doubt == "" {
		t.Errorf("%q made claims, and %q are in doubt", claimed, summary.Doubtful)
	}

	a.must(a.ResetAlarm(ctx, a.calibration, "day shift"))
	b.finish(afterReset, b.ordinary(0))
	if c := b.wait(b.start("", 0)); c.Outcome != record.Cleared || !strings.Contains(fmt.Sprint(c.Caveats), "day shift reset it") {
		t.Errorf("after the reset: %+v", c)
	}
	b.wait(b.start("", 0))
	if m := fixture.Must(a.Monitor(ctx, a.calibration, a.protocol().Spec)); m.Alarm != "" || m.Drift.Runs != 2 || listings.Load() > 0 {
		t.Errorf("a run left open and a recording replayed twice gave %+v; the monitor was listed %d times", m, listings.Load())
	}
}

func TestANewCalibrationIsTestedAgainstTheRunsThatRaisedTheAlarm(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	recent, cases := s.shifted(30, 3)
	s.raise(cases)
	first := s.calibration

	s.must(os.Rename(filepath.Join(s.unseen, "patient-009.npy"), filepath.Join(s.data, "one-more.npy")))
	s.calibration = fixture.Must(s.Calibrate(ctx, s.protocol("error <= 1", "error <= 3"), s.data, nil))
	if c := s.wait(s.start("", 0)); s.calibration.ID == first.ID || !strings.Contains(c.Reason, "drift alarm") {
		t.Errorf("after one more old case, and another target: %+v", c)
	}
	renewed := fixture.Must(s.Calibrate(ctx, s.protocol("[4, 8, 12]", "[4, 6, 8, 12]"), recent, nil))
	if m := fixture.Must(s.Monitor(ctx, s.calibration, s.protocol().Spec)); fixture.Must(s.Alarm(ctx, renewed)).Reason != "" || !m.Replaced || s.alarm() != "" {
		t.Errorf("after another round, on recent cases, the old calibration has %+v", m)
	}
	if c := s.wait(s.start("", 0)); c.Outcome != record.Uncertified || s.alarm() == "" {
		t.Errorf("with the old rounds again: %+v", c)
	}
}

func TestTruthsOfAskedRunsRenewTheCalibration(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	_, cases := s.shifted(30, 3)
	underWay := s.openAsk()
	ids := s.raise(cases)
	alarmed := len(ids) - 1
	for _, values := range cases[len(ids):] {
		ids = append(ids, s.finish(s.openAsk(), values).ID)
	}
	// The first runs stopped early, so their truths are volunteered, and teach no renewal.
	var renewed *record.Calibration
	for i := 0; i < len(ids) && renewed == nil; i++ {
		if told := fixture.Must(s.TellTruth(ctx, ids[i], array.Bundle{"": array.New(cases[i][:1])})); told.Volunteered != (i < alarmed) {
			t.Errorf("run %d, with the alarm at %d: %+v", i, alarmed, told)
		}
		renewed = fixture.Must(s.Renew(ctx, ids[i], nil))
	}
	if renewed == nil {
		t.Fatalf("%d audited runs brought no renewal", len(ids)-alarmed)
	}
	fixture.Must(s.Records.Collect(ctx, time.Now()))
	_, later := s.shifted(1, 4)
	c := s.finish(s.openAsk("error <= 1", "error <= 2"), later[0])
	if c.Outcome != record.Cleared || c.Calibration != renewed.ID || !strings.Contains(fmt.Sprint(c.Caveats), "from 20 audited runs") {
		t.Errorf("after the renewal: %+v", c)
	}
	if v := fixture.Must(s.Verify(ctx, c.ID, nil)); !v.Matches {
		t.Error(v.Differences)
	}
	if c := s.finish(underWay, later[0]); c.Outcome != record.Uncertified {
		t.Errorf("a run under the old calibration: %+v", c)
	}
}

func TestTruthsCorrectTheBoundsOnlyIfTheyWereDrawn(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	wrong := array.Bundle{"truth": array.New([]float64{50})}
	open := s.openAsk()
	_, err := s.TellTruth(ctx, open, wrong)
	s.refused(err, "has not ended")
	plain := s.finish(open, s.ordinary(0))
	_, err = s.TellTruth(ctx, open, array.Bundle{"": array.New([]float64{1, 2})})
	s.refused(err, "shape [2]")
	for range 2 {
		if told := fixture.Must(s.TellTruth(ctx, open, wrong)); *told.Covered || !told.Volunteered {
			t.Errorf("a volunteered miss: %+v", told)
		}
	}
	_, err = s.TellTruth(ctx, open, array.Bundle{"": array.New([]float64{0})})
	s.refused(err, "another truth")

	shadow := adding("shadow: true")
	var waiting []string
	for range 3 {
		c := s.finish(s.openAsk(shadow...), s.ordinary(0))
		if c.Audit.Covered != nil || !strings.Contains(c.Audit.Reason, "runs truth") {
			t.Errorf("before its truth: %+v", c.Audit)
		}
		waiting = append(waiting, c.ID)
	}
	s.restart()
	for _, id := range waiting {
		fixture.Must(s.TellTruth(ctx, id, wrong))
	}
	m := fixture.Must(s.Monitor(ctx, s.calibration, s.protocol().Spec))
	if m.Audited != 3 || m.Volunteered != 1 || *m.Coverage != 0 || m.Correction == 0 || len(fixture.Must(s.Missed(ctx, s.calibration, 10))) != 4 {
		t.Errorf("three audits and one volunteered truth, all false: %+v", m)
	}
	c := s.finish(s.openAsk(shadow...), s.ordinary(0))
	if c.Audit.Cost == plain.Cost && c.Audit.Bounds["error"] <= plain.Bounds["error"] {
		t.Errorf("the correction left %+v as %+v", c.Audit, plain)
	}
	if v := fixture.Must(s.Verify(ctx, c.ID, nil)); !v.Matches {
		t.Error(v.Differences)
	}
}

func TestADamagedMonitorKeepsItsAlarm(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	id := s.calibration.ID
	for range 2 {
		fixture.Must(s.Records.Monitor(id).Append(ctx, record.NewToken(), func(e *record.MonitorEvent) error {
			e.State.Calibrated(id, new(monitor.Unexplained(true)), time.Now())
			return nil
		}))
	}
	for _, key := range []string{"latest.json", "events/000000000003.json"} {
		s.must(s.Records.Store.Put(ctx, "monitor/"+id+"/"+key, []byte("{")))
	}
	if c := s.wait(s.start("", 0)); !strings.Contains(c.Reason, "coverage alarm") {
		t.Errorf("got %+v", c)
	}
	s.must(s.ResetAlarm(ctx, s.calibration, "someone"))
	if c := s.wait(s.start("", 0)); c.Outcome != record.Cleared {
		t.Errorf("after a reset: %+v", c)
	}
}

func TestAFailedFirstCalibrationCanBeMonitored(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	_, err := s.Calibrate(ctx, s.protocol("name: toy", "name: strict", "error <= 1", "error <= 0.0001"), s.data, nil)
	s.refused(err, "no calibration case clears")
	current := fixture.Must(s.Records.CurrentCalibrations(ctx))
	if uses, err := s.Uses(ctx, &current[0]); len(current) != 2 || err != nil || uses[0].Alarm != "" {
		t.Errorf("%d calibrations, and the newest has %+v: %v", len(current), uses, err)
	}
}
