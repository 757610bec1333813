package workflows_test

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/workflow"

	"github.com/suffice-acq/suffice/activities"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/workflows"
)

var quiet = log.NewStructuredLogger(slog.New(slog.DiscardHandler))

func environment() *testsuite.TestWorkflowEnvironment {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(quiet)
	return suite.NewTestWorkflowEnvironment()
}

// A scene is a run of three rounds with scripted activities. What operators and clocks do is tested with real ones.
type scene struct {
	clears    int                             // the round, from 1, that does
	unusual   int                             // likewise
	stored    string                          // the steps that an earlier execution has stored
	faults    map[string]activities.FaultKind // by step
	objection string                          // to the stop
	witness   string                          // agrees, contradicts, or "" for none
	plan      workflows.Plan

	steps    string
	suspends bool // the execution ends with no certificate
	again    bool // it starts over
}

func (s *scene) play() (steps []string, err error) {
	env := environment()
	step := func(name string) error {
		steps = append(steps, name)
		if kind, strikes := s.faults[name]; strikes {
			return temporal.NewNonRetryableApplicationError("fault", string(kind), nil, activities.Fault{Kind: kind})
		}
		return nil
	}
	var outcome record.Outcome
	for name, fake := range map[string]any{
		"Open":          func(context.Context, string) error { return step("open") },
		"Choose":        func(context.Context, string) error { return nil },
		"Estimate":      func(context.Context, string) error { return step("estimate") },
		"Finish":        func(context.Context, string) error { return step("finish") },
		"Halt":          func(context.Context, activities.Aftermath) error { return step("halt") },
		"Audit":         func(context.Context, string) (record.Blob, error) { return "audit", step("audit") },
		"AwaitApproval": func(context.Context, activities.Turn) (string, error) { return s.objection, step("approval") },
		"Measure": func(_ context.Context, at activities.Turn) (bool, error) {
			name := strings.Replace(fmt.Sprint("m", at.Round+1), "m0", "rest", 1)
			stored := strings.Contains(s.stored, name)
			if at.Repeat {
				name += "?"
			}
			return stored, step(name)
		},
		"Assess": func(_ context.Context, at activities.Turn) (activities.Assessed, error) {
			name := fmt.Sprint("a", at.Round+1)
			decision := record.Decision{Cleared: at.Round+1 == s.clears}
			if at.Round+1 == s.unusual {
				decision.Reason = "noisy"
			}
			return activities.Assessed{Decision: decision, Stored: strings.Contains(s.stored, name), Witness: s.witness != ""}, step(name)
		},
		"Testify": func(context.Context, activities.Turn) (string, error) {
			return strings.TrimPrefix(s.witness, "agrees"), step("witness")
		},
		"Decide": func(_ context.Context, p activities.Proposal) (activities.Decided, error) {
			outcome = p.Outcome
			return activities.Decided{Completes: outcome != record.Failed && (outcome != record.Cleared || s.plan.Audited)}, nil
		},
		"Certify": func(_ context.Context, aftermath activities.Aftermath) (record.Outcome, error) {
			if aftermath.Failed {
				outcome = record.Failed
			}
			return outcome, step(outcome)
		},
	} {
		env.RegisterActivityWithOptions(fake, activity.RegisterOptions{Name: name})
	}
	s.plan.ID, s.plan.Rounds, s.plan.Queues.Sampler = "run", 3, "gpu" // which keeps measuring and assessing apart
	env.ExecuteWorkflow(workflows.Acquire, s.plan)
	return steps, env.GetWorkflowError()
}

func TestAcquire(t *testing.T) {
	type faults = map[string]activities.FaultKind
	type plan = workflows.Plan
	const fellBack = " rest estimate uncertified finish"
	for name, s := range map[string]scene{
		"it stops at the first round that clears":        {clears: 2, steps: "open m1 a1 m2 a2 cleared finish"},
		"no round clears":                                {steps: "open m1 a1 m2 a2 m3 a3 rest estimate exhausted finish"},
		"an unusual case is completed, though it clears": {clears: 2, unusual: 2, steps: "open m1 a1 m2 a2" + fellBack},
		"a failed round is never skipped":                {clears: 2, faults: faults{"a1": activities.Broken}, steps: "open m1 a1" + fellBack},
		"a sensor that timed out":                        {faults: faults{"m2": activities.Withheld}, steps: "open m1 a1 m2" + fellBack},
		"bad recorded data fails at once":                {faults: faults{"m1": activities.BadInput}, steps: "open m1 failed finish"},
		"bad live data is completed":                     {faults: faults{"m1": activities.BadInput}, plan: plan{Live: true}, steps: "open m1" + fellBack},
		"a live case of a new geometry is completed":     {faults: faults{"open": activities.Withheld}, steps: "open" + fellBack},
		"a case that cannot be opened":                   {faults: faults{"open": activities.Broken}, steps: "open failed finish"},
		"an instrument that stays broken":                {faults: faults{"m1": activities.Broken, "rest?": activities.Broken}, steps: "open m1 rest? failed finish"},
		"an approved stop":                               {clears: 1, plan: plan{Approval: true}, steps: "open m1 a1 approval cleared finish"},
		"a refusal completes, and never stops later":     {clears: 1, plan: plan{Approval: true}, objection: "no", steps: "open m1 a1 approval" + fellBack},
		"a witness comes before approval":                {clears: 3, witness: "agrees", plan: plan{Approval: true}, steps: "open m1 a1 m2 a2 m3 a3 m4 witness approval cleared finish"},
		"a witness that contradicts completes":           {clears: 1, witness: "contradicts", steps: "open m1 a1 m2 witness" + fellBack},
		"an audit acquires everything":                   {clears: 1, plan: plan{Audited: true}, steps: "open m1 a1 rest audit estimate cleared finish"},
		"a scanner is stopped before its certificate":    {clears: 1, plan: plan{Streams: true}, steps: "open m1 a1 halt cleared finish"},
		"a resumed run may have measured once more":      {clears: 3, plan: plan{Resumed: true}, stored: "m1 a1", steps: "open m1? a1 m2? a2 m3 a3 cleared finish"},
		"but not if it died while assessing":             {clears: 2, plan: plan{Resumed: true}, stored: "m1", steps: "open m1? a1 m2 a2 cleared finish"},

		"an outage of the store leaves the run to be resumed": {faults: faults{"m2": activities.Outage}, steps: "open m1 a1 m2", suspends: true},
		"a run that another home has taken is left alone":     {faults: faults{"a1": activities.TakenOver}, steps: "open m1 a1", suspends: true},
		"a scan that is held in memory outwaits an outage": {
			faults: faults{"m1": activities.Outage}, plan: plan{OutageRestarts: 1}, steps: "open m1", suspends: true, again: true},
		"a store that was restored is gone on from": {faults: faults{"m2": activities.Behind}, steps: "open m1 a1 m2", suspends: true, again: true},
	} {
		t.Run(name, func(t *testing.T) {
			steps, err := s.play()
			if got := strings.Join(steps, " "); got != s.steps || (err != nil) != s.suspends || workflow.IsContinueAsNewError(err) != s.again {
				t.Errorf("got %q, %v\nwant %q", got, err, s.steps)
			}
		})
	}
}

// With shared workers one activity plays several rounds, and an attempt that died may have got beyond its first.
func TestAnActivityPlaysOn(t *testing.T) {
	env := environment()
	results := map[int]activities.Played{
		0: {Passed: 2},
		3: {Assessed: activities.Assessed{Stored: true}, WasMeasured: true},
		4: {},
		5: {Assessed: activities.Assessed{Decision: record.Decision{Cleared: true}}, Passed: 1},
	}
	var steps []string
	note := func(name string, at activities.Turn) {
		steps = append(steps, fmt.Sprint(name, at.Round, " ", at.Repeat))
	}
	for name, fake := range map[string]any{
		"MeasureAndAssess": func(_ context.Context, at activities.Turn) (activities.Played, error) {
			note("play", at)
			return results[at.Round], nil
		},
		"AwaitApproval": func(_ context.Context, at activities.Turn) (string, error) {
			note("approve", at)
			return "", nil
		},
		"Decide": func(_ context.Context, p activities.Proposal) (activities.Decided, error) {
			steps = append(steps, fmt.Sprint(p.Outcome, " after ", p.Rounds))
			return activities.Decided{}, nil
		},
		"Open":    func(context.Context, string) error { return nil },
		"Choose":  func(context.Context, string) error { return nil },
		"Certify": func(context.Context, activities.Aftermath) (record.Outcome, error) { return record.Cleared, nil },
		"Finish":  func(context.Context, string) error { return nil },
	} {
		env.RegisterActivityWithOptions(fake, activity.RegisterOptions{Name: name})
	}
	env.ExecuteWorkflow(workflows.Acquire, workflows.Plan{ID: "run", Rounds: 9, Approval: true})
	const want = "play0 false, play3 false, play4 true, play5 false, approve6 false, cleared after 7"
	if got := strings.Join(steps, ", "); got != want || env.GetWorkflowError() != nil {
		t.Errorf("got %q, %v\nwant %q", got, env.GetWorkflowError(), want)
	}
}
