package record_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/storage/memory"
)

func newRun(t *testing.T, format int) record.Run {
	run := record.Records{Store: memory.New()}.Run("scan")
	fixture.Must(run.Request().PutIfAbsent(t.Context(), record.Request{Format: format, ID: "scan"}))
	return run
}

func TestAPauseOutlastsAnApproval(t *testing.T) {
	now := time.Now()
	for _, c := range []struct {
		commands string
		after    time.Duration
		want     string
	}{
		{"", 0, "awaiting-approval"},
		{"", time.Minute, "paused"},
		{"refuse", 0, "paused"},
		{"resume", 0, "awaiting-approval"},
		{"resume refuse", 0, "running"},
		{"approve refuse", 0, "it is paused"},
		{"approve", time.Minute, "it is paused, and the time for an approval has passed"},
		{"stop approve", 0, "it is running"},
		{"jump", 0, `there is no command "jump"`},
	} {
		status := record.Status{Paused: true, Approval: &record.Approval{Due: now.Add(time.Second)}}
		var err error
		for command := range strings.FieldsSeq(c.commands) {
			err = status.Obey(record.Event{At: now.Add(c.after), Command: record.Command(command)})
		}
		got := status.State(now.Add(c.after))
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%q after %v: got %q, want %q", c.commands, c.after, got, c.want)
		}
	}
}

func TestWritersAgreeOnOneOrder(t *testing.T) {
	run, ctx := newRun(t, record.Format), t.Context()
	const writers = 16
	errs := make([]error, writers)
	var all sync.WaitGroup
	for i := range writers {
		h := fixture.Must(run.History(ctx))
		all.Go(func() {
			errs[i] = h.ChangeStatus(ctx, func(s *record.Status) error {
				if i == writers/2 {
					s.Closing = &record.Closing{Rounds: len(s.Events)}
					return nil
				}
				return s.Obey(record.Event{By: fmt.Sprint(i), Command: record.Pause})
			})
		})
	}
	all.Wait()
	accepted := 0
	for _, err := range errs {
		if err == nil {
			accepted++
		}
	}
	if s := fixture.Must(run.History(ctx)).Status; s.Number != accepted || len(s.Events) != accepted-1 || s.Closing.Rounds != len(s.Events) {
		t.Errorf("%d changes were accepted, and left %+v; the others gave %v", accepted, s, errors.Join(errs...))
	}
}

func TestAnOpenRunOfFormat1KeepsItsPause(t *testing.T) {
	run, ctx := newRun(t, 0), t.Context()
	body := map[string]any{"events": []record.Event{{By: "night shift", Command: record.Pause}}, "state": "paused"}
	text := fmt.Appendf(nil, `{"format":1,"sha256":%q,"body":%s}`, record.Digest(body), fixture.Must(json.Marshal(body)))
	if err := run.Store.Put(ctx, "runs/scan/status.json", text); err != nil {
		t.Fatal(err)
	}
	h := fixture.Must(run.History(ctx))
	if !h.Status.Paused {
		t.Errorf("got %+v", h.Status)
	}
	if err := h.ChangeStatus(ctx, func(s *record.Status) error { return s.Obey(record.Event{Command: record.Resume}) }); err != nil {
		t.Fatal(err)
	}
	if s := fixture.Must(run.History(ctx)).Status; s.Paused || len(s.Events) != 2 {
		t.Errorf("after a resume: %+v", s)
	}
}
