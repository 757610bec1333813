package service_test

import (
	"fmt"
	"testing"

	"github.com/suffice-acq/suffice/activities"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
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
