package record

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Probe is one first round, with what a pipeline's plugins made of it when they were calibrated.
// Added plugins must answer it alike before anything rests on that calibration: see [round.Answers].
type Probe struct {
	Case    Case  `json:"case"`
	Actions []int `json:"actions"`
	Values  Blob  `json:"values"`
	Answers Blob  `json:"answers"`
	// Machine stands for the one on which the answers repeat exactly. It is empty if they did not.
	Machine string `json:"machine,omitempty"`
}

func thisMachine() string {
	name, _ := os.Hostname() // machines without one count as the same
	return Digest(name)[:12]
}

// Added names the added plugins that shape a pipeline's scores.
func (p *Pipeline) Added() (names []string) {
	plugins := p.Fitters()
	for i := range p.Metrics {
		plugins = append(plugins, &p.Metrics[i].Plugin)
	}
	for _, one := range plugins {
		if one.IsAdded() && !slices.Contains(names, one.String()) {
			names = append(names, one.String())
		}
	}
	return names
}

// NewProbe plays the first round of a recorded case twice.
func (r Records) NewProbe(ctx context.Context, player round.Player, source plugin.Source) (*Probe, error) {
	c, err := player.Open(ctx, source)
	if err != nil {
		return nil, err
	}
	actions, err := player.Choose(ctx, player.Begin(c), 0)
	if err != nil {
		return nil, err
	}
	measured, err := player.FromRecording(source)(ctx, 0, actions)
	if err != nil {
		return nil, err
	}
	measured.Unavailable = nil
	var answers [2]round.Answers
	for i := range answers {
		if answers[i], err = player.Answer(ctx, c, measured); err != nil {
			return nil, err
		}
	}
	probe := &Probe{Actions: measured.Actions}
	if answers[0].Equal(answers[1]) {
		probe.Machine = thisMachine()
	}
	if probe.Case, err = r.Shared().PutCase(ctx, c); err != nil {
		return nil, err
	}
	if probe.Values, err = r.Shared().PutBundle(ctx, measured.Values); err != nil {
		return nil, err
	}
	probe.Answers, err = r.Shared().PutJSON(ctx, answers[0])
	return probe, err
}

// ErrChanged says that plugins fail their probe. It comes wrapped in an input error.
var ErrChanged = errors.New("no longer answers as it did when it was calibrated")

// CheckProbe asks the plugins again.
func (r Records) CheckProbe(ctx context.Context, player round.Player, pipeline *Pipeline) error {
	if pipeline.Probe == nil {
		return nil
	}
	then, now, err := r.answers(ctx, player, pipeline.Probe)
	if err != nil {
		return err
	}
	mustRepeat := pipeline.Probe.Machine == thisMachine()
	if then.Equal(now) || !mustRepeat && then.Resemble(now) {
		return nil
	}
	return input.Errorf("%s %w, so something that it reads has changed; calibrate again", strings.Join(pipeline.Added(), " or "), ErrChanged)
}

// RepeatsProbe reports whether the plugins answer just as they did, as they must to play a stored run again.
// The player may lack its policy or its metrics.
func (r Records) RepeatsProbe(ctx context.Context, player round.Player, pipeline *Pipeline) (bool, error) {
	if pipeline.Probe == nil {
		return true, nil
	}
	then, now, err := r.answers(ctx, player, pipeline.Probe)
	if player.Policy == nil {
		then.Next = nil
	}
	if player.Metrics == nil {
		then.Scores = nil
	}
	return then.Equal(now), err
}

func (r Records) answers(ctx context.Context, player round.Player, probe *Probe) (then, now round.Answers, err error) {
	c, err := r.Case(ctx, probe.Case)
	if err != nil {
		return then, now, err
	}
	values, err := r.Bundle(ctx, probe.Values)
	if err != nil {
		return then, now, err
	}
	if err := r.JSON(ctx, probe.Answers, &then); err != nil {
		return then, now, err
	}
	now, err = player.Answer(ctx, c, plugin.Measurements{Actions: probe.Actions, Values: values})
	return then, now, err
}
