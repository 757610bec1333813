package service_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/temporal/engine/embedded"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/storage"
	"github.com/suffice-acq/suffice/storage/memory"
)

var stories = flag.Int("stories", 10, "how many seeded stories TestARunEndsAsItsModelSays plays")

// A model is what the manual says of an ask-and-tell run with rounds of 4 of 16 readings. It knows of no process,
// engine or backup, which is the point: none of them may change how a run ends.
type model struct {
	clearsAt      int // rounds
	needsApproval bool

	measured                     int // rounds
	asking, awaiting, completing bool
	paused, alarmed              bool
	commands                     []record.Command
	outcome                      record.Outcome // once it has ended
	cost                         float64
}

// proceed asks the next question, unless the run is held.
func (m *model) proceed() {
	if !m.paused && !m.awaiting && m.outcome == "" {
		m.asking = true
	}
}

func (m *model) tell(late bool) {
	m.asking = false
	if m.completing {
		m.cost, m.outcome = 16, record.Uncertified
		return
	}
	m.measured++
	m.cost += 4
	switch {
	case late:
		m.completing = true
	case m.measured == m.clearsAt && m.needsApproval:
		m.awaiting = true
	case m.measured == m.clearsAt:
		m.claim()
	}
	m.proceed()
}

func (m *model) claim() {
	if m.alarmed {
		m.completing = true
	} else {
		m.outcome = record.Cleared
	}
}

func (m *model) withhold() {
	m.awaiting, m.completing = false, true
	m.proceed()
}

// obey reports whether the command is accepted.
func (m *model) obey(command record.Command) bool {
	switch {
	case command == record.Pause && !m.awaiting:
		m.paused = true
	case command == record.Resume && (m.paused || !m.awaiting):
		m.paused = false
	case command == record.Approve && m.awaiting:
		m.awaiting = false
		m.claim()
	case command == record.Refuse && m.awaiting:
		m.withhold()
	case command == record.Stop || command == record.Cancel:
		m.outcome = record.Stopped
	default:
		return false
	}
	m.commands = append(m.commands[:len(m.commands):len(m.commands)], command)
	m.proceed()
	return true
}

func (m *model) state() record.State {
	switch {
	case m.outcome != "":
		return record.Ended
	case m.awaiting:
		return record.AwaitingApproval
	case m.paused:
		return record.Paused
	}
	return record.Running
}

// isShownBy reports whether a run has come to rest where the model has.
func (m *model) isShownBy(run service.Run) bool {
	if run.State != m.state() || m.outcome != "" {
		return run.State == m.state()
	}
	isAssessed := len(run.Rounds) == m.measured && (m.completing || m.measured == 0 || run.Rounds[m.measured-1].Assessed)
	return isAssessed && (run.Question != nil) == m.asking && (run.Completing != "") == m.completing
}

// A story is one run, and all that befalls it.
type story struct {
	*site
	model
	random   *rand.Rand
	edits    []string
	readings array.Array
	backup   storage.Store
	backedUp model
}

func copyOf(ctx context.Context, store storage.Store) storage.Store {
	copied := memory.New()
	for entry := range store.List(ctx, "", "") {
		if value, err := store.Get(ctx, entry.Key); err == nil {
			_ = copied.Put(ctx, entry.Key, value) // its key came from a store
		}
	}
	return copied
}

// reopen starts a process of the site's home on a store.
func (s *site) reopen(store storage.Store) {
	opened := service.New(s.Home, store, service.Options{Embedded: embedded.Start, Builtins: s.builtins})
	s.Service = opened
	s.Cleanup(func() {
		if s.Service == opened {
			s.must(opened.Close())
		}
	})
}

func (s *story) launch() {
	fixture.Must(s.Start(s.Context(), service.Start{Protocol: s.protocol(s.edits...), ID: "run"}))
}

// settle waits for the run to be where the model is.
func (s *story) settle() (last service.Run) {
	ctx, cancel := context.WithTimeout(s.Context(), 5*time.Minute)
	defer cancel()
	err := s.Watch(ctx, "run", func(run service.Run) bool { last = run; return !s.isShownBy(run) })
	if err != nil || !s.isShownBy(last) {
		s.Fatalf("the model is %+v, but the run is %+v: %v", s.model, last, err)
	}
	return last
}

func (s *story) answer(q *service.Question, late bool) {
	values := array.Bundle{"y": s.readings.Rows(q.Actions)}
	if late { // as if it had been told two hours ago
		run := s.Records.Run("run")
		told := fixture.Must(run.Blobs().PutMeasurement(s.Context(), plugin.Measurements{Actions: q.Actions, Values: values}))
		told.Ended = told.Ended.Add(-2 * time.Hour)
		s.must(run.Measurement(q.Round-1).Put(s.Context(), told))
	} else {
		s.must(s.Tell(s.Context(), "run", q.Round, values))
	}
	s.tell(late)
}

func (s *story) command(command record.Command) {
	err := s.Control(s.Context(), "run", command, "operator")
	if accepted := s.obey(command); accepted != (err == nil) {
		s.Fatalf("%s gave %v in %+v", command, err, s.model)
	}
}

// kill ends the run's process, lets something happen meanwhile, and resumes the run in another.
func (s *story) kill(store storage.Store, meanwhile func()) {
	s.must(s.Close())
	s.reopen(store)
	meanwhile()
	s.launch()
}

func (s *story) step(run service.Run) string {
	ctx, store, q := s.Context(), s.Records.Store, run.Question
	switch roll := s.random.IntN(20); {
	case roll < 5 && q != nil:
		s.answer(q, false)
		return "tell"
	case roll < 7 && q != nil:
		s.answer(q, false)
		s.kill(store, func() {})
		return "tell, and kill at once"
	case roll == 7 && q != nil:
		s.kill(store, func() { s.answer(q, true) })
		return "kill, and miss the deadline of a decision"
	case roll < 4 && s.awaiting:
		s.kill(store, func() {
			s.must(fixture.Must(s.History(ctx, "run")).ChangeStatus(ctx, func(status *record.Status) error {
				status.Approval = &record.Approval{Due: time.Now().Add(-time.Hour)}
				return nil
			}))
		})
		s.withhold()
		return "kill, and miss the deadline of an approval"
	case roll == 8 || roll == 9:
		s.backup, s.backedUp = copyOf(ctx, store), s.model
		return "back up"
	case roll == 10 && s.backup != nil:
		s.restore()
		return "restore"
	case roll == 11 && !s.alarmed:
		s.raiseAlarm()
		s.alarmed = true
		return "alarm"
	case roll == 12 && s.random.IntN(3) == 0:
		s.must(s.Close())
		s.reopen(store)
		s.await("run", service.Interrupted)
		s.command(record.Cancel)
		return "kill, and cancel"
	case roll == 13 && s.random.IntN(3) == 0:
		s.command(record.Stop)
		return "stop"
	}
	command := []record.Command{record.Pause, record.Pause, record.Resume, record.Approve, record.Approve, record.Refuse}[s.random.IntN(6)]
	s.command(command)
	return string(command)
}

func (s *story) raiseAlarm() {
	fixture.Must(s.Records.Monitor(s.calibration.ID).Append(s.Context(), "alarm", func(e *record.MonitorEvent) error {
		e.State.Events++
		e.State.Alarms = append(e.State.Alarms, api.Alarm{Kind: "drift", Causes: []api.Cause{{}}})
		return nil
	}))
}

// restore puts the backup under an engine that has seen the run go further, perhaps to its end.
func (s *story) restore() {
	s.model = s.backedUp
	s.kill(s.backup, func() {})
	s.backup = nil
}

func (s *story) play(undisturbed record.Certificate) {
	s.launch()
	s.proceed()
	for run := s.settle(); s.outcome == ""; run = s.settle() {
		s.Log(s.step(run))
	}
	c := s.wait("run")
	var commands []record.Command
	for _, event := range c.Events {
		commands = append(commands, event.Command)
	}
	bounds := undisturbed.Bounds
	if s.outcome != record.Cleared {
		bounds = nil
	}
	if got, want := []any{c.Outcome, c.Cost, *c.Spent, c.Bounds, commands}, []any{s.outcome, s.cost, s.cost, bounds, s.commands}; !reflect.DeepEqual(got, want) {
		s.Errorf("the certificate says %v, and the model %v: %s", got, want, c.Reason)
	}
	if v := fixture.Must(s.Verify(s.Context(), "run", nil)); !v.Matches {
		s.Error(v.Differences)
	}
	if s.backup != nil {
		s.Log("restore after the end")
		s.restore()
		s.play(undisturbed)
	}
}

func TestARunEndsAsItsModelSays(t *testing.T) {
	s := newSite(t) // its process hosts the engine throughout
	calibrated := copyOf(t.Context(), s.Records.Store)
	const target, tighter = "error <= 1", "error <= 0.7"
	var undisturbed []record.Certificate
	for number := 0; number < 10 && len(undisturbed) < 3; number++ {
		if c := s.wait(s.start("", number, target, tighter)); c.Outcome == record.Cleared && len(c.Rounds) > 1 {
			undisturbed = append(undisturbed, c)
		}
	}
	for seed := range *stories {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			c := undisturbed[seed%len(undisturbed)]
			one := &story{
				site:     &site{T: t, Service: s.Service, builtins: s.builtins, calibration: s.calibration},
				model:    model{clearsAt: len(c.Rounds), needsApproval: seed%4 != 0},
				random:   rand.New(rand.NewPCG(uint64(seed), 0)),
				readings: fixture.Must(array.Load(filepath.Join(s.unseen, c.Case))),
			}
			one.edits = append(adding(fmt.Sprint("deadline: 1h\napprove: ", one.needsApproval)), "use: meter", "use: ask, replay: meter", target, tighter)
			one.reopen(copyOf(t.Context(), calibrated))
			one.play(c)
		})
	}
}
