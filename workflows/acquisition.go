package workflows

import (
	"go.temporal.io/sdk/workflow"

	"github.com/suffice-acq/suffice/activities"
	"github.com/suffice-acq/suffice/internal/core/record"
)

// A Plan is the input of [Acquire]. The rest of the run's request is in the store.
type Plan struct {
	ID       string
	Rounds   int
	Approval bool `json:",omitempty"` // of the stop is needed
	Audited  bool `json:",omitempty"`
	Asks     bool `json:",omitempty"`
	Streams  bool `json:",omitempty"`
	Live     bool `json:",omitempty"` // the case is not a recording, so it is worth completing whatever went wrong
	Queues   Queues
	// OutageRestarts is how many outages of the store the run starts over after.
	OutageRestarts int `json:",omitempty"`
	// Resumed says that an earlier execution may have got further than the store shows.
	Resumed bool `json:",omitempty"`
}

// Queues names the task queues of plugins that have their own.
type Queues struct {
	Instrument string `json:",omitempty"`
	Sampler    string `json:",omitempty"`
}

// An acquisition is a run under way. Its Resumed holds until it is the first to store something.
type acquisition struct {
	Plan
	decided   int              // rounds
	fault     activities.Fault // that ended the rounds
	aftermath activities.Aftermath

	cannotComplete  bool  // there is no case, or its recording is bad
	mayHaveMeasured bool  // an instrument broke off with no answer stored
	suspended       error // that ends this execution, and leaves the run to another
}

// execute runs an activity on a plugin's task queue, or else the workflow's.
func (a *acquisition) execute(ctx workflow.Context, queue string, activity, input, result any) error {
	if a.suspended != nil {
		return a.suspended
	}
	err := workflow.ExecuteActivity(on(ctx, queue), activity, input).Get(ctx, result)
	switch activities.FaultOf(err).Kind {
	case activities.Outage, activities.Behind, activities.TakenOver:
		a.suspended = err
	}
	return err
}

func (a *acquisition) open(ctx workflow.Context) error {
	if err := a.execute(ctx, a.Queues.Instrument, do.Open, a.ID, nil); err != nil {
		a.cannotComplete = activities.FaultOf(err).Kind != activities.Withheld
		return err
	}
	return a.execute(ctx, a.Queues.Sampler, do.Choose, a.ID, nil)
}

// measureAndAssess plays the next round, in two activities if the instrument and the sampler have different workers.
// Otherwise one activity does both, and passes over any quick rounds that decide nothing.
func (a *acquisition) measureAndAssess(ctx workflow.Context) (activities.Assessed, error) {
	round := a.decided
	var played activities.Played
	var err error
	if a.Queues.Instrument == a.Queues.Sampler {
		turn := a.turn(round)
		turn.PlayOn = true
		err = a.execute(ctx, a.Queues.Instrument, do.MeasureAndAssess, turn, &played)
		a.noteMeasuring(played.WasMeasured, err)
		a.Resumed = played.Stored // by an attempt that may have played on
	} else {
		err = a.measure(ctx, round)
		if err == nil {
			err = a.execute(ctx, a.Queues.Sampler, do.Assess, a.turn(round), &played.Assessed)
		}
	}
	if err != nil {
		return played.Assessed, err
	}
	a.Resumed = a.Resumed && played.Stored
	a.decided += played.Passed + 1
	return played.Assessed, nil
}

func (a *acquisition) measure(ctx workflow.Context, round int) error {
	var stored bool
	err := a.execute(ctx, a.Queues.Instrument, do.Measure, a.turn(round), &stored)
	a.noteMeasuring(stored, err)
	return err
}

func (a *acquisition) turn(round int) activities.Turn {
	return activities.Turn{Run: a.ID, Round: round, Repeat: a.Resumed || a.mayHaveMeasured}
}

// noteMeasuring keeps what an attempt to measure means for the next.
func (a *acquisition) noteMeasuring(stored bool, err error) {
	fault := activities.FaultOf(err)
	a.Resumed = a.Resumed && stored
	a.mayHaveMeasured = fault.Kind == activities.Broken && !fault.Measured
	a.cannotComplete = fault.Kind == activities.BadInput && !fault.Measured && !a.Live
}

// confirm puts a round that has cleared to its witness, if it has one, and then to a person. Either can only withhold.
func (a *acquisition) confirm(ctx workflow.Context, round int, hasWitness bool) record.Outcome {
	if !hasWitness {
		return a.approve(ctx, round)
	}
	if err := a.measure(ctx, round+1); err != nil {
		return a.giveUp(err)
	}
	var objection string
	if err := a.execute(ctx, "", do.Testify, activities.Turn{Run: a.ID, Round: round}, &objection); err != nil {
		return a.giveUp(err)
	}
	if objection != "" {
		return a.withhold(objection)
	}
	return a.approve(ctx, round)
}

// approve lets a person confirm the stop, if the protocol asks for that.
func (a *acquisition) approve(ctx workflow.Context, round int) record.Outcome {
	if !a.Approval {
		return record.Cleared
	}
	var objection string
	if err := a.execute(ctx, "", do.AwaitApproval, activities.Turn{Run: a.ID, Round: round}, &objection); err != nil {
		return a.giveUp(err)
	}
	if objection != "" {
		return a.withhold(objection)
	}
	return record.Cleared
}

func (a *acquisition) withhold(reason string) record.Outcome {
	a.fault = activities.Fault{Kind: activities.Withheld, Text: reason}
	return record.Uncertified
}

// giveUp falls back to the complete acquisition wherever there can be one.
func (a *acquisition) giveUp(err error) record.Outcome {
	a.fault = activities.FaultOf(err)
	if a.cannotComplete {
		return record.Failed
	}
	return record.Uncertified
}
