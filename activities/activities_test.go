package activities_test

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"time"

	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"

	"github.com/suffice-acq/suffice/activities"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/storage"
	"github.com/suffice-acq/suffice/storage/memory"
)

// A rig is an ask-and-tell run whose every activity meets a new worker, as after a crash. It needs no plugin.
type rig struct {
	*testing.T
	storage.Store
	run        record.Run
	storeFault error
	sensorErr  error
	cleared    bool // the journal
}

func (r *rig) Create(ctx context.Context, key string, value []byte) error {
	if r.storeFault != nil {
		return r.storeFault
	}
	return r.Store.Create(ctx, key, value)
}

func (r *rig) Hold(ctx context.Context, _ string, _ []string, use func(context.Context) error) error {
	if r.sensorErr != nil {
		return r.sensorErr
	}
	return use(ctx)
}

func (r *rig) ClearSpool(string) error { r.cleared = true; return nil }

func newRig(t *testing.T, opened bool) *rig {
	r := &rig{T: t, Store: memory.New()}
	r.run = record.Records{Store: r}.Run("scan")
	request := record.Request{Format: record.Format, ID: "scan", Pipeline: record.Pipeline{Asks: true}}
	request.Pipeline.Instrument.Timeout = time.Nanosecond // for an answer
	request.Oversight.Deadline = time.Hour
	fixture.Must(r.run.Request().PutIfAbsent(t.Context(), request))
	if opened {
		c := record.Case{Case: plugin.Case{Actions: []plugin.Action{{ID: 7, Cost: 1}}}}
		fixture.Must(r.run.Opened().PutIfAbsent(t.Context(), record.Opened{Case: c}))
		fixture.Must(r.run.FirstActions().PutIfAbsent(t.Context(), []int{7}))
	}
	return r
}

func (r *rig) execute(name string, input any) (converter.EncodedValue, activities.FaultKind) {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(log.NewStructuredLogger(slog.New(slog.DiscardHandler)))
	env := suite.NewTestActivityEnvironment()
	env.SetWorkerOptions(worker.Options{Interceptors: []interceptor.WorkerInterceptor{&activities.Supervisor{Records: r.run.Records}}})
	env.RegisterActivity(activities.New(r.run.Records, nil, r, r, "here"))
	result, err := env.ExecuteActivity(name, input)
	return result, activities.FaultOf(err).Kind
}

func (r *rig) change(change func(*record.Status)) {
	err := fixture.Must(r.run.History(r.Context())).ChangeStatus(r.Context(), func(s *record.Status) error { change(s); return nil })
	if err != nil {
		r.Fatal(err)
	}
}

func TestWhyAMeasurementIsNotTaken(t *testing.T) {
	for want, arrange := range map[activities.FaultKind]func(*rig){
		activities.Withheld:  func(*rig) {}, // nobody answers in time
		activities.Broken:    func(r *rig) { r.sensorErr = errors.New("nobody classified this") },
		activities.Outage:    func(r *rig) { r.storeFault = errors.New("the disk is full") },
		activities.Behind:    func(r *rig) { _ = r.Delete(r.Context(), "runs/scan/case.json") },
		activities.TakenOver: func(r *rig) { r.change(func(s *record.Status) { s.Home = "elsewhere" }) },
		activities.Ended: func(r *rig) {
			r.change(func(s *record.Status) { s.Paused, s.Events = true, []record.Event{{Command: record.Stop}} })
		},
	} {
		r := newRig(t, true)
		arrange(r)
		if _, got := r.execute("Measure", activities.Turn{Run: "scan"}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestADeadlineCountsFromTheStoredMeasurement(t *testing.T) {
	r := newRig(t, true)
	fixture.Must(r.run.Measurement(0).PutIfAbsent(t.Context(), record.Measurement{Ended: time.Now().Add(-2 * time.Hour)}))
	fixture.Must(r.run.Assessment(0).PutIfAbsent(t.Context(), record.Assessment{Decision: record.Decision{Cleared: true}}))
	var objection string
	if result, fault := r.execute("AwaitApproval", activities.Turn{Run: "scan"}); fault != "" || result.Get(&objection) != nil || objection == "" {
		t.Errorf("got %q, %q", objection, fault)
	}
	status := fixture.Must(r.run.History(t.Context())).Status
	if err := status.Obey(record.Event{At: time.Now().Add(-3 * time.Hour), Command: record.Approve}); err == nil {
		t.Error("an operator with a slow clock could still approve")
	}
}

func TestTheFirstEndingStandsAndAnUnstoredJournalStays(t *testing.T) {
	r := newRig(t, false)
	for _, reason := range []string{"the scan cannot be used", "something else"} {
		r.execute("Decide", activities.Proposal{Run: "scan", Outcome: record.Failed, Fault: activities.Fault{Text: reason}})
	}
	r.execute("Certify", activities.Aftermath{Run: "scan"})
	_, fault := r.execute("Finish", "scan")
	if c := fixture.Must(r.run.Certificate().Get(t.Context())); c.Reason != "the scan cannot be used" || fault != "" || r.cleared {
		t.Errorf("got %+v, %q; the journal was cleared: %v", c, fault, r.cleared)
	}
}

func TestAnAskedRunBorrowsNoSetupThatVaries(t *testing.T) {
	for varying, want := range map[bool]activities.FaultKind{false: "", true: activities.BadInput} {
		r, ctx := newRig(t, false), t.Context()
		request := fixture.Must(r.run.Request().Get(ctx))
		request.Calibration, request.Pipeline.Sampler.Queue = "designs", "elsewhere" // so that no sampler is started
		request.Pipeline.Replay.Settings = map[string]any{"varying": varying}
		fixture.Must(0, r.run.Request().Put(ctx, request))
		fixture.Must(0, r.run.Calibration("designs").Put(ctx, record.Calibration{Geometries: []record.Geometry{{}}}))
		if _, got := r.execute("Open", "scan"); got != want {
			t.Errorf("with varying %v, it gives the fault %q", varying, got)
		}
	}
}
