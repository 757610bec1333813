package activities

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/suffice-acq/suffice/internal/core/monitor"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// A stream is an evaluation that meets its cases in order, as a deployed server would. It keeps its monitor and its
// renewals to itself, and is stored as a blob between the steps of its workflow.
type stream struct {
	Monitor monitor.State
	// Calibration is the one in use, with the blobs of its rule and baseline.
	Calibration    record.Calibration
	Rule, Baseline record.Blob
	// Labelled gives the case that ended at each event that the monitor may want for a renewal.
	Labelled map[int]int
	// Done counts the cases so far, and Batches has what became of them, each a gob of []streamed.
	Done    int
	Batches []record.Blob

	cases *casePlayer // under the calibration in use
}

// streamed is what became of one case of a stream.
type streamed struct {
	Case     conformal.Case // without its rounds
	Result   conformal.Result
	Row      Row
	Decision monitor.Decision
	Geometry string
	Unseen   bool // the calibration then in use did not serve that geometry
}

// Stream goes on with a stream, which is empty at first, up to a case. It returns the stream as it is then.
func (a *Activities) Stream(ctx context.Context, survey Survey, sofar record.Blob, to int) (record.Blob, error) {
	study, err := decode[Study](ctx, a, survey.Study)
	if err != nil {
		return "", err
	}
	s, err := a.resumeStream(ctx, study, sofar)
	if err != nil {
		return "", err
	}
	var batch []streamed
	for s.Done < to {
		more, err := a.advance(ctx, study, s, to)
		if err != nil {
			return "", err
		}
		batch = append(batch, more...)
		if plan := s.Monitor.Due(study.Spec); plan != nil {
			if err := a.renewStream(ctx, study, s, *plan); err != nil {
				return "", fmt.Errorf("renewing the calibration after case %d: %w", s.Done, err)
			}
		}
	}
	encoded, err := encode(batch)
	if err != nil {
		return "", err
	}
	blob, err := a.records.Shared().Put(ctx, encoded, ".gob")
	if err != nil {
		return "", err
	}
	s.Batches = append(s.Batches, blob)
	labelled := map[int]int{}
	for _, event := range s.Monitor.Labelled {
		labelled[event] = s.Labelled[event]
	}
	s.Labelled = labelled
	return a.records.Shared().PutJSON(ctx, s)
}

func (a *Activities) resumeStream(ctx context.Context, study *Study, sofar record.Blob) (s *stream, err error) {
	s = &stream{Labelled: map[int]int{}}
	if sofar != "" {
		return s, a.records.JSON(ctx, sofar, s)
	}
	if s.Calibration, err = a.records.Calibration(study.Calibration).Get(ctx); err != nil {
		return nil, err
	}
	if s.Rule, err = a.records.RuleFor(ctx, &s.Calibration, study.Spec); err != nil {
		return nil, err
	}
	s.Baseline, err = a.records.BaselineFor(ctx, &s.Calibration, s.Rule)
	return s, err
}

// shown reports whether the truth of a case is shown. The draw depends on its number alone.
func (s *Study) shown(i int) bool {
	return rand.New(rand.NewPCG(uint64(i), 0x9e3779b97f4a7c15)).Float64() < s.Truths
}

// advance meets some more cases, up to the next whose truth is shown. Until then the correction cannot rise and the
// calibration cannot change, so they can all be played at once.
func (a *Activities) advance(ctx context.Context, study *Study, s *stream, to int) ([]streamed, error) {
	const most = 32
	end := s.Done + 1
	for end < min(to, s.Done+most) && !study.shown(end-1) {
		end++
	}
	rule, err := decode[conformal.Rule](ctx, a, s.Rule)
	if err != nil {
		return nil, err
	}
	baseline, err := decode[monitor.Baseline](ctx, a, s.Baseline)
	if err != nil {
		return nil, err
	}
	rollouts, err := a.playAhead(ctx, study, s, rule, end)
	if err != nil {
		return nil, err
	}
	met := make([]streamed, len(rollouts))
	for i, rollout := range rollouts {
		if met[i], err = s.meet(study, rule, baseline, rollout); err != nil {
			return nil, fmt.Errorf("%s: %w", rollout.Scores.Name, err)
		}
	}
	return met, nil
}

// playAhead plays the next cases as far as their runs would go. It plays no round of one whose run could neither
// claim nor teach anything.
func (a *Activities) playAhead(ctx context.Context, study *Study, s *stream, rule *conformal.Rule, end int) ([]round.Rollout, error) {
	stop, err := rule.Corrected(s.Monitor.Correction(study.Spec, study.Truths))
	if err != nil {
		return nil, err
	}
	if s.cases == nil {
		s.cases = a.newCasePlayer(study.under(&s.Calibration))
	}
	rollouts := make([]round.Rollout, end-s.Done)
	work, ctx := errgroup.WithContext(ctx)
	work.SetLimit(runtime.GOMAXPROCS(0))
	for at, recording := range study.Played[s.Done:end] {
		c, err := s.cases.prepare(ctx, s.Done+at)
		if err != nil {
			return nil, cmp.Or(work.Wait(), fmt.Errorf("playing %s: %w", recording.Name, err))
		}
		rollouts[at] = round.NewRollout(c.Case)
		study.name(&rollouts[at], recording)
		ignored := s.Monitor.Alarm() != nil && !study.shown(s.Done+at)
		if _, unseen := s.Calibration.Geometry(c.Case.Geometry); ignored || unseen != nil {
			continue
		}
		enough := func(r round.Rollout) bool {
			study.name(&r, recording)
			_, ended, err := rule.Follow(r.Scores, stop)
			return ended || err != nil // the error comes again when the case is met
		}
		work.Go(func() (err error) {
			if rollouts[at], err = a.rolloutUntil(ctx, c, enough); err != nil {
				return fmt.Errorf("playing %s: %w", recording.Name, err)
			}
			study.name(&rollouts[at], recording)
			return nil
		})
	}
	return rollouts, work.Wait()
}

// under is the study with the plugins as a calibration fitted and probed them, and with its geometries. A renewal changes those.
func (s *Study) under(c *record.Calibration) *Study {
	var learned []record.Blob
	for _, fitter := range c.Pipeline.Fitters() {
		learned = append(learned, fitter.Learned)
	}
	current := *s
	current.Pipeline, current.LongestSeries = withLearned(s.Pipeline, learned), c.LongestSeries()
	current.Pipeline.Probe, current.Pipeline.Geometries = c.Pipeline.Probe, c.GeometryNames()
	return &current
}

// meet takes the next case through the monitor.
func (s *stream) meet(study *Study, rule *conformal.Rule, baseline *monitor.Baseline, rollout round.Rollout) (streamed, error) {
	number, c := s.Done, rollout.Scores
	s.Done++
	delta := s.Monitor.Correction(study.Spec, study.Truths)
	run := monitor.Run{Calibration: s.Calibration.ID, Spec: study.Spec, Chance: study.Truths, Drawn: study.shown(number)}
	result := conformal.Result{Unusual: true, Covered: true, Cost: c.FullCost}
	played := len(c.Rounds) > 0
	if played {
		stop, err := rule.Corrected(delta)
		if err != nil {
			return streamed{}, err
		}
		if result, _, err = rule.Follow(c, stop); err != nil {
			return streamed{}, err
		}
		if run.Signals, err = signalsOf(rule, &s.Calibration, rollout); err != nil {
			return streamed{}, err
		}
		run.Claims = result.Claims()
	}
	decision := s.Monitor.End(baseline, run)
	if run.Drawn && played {
		s.Monitor.Learn(baseline, monitor.Truth{Run: decision, Spec: study.Spec, Covered: result.Covered, Complete: true})
		s.Labelled[decision.Event] = number
	}
	if decision.Audited {
		result = conformal.Result{Round: result.Round, Unusual: result.Unusual && played, Covered: true, Cost: c.FullCost, Truth: result.Truth}
	}

	row := newRow(study.Played[number], c, study.Pipeline.MetricNames(), study.Spec, result)
	if decision.Audited {
		row.Outcome = record.Uncertified
	}
	row.Audited, row.Correction, row.Withheld = run.Drawn, delta, decision.Withheld != ""
	c.Rounds, c.Truth, c.Checks = nil, nil, nil
	_, unseen := s.Calibration.Geometry(rollout.Geometry)
	return streamed{c, result, row, decision, rollout.Geometry, unseen != nil}, nil
}

// signalsOf gives the signals of the run that a played case would be.
func signalsOf(rule *conformal.Rule, c *record.Calibration, rollout round.Rollout) (monitor.Signals, error) {
	if !slices.Equal(rollout.Features, c.Features) {
		return nil, fmt.Errorf("the sampler gave the features %q, and was calibrated with %q", rollout.Features, c.Features)
	}
	uncorrected, _, err := rule.Follow(rollout.Scores, rule.Stop())
	if err != nil {
		return nil, err
	}
	return monitor.TraceOf(c.Pipeline.MetricNames(), c.Features, rollout.Scores, rollout.Levels, uncorrected).Signals(), nil
}
