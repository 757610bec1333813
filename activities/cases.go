package activities

import (
	"context"

	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/sdk/array"
)

// A casePlayer readies the cases of a study: with the fit that plays each, its outages, and its start within a series.
type casePlayer struct {
	activities *Activities
	study      *Study
	starts     map[int]array.Bundle // by case, as far as they have been worked out
	before     []int                // see [Study.predecessors]; nil until a case of a series needs it
	probed     bool
}

// A readyCase is all that a rollout needs.
type readyCase struct {
	round.LabelledCase
	player  round.Player
	measure round.MeasureFunc
	key     func() []any // covers all that shapes the rollout; nil if that is not worth caching
}

func (a *Activities) newCasePlayer(study *Study) *casePlayer {
	return &casePlayer{activities: a, study: study, starts: map[int]array.Bundle{}}
}

// prepare readies the i-th played case. Only a calibration rehearses outages: an evaluation takes its cases as they are.
func (p *casePlayer) prepare(ctx context.Context, i int) (c readyCase, err error) {
	if !p.probed {
		if err := p.activities.records.CheckProbe(ctx, p.activities.studyPlayer(p.study), &p.study.Pipeline); err != nil {
			return c, err
		}
		p.probed = true
	}
	study, recording := p.study.forCase(i), p.study.Played[i]
	c.player = p.activities.studyPlayer(study)
	if c.LabelledCase, err = c.player.Label(ctx, recording); err != nil {
		return c, err
	}
	if c.Case.Series {
		if c.player.Start, err = p.start(ctx, i); err != nil {
			return c, err
		}
	}
	outages, name := 0.0, recording.Digest
	if study.Tuning > 0 {
		outages = study.Pipeline.Outages
	}
	if c.Case.Series && outages > 0 {
		name = recording.Group // a sensor stays down for a whole series
	}
	if study.Tuning > 0 && study.Pipeline.Sampler.Info.Rehearses {
		c.player.Start = round.WithRehearsal(c.player.Start, name)
	}
	if !study.Pipeline.IsLight() {
		labelled, start := c.LabelledCase, c.player.Start
		c.key = func() []any {
			return []any{rolloutKey(&study.Pipeline), labelled.Content(), start.Digest(), outages, name}
		}
	}
	c.Case, c.measure = round.WithOutages(c.Case, c.player.FromRecording(recording.Source), outages, name)
	return c, nil
}

// start is the state that the case before the i-th in its series hands over. It is empty for the first.
func (p *casePlayer) start(ctx context.Context, i int) (array.Bundle, error) {
	if start, ok := p.starts[i]; ok {
		return start, nil
	}
	if p.before == nil {
		p.before = p.study.predecessors()
	}
	if p.before[i] < 0 {
		return nil, nil
	}
	c, err := p.prepare(ctx, p.before[i])
	if err != nil {
		return nil, err
	}
	p.starts[i], err = c.player.HandOver(ctx, c.Case, c.measure)
	return p.starts[i], err
}

// predecessors gives, for each played case, the one before it in its series, or -1 if it begins one.
func (s *Study) predecessors() []int {
	before, series := make([]int, len(s.Played)), map[string][]int{}
	for i, recording := range s.Played {
		sofar := series[recording.Group]
		if len(sofar) == 0 || len(sofar) == s.LongestSeries {
			before[i], series[recording.Group] = -1, []int{i}
			continue
		}
		before[i], series[recording.Group] = sofar[len(sofar)-1], append(sofar, i)
	}
	return before
}
