package service_test

import (
	"context"
	"errors"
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

func (s *site) startAsking(id, settings string) {
	_, err := s.Start(s.Context(), service.Start{Protocol: s.protocol("use: meter", "use: ask, replay: meter"+settings), ID: id})
	s.must(err)
}

func (s *site) question(id string) *service.Question {
	return fixture.Must(s.Ask(s.Context(), id)).Question
}

func (s *site) answer(q *service.Question) array.Bundle {
	return array.Bundle{"y": fixture.Must(array.Load(filepath.Join(s.unseen, "patient-000.npy"))).Rows(q.Actions)}
}

func TestAskAndTellEqualsReplay(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	replayed := s.wait(s.start("", 0))
	s.startAsking("field", "")
	first := s.question("field")

	s.restart()
	if again := s.question("field"); !reflect.DeepEqual(again, first) {
		t.Errorf("after a restart it asks %+v, and before %+v", again, first)
	}
	s.refused(s.Tell(ctx, "field", 1, array.Bundle{"y": array.New([]float64{1})}), "but needs 4")
	s.refused(s.Tell(ctx, "field", 2, s.answer(first)), "no question for round 2")
	s.must(s.Tell(ctx, "field", 1, s.answer(first)))
	s.startAsking("field", "")
	for q := s.question("field"); q != nil; q = s.question("field") {
		s.must(s.Tell(ctx, "field", q.Round, s.answer(q)))
	}
	s.must(s.Tell(ctx, "field", 1, s.answer(first)))
	s.refused(s.Tell(ctx, "field", 1, array.Bundle{"y": array.New([]float64{1, 2, 3, 4})}), "other values")
	if c := s.wait("field"); c.Outcome != record.Cleared || !reflect.DeepEqual(c.Bounds, replayed.Bounds) {
		t.Errorf("got %+v, want %+v", c, replayed)
	}
}

func TestAnotherHomeLeavesARunThatIsServed(t *testing.T) {
	s := newSite(t)
	s.startAsking("field", "")
	s.question("field")
	other := service.New(t.TempDir(), s.Records.Store, service.Options{Builtins: s.builtins}) // it has no engine to drive one with
	defer other.Close()
	fixture.Must(other.Start(t.Context(), service.Start{Protocol: s.protocol("use: meter", "use: ask, replay: meter"), ID: "field"}))
	s.must(other.Control(t.Context(), "field", record.Stop, "tester"))
	if c := fixture.Must(other.Wait(t.Context(), "field")); c.Outcome != record.Stopped {
		t.Errorf("got %+v", c)
	}
}

func TestASilentSensorEndsTheRunUncertified(t *testing.T) {
	s := newSite(t)
	s.startAsking("field", ", timeout: 50ms")
	if c := s.wait("field"); c.Outcome != record.Uncertified || !strings.Contains(c.Reason, "round 1 was not answered in time") {
		t.Errorf("got %+v", c)
	}
	s.refused(s.Tell(t.Context(), "field", 1, array.Bundle{"y": array.New([]float64{1, 2, 3, 4})}), "too late")
}

func TestARunThatEndsFreesItsSensor(t *testing.T) {
	s := newSite(t)
	exclusive := s.protocol("use: meter", "use: ask, replay: meter, exclusive: true")
	_, err := s.Start(t.Context(), service.Start{Protocol: exclusive})
	s.refused(err, "the instrument's settings")
	fixture.Must(s.Calibrate(t.Context(), exclusive, s.data, nil))
	s.startAsking("first", ", exclusive: true")
	s.question("first")
	s.startAsking("second", ", exclusive: true")
	briefly, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	if run, err := s.Ask(briefly, "second"); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("both runs ask for the meter: %+v, %v", run.Question, err)
	}
	s.must(s.Control(t.Context(), "first", record.Stop, "tester"))
	if q := s.question("second"); q == nil || q.Round != 1 {
		t.Errorf("the second run asks %+v", q)
	}
}
