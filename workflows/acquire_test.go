package workflows_test

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/workflow"

	"github.com/suffice-acq/suffice/activities"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/workflows"
)

var quiet = log.NewStructuredLogger(slog.New(slog.DiscardHandler))

func environment() *testsuite.TestWorkflowEnvironment {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(quiet)
	return suite.NewTestWorkflowEnvironment()
}

// A scene is a run of three rounds with a threshold of 30, offsets of 1, and scripted activities.
type scene struct {
	raw     [3]float64                      // the raw bound of each round
	unusual int                             // the round, from 1, that is unusual
	faults  map[string]activities.FaultKind // by step; each strikes once
	orders  []record.Command                // one a minute
	change  func(*workflows.Run)

	steps   string
	outcome record.Outcome
	claims  bool
	refused int // orders
}

func (s *scene) play(t *testing.T) (steps []string, ending activities.Ending, refused int) {
	env := environment()
	step := func(name string) error {
		steps = append(steps, name)
		kind, strikes := s.faults[name]
		if delete(s.faults, name); strikes {
			return temporal.NewNonRetryableApplicationError("fault", string(kind), nil, activities.Fault{Kind: kind})
		}
		return nil
	}
	for name, fake := range map[string]any{
		"Open":     func(context.Context, string) error { return step("open") },
		"Choose":   func(context.Context, string) error { return nil },
		"Report":   func(context.Context, string, record.Status) error { return nil },
		"Estimate": func(context.Context, string) error { return step("estimate") },
		"Finish":   func(context.Context, string) error { return step("finish") },
		"Certify":  func(_ context.Context, e activities.Ending) error { ending = e; return nil },
		"Measure": func(_ context.Context, at activities.Step) (bool, error) {
			name := strings.Replace(fmt.Sprint("m", at.Round+1), "m0", "rest", 1)
			if at.Repeat {
				name += "?"
			}
			return false, step(name)
		},
		"Assess": func(_ context.Context, at activities.Step) (conformal.Reading, error) {
			reading := conformal.Reading{Estimates: []conformal.Estimate{{Raw: conformal.Number(s.raw[at.Round]), Spread: 1}}}
			if at.Round+1 == s.unusual {
				reading.Unusual = "noisy"
			}
			return reading, step(fmt.Sprint("a", at.Round+1))
		},
		"Audit": func(_ context.Context, would activities.Ending) (record.Blob, error) {
			return "audit", step(fmt.Sprint("audit:", would.Outcome, len(would.Decided)))
		},
	} {
		env.RegisterActivityWithOptions(fake, activity.RegisterOptions{Name: name})
	}
	for i, command := range s.orders {
		env.RegisterDelayedCallback(func() {
			env.UpdateWorkflow(workflows.ControlUpdate, fmt.Sprint(i), &testsuite.TestUpdateCallback{
				OnAccept: func() {}, OnReject: func(error) { refused++ }, OnComplete: func(any, error) {},
			}, workflows.Order{Command: command, By: "operator"})
		}, time.Duration(i)*time.Minute)
	}
	offset := []conformal.Offset{{Lambda: 1}}
	run := workflows.Run{ID: "run", Rounds: 3, Otherwise: conformal.Complete, Stop: conformal.Stop{
		Targets: []conformal.Target{{Metric: "psnr", Threshold: 30}}, Guarantee: conformal.Bounds,
		Warps: make([]conformal.Warp, 1), Offsets: [][]conformal.Offset{offset, offset, offset},
	}}
	if s.change != nil {
		s.change(&run)
	}
	if env.ExecuteWorkflow(workflows.Acquire, run); (env.GetWorkflowError() != nil) != (s.outcome == "") ||
		workflow.IsContinueAsNewError(env.GetWorkflowError()) != (run.OutageRestarts > 0) {
		t.Fatalf("the workflow's error is %v", env.GetWorkflowError())
	}
	return steps, ending, refused
}

func TestAcquire(t *testing.T) {
	type faults = map[string]activities.FaultKind
	type orders = []record.Command
	second, never := [3]float64{20, 32, 40}, [3]float64{20, 25, 31}
	approve := func(r *workflows.Run) { r.Oversight.Approve = true }
	report := func(r *workflows.Run) { r.Otherwise = conformal.Report }
	const stopped, fellBack = "open m1 a1 m2 a2 finish", "open m1 a1 m2 a2 rest estimate finish"

	for name, s := range map[string]scene{
		"it stops at the first round that clears": {raw: second, steps: stopped, outcome: record.Cleared, claims: true},
		"a bound equal to its threshold does not clear": {
			raw: never, steps: "open m1 a1 m2 a2 m3 a3 rest estimate finish", outcome: record.Exhausted},
		"otherwise report": {raw: never, change: report, steps: "open m1 a1 m2 a2 m3 a3 finish", outcome: record.Exhausted, claims: true},
		"thresholds has nothing to report": {
			raw: never, change: func(r *workflows.Run) { report(r); r.Stop.Guarantee = conformal.Thresholds },
			steps: "open m1 a1 m2 a2 m3 a3 finish", outcome: record.Exhausted},
		"an unusual case is completed, though it clears": {raw: second, unusual: 2, change: report, steps: fellBack, outcome: record.Uncertified},
		"a failed round is never skipped":                {raw: second, faults: faults{"a2": activities.Broken}, steps: fellBack, outcome: record.Uncertified},
		"a sensor that timed out": {
			raw: second, faults: faults{"m2": activities.Withheld}, steps: "open m1 a1 m2 rest estimate finish", outcome: record.Uncertified},
		"bad recorded data fails at once": {raw: second, faults: faults{"m1": activities.BadInput}, steps: "open m1 finish", outcome: record.Failed},
		"bad live data is completed": {
			raw: second, faults: faults{"m1": activities.BadInput}, change: func(r *workflows.Run) { r.Live = true },
			steps: "open m1 rest estimate finish", outcome: record.Uncertified},
		"a live case of a new geometry is completed": {
			faults: faults{"open": activities.Withheld}, steps: "open rest estimate finish", outcome: record.Uncertified},
		"an outage of the store leaves the run to be resumed": {raw: second, faults: faults{"m2": activities.Outage}, steps: "open m1 a1 m2"},
		"a scan that is held in memory outwaits an outage": {
			faults: faults{"m1": activities.Outage}, change: func(r *workflows.Run) { r.OutageRestarts = 1 }, steps: "open m1"},
		"a case that cannot be opened": {faults: faults{"open": activities.Broken}, steps: "open finish", outcome: record.Failed},
		"an instrument that stays broken": {
			raw: second, faults: faults{"m1": activities.Broken, "rest?": activities.Broken}, steps: "open m1 rest? finish", outcome: record.Failed},
		"an unsure instrument waits for an operator": {
			raw: second, faults: faults{"m2": activities.Unsure}, orders: orders{record.Approve, record.Resume}, refused: 1,
			steps: "open m1 a1 m2 m2 a2 finish", outcome: record.Cleared, claims: true},
		"an approval counts only when it is asked for": {
			raw: second, change: approve, orders: orders{record.Approve, record.Approve}, refused: 1,
			steps: stopped, outcome: record.Cleared, claims: true},
		"a refusal completes, and never stops later": {
			raw: second, change: approve, orders: orders{record.Resume, record.Refuse}, steps: fellBack, outcome: record.Uncertified},
		"an approval that misses the deadline": {
			raw: second, change: func(r *workflows.Run) { approve(r); r.Oversight.Deadline = time.Minute }, steps: fellBack, outcome: record.Uncertified},
		"pause and resume": {raw: second, orders: orders{record.Pause, record.Resume}, steps: stopped, outcome: record.Cleared, claims: true},
		"a pause holds":    {raw: second, orders: orders{record.Pause, record.Stop}, steps: "open finish", outcome: record.Stopped},
		"a stop certifies nothing, though the round cleared": {
			raw: second, change: approve, orders: orders{record.Resume, record.Cancel}, steps: stopped, outcome: record.Stopped},
		"a refusal outlasts a restart": {
			raw: second, steps: strings.Replace(fellBack, "m1", "m1?", 1), outcome: record.Uncertified,
			change: func(r *workflows.Run) {
				approve(r)
				r.Restarted = &record.Status{Events: []record.Event{{Command: record.Refuse}}}
			}},
		"an audit acquires everything": {
			raw: second, change: func(r *workflows.Run) { r.Audited = true },
			steps: "open m1 a1 m2 a2 rest audit:cleared2 estimate finish", outcome: record.Uncertified},
	} {
		t.Run(name, func(t *testing.T) {
			steps, ending, refused := s.play(t)
			if got := strings.Join(steps, " "); got != s.steps || ending.Outcome != s.outcome || ending.Claims != s.claims || refused != s.refused {
				t.Errorf("got %q, %s, claims %v, %d refused\nwant %q, %s, claims %v, %d refused",
					got, ending.Outcome, ending.Claims, refused, s.steps, s.outcome, s.claims, s.refused)
			}
			if len(ending.Events) < len(s.orders)-refused {
				t.Errorf("the record has only the events %v", ending.Events)
			}
		})
	}
}
