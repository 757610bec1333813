package play

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/plugins/host"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Rollout is every round of a recorded case, played as a run would, and scored against the truth.
type Rollout struct {
	Scores   conformal.Case
	Features []string
	Actions  []int
	Geometry string
	Caveats  []string
}

// A Known is a recording with its case and its truth.
type Known struct {
	plugin.Recording
	Case  plugin.Case
	Truth plugin.Truth
}

// Know opens a recording, and gets its truth.
func (p Player) Know(ctx context.Context, recording plugin.Recording) (k Known, err error) {
	k.Recording = recording
	if k.Case, err = p.Open(ctx, recording.Source); err == nil {
		k.Truth, err = p.Truth(ctx, recording.Source)
	}
	return k, err
}

// Content changes with anything in the recording that can change a result. Its Digest covers only the measurements,
// and so stays the same when a reference or a noise level is corrected.
func (k Known) Content() string {
	return record.Digest([]any{k.Digest, k.Case, k.Case.Setup.Digest(), array.Bundle{"": k.Truth.Value}.Digest(), k.Truth.Extra.Digest()})
}

// Rollout plays a recording.
func (p Player) Rollout(ctx context.Context, recording Known) (Rollout, error) {
	c, truth := recording.Case, recording.Truth
	g := &Progress{Name: recording.Name, Case: c}
	r := Rollout{Scores: conformal.Case{FullCost: c.FullCost()}, Geometry: c.Geometry, Caveats: c.Caveats}
	for round := range p.Pipeline.Rounds {
		observation, err := p.playRound(ctx, g, recording.Source, round)
		if err != nil {
			return r, fmt.Errorf("round %d: %w", round+1, err)
		}
		if round > 0 && !slices.Equal(r.Features, g.Features()) {
			return r, Failure{fmt.Errorf("the sampler gave the features %q in round %d, after %q; every round needs the same", g.Features(), round+1, r.Features)}
		}
		accuracy, err := p.Accuracy(ctx, c, g.Posterior.Estimate, truth)
		if err != nil {
			return r, err
		}
		r.Features, r.Actions = g.Features(), g.Measured.Actions
		r.Scores.Rounds = append(r.Scores.Rounds, observation)
		r.Scores.Truth = append(r.Scores.Truth, accuracy)
		r.Scores.Cost = append(r.Scores.Cost, g.Cost())
	}
	return r, nil
}

func (p Player) playRound(ctx context.Context, g *Progress, source plugin.Source, round int) (conformal.Observation, error) {
	actions, err := p.Choose(ctx, g, round)
	if err != nil {
		return conformal.Observation{}, err
	}
	measured, err := p.Measure(ctx, plugin.MeasureRequest{Source: source, Actions: actions, Key: recordingKey(source, actions)})
	if err == nil {
		err = g.Add(measured)
	}
	if err != nil {
		return conformal.Observation{}, err
	}
	return p.Assess(ctx, g)
}

// fitTimeout is the least time that a plugin gets to learn.
const fitTimeout = 48 * time.Hour

// Fit lets a plugin learn from recordings.
func (p Player) Fit(ctx context.Context, fitter record.Plugin, training []plugin.Recording) (array.Bundle, error) {
	fitter.Learned, fitter.Timeout = "", max(fitter.Timeout, fitTimeout)
	return call(ctx, p, &fitter, func(f host.Plugin) (array.Bundle, error) { return f.Fit(ctx, p.examples(ctx, training)) })
}

func (p Player) examples(ctx context.Context, training []plugin.Recording) iter.Seq2[plugin.Example, error] {
	return func(yield func(plugin.Example, error) bool) {
		for _, recording := range training {
			example, err := p.example(ctx, recording)
			if !yield(example, err) || err != nil {
				return
			}
		}
	}
}

func (p Player) example(ctx context.Context, recording plugin.Recording) (plugin.Example, error) {
	known, err := p.Know(ctx, recording)
	if err != nil {
		return plugin.Example{}, err
	}
	measured, err := p.MeasureAll(ctx, recording.Source, known.Case)
	return plugin.Example{Case: known.Case, Group: recording.Group, Measured: measured, Truth: known.Truth}, err
}

// Reconstruct samples once from whatever a recording holds.
func (p Player) Reconstruct(ctx context.Context, recording plugin.Recording) (g *Progress, err error) {
	g = &Progress{Name: recording.Name}
	if g.Case, err = p.Open(ctx, recording.Source); err != nil {
		return nil, err
	}
	if g.Measured, err = p.MeasureAll(ctx, recording.Source, g.Case); err != nil {
		return nil, err
	}
	if len(g.Measured.Actions) == 0 {
		return nil, input.Errorf("%s holds no measurements", recording.Name)
	}
	return g, p.Sample(ctx, g)
}
