package service_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/activities"
	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
)

func TestRowsAreWhatRunsDo(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	e := fixture.Must(s.EvaluateWith(ctx, s.protocol(), s.unseen, activities.EvaluateOptions{Scores: true}, nil))
	if len(e.Rows) != 10 || len(e.Scores.Cases) != 10 {
		t.Fatalf("10 cases gave %d rows and %d scores", len(e.Rows), len(e.Scores.Cases))
	}
	for i, row := range e.Rows[:3] {
		c := s.wait(s.start("", i))
		if row.Case != fmt.Sprintf("patient-%03d.npy", i) || row.Outcome != c.Outcome || row.Cost != c.Cost || row.Bounds["error"] != float64(c.Bounds["error"]) {
			t.Errorf("the row is %+v, and the certificate %+v", row, c)
		}
	}
	fixture.Must(s.Evaluate(ctx, s.protocol(), s.unseen, nil))
	if kept := fixture.Must(s.Records.Evaluations(ctx, s.calibration.ID)); len(kept) != 2 || kept[0].Data != s.unseen || !kept[0].At.After(kept[1].At) {
		t.Errorf("two evaluations left %+v", kept)
	}
}

func TestAStreamRaisesTheAlarmAndRenewsWithoutTouchingTheStore(t *testing.T) {
	s, ctx, data := newSiteWithProcesses(t), t.Context(), t.TempDir()
	s.must(writeToys(data, 160, 16, 5))
	paths := fixture.Must(filepath.Glob(filepath.Join(data, "*")))
	for _, path := range paths[30:] { // every reading is 20 too high, and so is the truth
		values := fixture.Must(readToy(path))
		floats.AddConst(20, values)
		s.must(array.Save(path, array.New(values)))
	}
	stream := func(truths float64) activities.Evaluation {
		return fixture.Must(s.EvaluateWith(ctx, s.protocol(), data, activities.EvaluateOptions{Stream: true, Truths: truths}, nil))
	}
	cleared := func(rows []activities.Row) int {
		return len(slices.DeleteFunc(slices.Clone(rows), func(r activities.Row) bool { return r.Outcome != record.Cleared }))
	}

	blind, plain := stream(0), fixture.Must(s.Evaluate(ctx, s.protocol(), data, nil))
	for i, row := range blind.Rows[:30] {
		if !reflect.DeepEqual(row.Bounds, plain.Rows[i].Bounds) {
			t.Errorf("before the change, the stream gave %+v and the evaluation %+v", row, plain.Rows[i])
		}
	}
	if a := blind.Alarm; a == nil || a.Since.Run < 25 || a.Raised.Run > 60 || cleared(blind.Rows[60:]) > 0 || plain.Drift.At != a.Raised.Run {
		t.Errorf("with no truths: the alarm is %+v, and %d later cases cleared", a, cleared(blind.Rows[60:]))
	}
	if told := stream(0.4); len(told.Stream.Renewals) == 0 || told.Stream.Alarm != "" || cleared(told.Rows[120:]) < 10 || told.Coverage < 0.8 {
		t.Errorf("with truths: coverage %v, %d of the last 40 cleared, and %+v", told.Coverage, cleared(told.Rows[120:]), told.Stream)
	}
	if _, current, err := s.Calibrated(ctx, s.protocol()); err != nil || current.ID != s.calibration.ID || s.wait(s.start("", 0)).Outcome != record.Cleared {
		t.Errorf("the stream changed the store: %v", err)
	}
}

func TestStrataAreCalibratedAndNamedApart(t *testing.T) {
	s, ctx, data := newSite(t), t.Context(), t.TempDir()
	for seed, name := range []string{"north", "south"} {
		s.must(os.Mkdir(filepath.Join(data, name), 0o700))
		s.must(writeToys(filepath.Join(data, name), 15, 16, uint64(10+seed)))
	}
	p := s.protocol("alpha:", "strata: folder\nalpha:", "error <= 1", "error <= 2")
	summary := fixture.Must(s.Summarise(ctx, fixture.Must(s.Calibrate(ctx, p, data, nil)), p.Spec))
	run := func(folder string) record.Certificate {
		return s.wait(fixture.Must(s.Start(ctx, service.Start{Protocol: p, Data: folder})))
	}
	c := run(filepath.Join(data, "south"))
	if !slices.Equal(summary.Strata, []string{"north", "south"}) || !strings.Contains(c.Promise, `stratum "south"`) || !fixture.Must(s.Verify(ctx, c.ID, nil)).Matches {
		t.Errorf("the strata are %q, and a run in one gave %+v", summary.Strata, c)
	}
	if c := run(s.unseen); !strings.Contains(c.Reason, "no cases of the stratum") {
		t.Errorf("in another folder: %+v", c)
	}
}
