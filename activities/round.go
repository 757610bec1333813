package activities

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Played is a round that has been measured and assessed.
type Played struct {
	Assessed
	WasMeasured bool `json:",omitempty"` // before
	// Passed counts the rounds that the same activity played before this one. None of them ended the rounds.
	Passed int `json:",omitempty"`
}

// playFor is how long an activity goes on beginning rounds. It is well within [HeartbeatTimeout], so that an attempt
// which Temporal has given up for dead never begins a round beside the next attempt.
const playFor = time.Second

// MeasureAndAssess is [Activities.Measure] and then [Activities.Assess], for plugins that share their workers.
// An activity costs more than a quick round does, so it plays on until the workflow has something to decide.
func (a *Activities) MeasureAndAssess(ctx context.Context, turn Turn) (Played, error) {
	began := time.Now()
	turn.Repeat = turn.isRepeat(ctx)
	for passed := 0; ; passed++ {
		var isLast bool
		played, err := withRunUntil(ctx, a, turn.Run, turn.interrupts, func(ctx context.Context, r *run) (Played, error) {
			isLast = turn.Round+1 >= len(r.request.Pipeline.Rounds)
			return a.playRound(ctx, r, turn)
		})
		played.Passed = passed
		ends := err != nil || played.Cleared || played.Reason != "" || isLast
		// Whoever stored this decision first may have begun the next round, which the workflow then marks as a repeat.
		if ends || played.Stored || !turn.PlayOn || time.Since(began) > playFor {
			return played, err
		}
		turn.Round++
		turn.Repeat = false
	}
}

func (a *Activities) playRound(ctx context.Context, r *run, turn Turn) (Played, error) {
	wasMeasured, fresh, err := a.measure(ctx, r, turn)
	if err != nil {
		return Played{}, err
	}
	var early *draft
	if fresh != nil {
		if early, err = a.assessWhileStoring(ctx, r, turn.Round, *fresh); err != nil {
			return Played{}, err
		}
	}
	r.history.Post()
	played := Played{WasMeasured: wasMeasured}
	switch {
	case early == nil:
		played.Assessed, err = a.assessStored(ctx, r, turn.Round)
	case early.err != nil:
		err = early.err
	default:
		played.Assessed, err = r.putDecision(ctx, r.history.Rounds[turn.Round], early.assessment)
	}
	if err != nil {
		return Played{}, afterMeasuring{err}
	}
	return played, nil
}

// A draft is what came of assessing a step before it was in the store.
type draft struct {
	assessment record.Assessment
	err        error
}

// assessWhileStoring stores a round's measurements, and lets the sampler work on them meanwhile. There is no draft
// if this worker lacks the earlier rounds, or if other values were stored first.
func (a *Activities) assessWhileStoring(ctx context.Context, r *run, round int, measured plugin.Measurements) (*draft, error) {
	step := record.Step{Round: round, Measurement: record.Measurement{Actions: measured.Actions, Ended: time.Now()}}
	stored, stands := *r.history, false
	storing, untilFailure := errgroup.WithContext(ctx)
	storing.Go(func() (err error) {
		stands, err = putMeasured(ctx, &stored, round, measured)
		stored.Post()
		return err
	})
	var early *draft
	if r.memory.keepMeasured(round+1, measured) {
		assessment, err := a.assess(untilFailure, r, step)
		early = &draft{assessment, err}
	}
	if err := storing.Wait(); err != nil {
		return nil, err
	}
	*r.history = stored
	if !stands {
		r.memory = memory{}
		return nil, nil
	}
	return early, nil
}

// An afterMeasuring error is no fault of the instrument's.
type afterMeasuring struct{ error }

func (e afterMeasuring) Unwrap() error { return e.error }
