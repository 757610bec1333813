package workflows

import (
	"errors"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/suffice-acq/suffice/activities"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// A Run is the input of [Acquire]. The rest of its request is in the store.
type Run struct {
	ID        string
	Rounds    int
	Stop      conformal.Stop
	Otherwise conformal.Otherwise
	Oversight protocol.Oversight
	Audited   bool
	Alarm     string `json:",omitempty"` // why it is audited, if not by chance
	Asks      bool
	Live      bool // the case is not a recording, so it is worth completing whatever went wrong
	Queues    Queues
	// OutageRestarts is how many outages of the store the run starts over after.
	OutageRestarts int `json:"Patience,omitempty"`
	// Restarted carries on from an earlier execution that could not write its certificate.
	Restarted *record.Status `json:",omitempty"`
}

// Queues names the task queues of plugins that have their own.
type Queues struct {
	Instrument string `json:",omitempty"`
	Sampler    string `json:",omitempty"`
}

// An acquisition is a run under way.
type acquisition struct {
	Run
	operator        *operator
	ending          activities.Ending
	opened          bool      // the case is known, so it can be completed
	mayHaveMeasured bool      // the next actions may have been asked for before, with no answer stored
	outage          error     // of the store
	measured        time.Time // when the latest measurement came in
}

func begin(ctx workflow.Context, run Run) (*acquisition, error) {
	operator, err := listen(ctx, run)
	return &acquisition{Run: run, operator: operator, ending: activities.Ending{Run: run.ID}, mayHaveMeasured: run.Restarted != nil}, err
}

func (a *acquisition) open(ctx workflow.Context) error {
	err := a.operator.cancelOnStop(ctx, func(ctx workflow.Context) error {
		return workflow.ExecuteActivity(on(ctx, a.Queues.Instrument), do.Open, a.ID).Get(ctx, nil)
	})
	if a.opened = err == nil || activities.FaultOf(err).Kind == activities.Withheld; err != nil {
		return err
	}
	return workflow.ExecuteActivity(on(ctx, a.Queues.Sampler), do.Choose, a.ID).Get(ctx, nil)
}

func (a *acquisition) measure(ctx workflow.Context, round int) error {
	take := func(ctx workflow.Context) error {
		var stored bool
		step := activities.Step{Run: a.ID, Round: round, Repeat: a.mayHaveMeasured}
		// A cancelled run waits for the instrument, so that its certificate accounts for all that was stored.
		err := workflow.ExecuteActivity(workflow.WithWaitForCancellation(on(ctx, a.Queues.Instrument), true), do.Measure, step).Get(ctx, &stored)
		a.mayHaveMeasured = a.mayHaveMeasured && stored || err != nil && activities.FaultOf(err).Kind == activities.Broken
		return err
	}
	for {
		err := a.operator.proceed(ctx)
		if err == nil && a.Asks {
			err = a.operator.cancelOnStop(ctx, take)
		} else if err == nil {
			err = take(ctx)
		}
		if err == nil {
			a.measured = workflow.Now(ctx)
			return nil
		}
		if activities.FaultOf(err).Kind != activities.Unsure {
			return measuringError{err}
		}
		a.operator.hold(ctx, record.Unsure) // an operator who resumes vouches that it may be taken again
	}
}

// A measuringError is a fault of the instrument, as opposed to one of the sampler.
type measuringError struct{ error }

func (e measuringError) Unwrap() error { return e.error }

func (a *acquisition) assess(ctx workflow.Context, round int) (reading conformal.Reading, err error) {
	step := activities.Step{Run: a.ID, Round: round}
	timed := workflow.WithScheduleToCloseTimeout(on(ctx, a.Queues.Sampler), a.Oversight.Deadline)
	if err := workflow.ExecuteActivity(timed, do.Assess, step).Get(ctx, &reading); err != nil {
		return reading, err
	}
	// Temporal's timers are coarser than a deadline may be.
	if a.Oversight.Deadline > 0 && a.timeLeft(ctx) <= 0 {
		return reading, errLate
	}
	a.ending.Decided = append(a.ending.Decided, workflow.Now(ctx))
	return reading, nil
}

var errLate = errors.New("the decision missed its deadline")

func (a *acquisition) timeLeft(ctx workflow.Context) time.Duration {
	return a.measured.Add(a.Oversight.Deadline).Sub(workflow.Now(ctx))
}

// approve lets a person confirm the stop, if the protocol asks for that. An audit stops nothing, so it does not ask.
func (a *acquisition) approve(ctx workflow.Context) record.Outcome {
	if !a.Oversight.Approve || a.Audited {
		return record.Cleared
	}
	var limit time.Duration
	if a.Oversight.Deadline > 0 {
		limit = a.timeLeft(ctx)
	}
	switch a.operator.approval(ctx, limit) {
	case record.Approve:
		return record.Cleared
	case record.Refuse:
		return a.withhold("an operator refused the stop")
	}
	return a.withhold("the stop was not approved before the deadline")
}

func (a *acquisition) withhold(reason string) record.Outcome {
	a.ending.Reasons = append(a.ending.Reasons, activities.Fault{Kind: activities.Withheld, Text: reason})
	return record.Uncertified
}

// giveUp falls back to the complete acquisition wherever there can be one.
func (a *acquisition) giveUp(err error) record.Outcome {
	if kind := a.note(err); kind == activities.Outage || !a.opened || kind == activities.BadInput && errors.As(err, new(measuringError)) && !a.Live {
		return record.Failed
	}
	return record.Uncertified
}

// note keeps the reason for the certificate.
func (a *acquisition) note(err error) activities.FaultKind {
	fault := activities.FaultOf(err)
	if a.ending.Reasons = append(a.ending.Reasons, fault); fault.Kind == activities.Outage {
		a.outage, _ = errors.AsType[*temporal.ActivityError](err)
	}
	return fault.Kind
}
