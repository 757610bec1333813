// Package trial lets tests play recorded cases through plugins, in process.
package trial

import (
	"context"
	"fmt"
	"testing"

	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/plugintest"
)

// Settings are a plugin's, as a protocol would give them.
type Settings = map[string]any

// Make makes a plugin.
func Make(t testing.TB, d plugin.Definition, settings Settings, learned array.Bundle) plugin.Any {
	t.Helper()
	return fixture.Must(d.Make(t.Context(), plugin.Config{Settings: fixture.Must(d.Info.CheckSettings(settings)), Learned: learned}))
}

// Examples measures every case of a file completely.
func Examples(t testing.TB, instrument plugin.Definition, settings Settings, path string) []plugin.Example {
	t.Helper()
	return fixture.Must(plugintest.Replay(t.Context(), Make(t, instrument, settings, nil), path, 1<<30))
}

// Fit lets a plugin learn.
func Fit(t testing.TB, d plugin.Definition, examples []plugin.Example) array.Bundle {
	t.Helper()
	return fixture.Must(Make(t, d, nil, nil).Fit(t.Context(), func(yield func(plugin.Example, error) bool) {
		for _, example := range examples {
			if !yield(example, nil) {
				return
			}
		}
	}))
}

// Take returns some of the measurements of an example.
func Take(example plugin.Example, actions ...int) plugin.Measurements {
	return fixture.Must(round.FromMemory(example.Measured)(context.Background(), 0, actions))
}

// A Pipeline is what plays a case.
type Pipeline struct {
	Sampler plugin.Sampler
	Policy  plugin.Policy
	Metrics []plugin.Definition
	Rounds  []float64
}

// Scores plays every round of the examples.
func (p Pipeline) Scores(t testing.TB, examples []plugin.Example) conformal.Scores {
	t.Helper()
	var scores conformal.Scores
	player := round.Player{Sampler: p.Sampler, Policy: p.Policy, Rounds: p.Rounds}
	for _, d := range p.Metrics {
		scores.Metrics = append(scores.Metrics, d.Info.Name)
		player.Metrics = append(player.Metrics, Make(t, d, nil, nil))
	}
	for i, e := range examples {
		rollout := fixture.Must(player.Rollout(t.Context(), e.Case, e.Truth, round.FromMemory(e.Measured)))
		rollout.Scores.Name, rollout.Scores.Group = fmt.Sprint(i), e.Group
		scores.Features = rollout.Features
		scores.Cases = append(scores.Cases, rollout.Scores)
	}
	return scores
}

// MeanTruth is the mean of a metric's true values at a round.
func MeanTruth(scores conformal.Scores, round, metric int) (mean float64) {
	for _, c := range scores.Cases {
		mean += c.Truth[round][metric] / float64(len(scores.Cases))
	}
	return mean
}

// Conform runs the conformance suite on an instrument and on other plugins of its model, with the file that write makes.
func Conform(t *testing.T, write func(t *testing.T) (path string), instrument plugin.Definition, others ...plugin.Definition) {
	for _, d := range append([]plugin.Definition{instrument}, others...) {
		t.Run(d.Info.Name, func(t *testing.T) {
			plugintest.Test(t, d, plugintest.Subject{
				Data: func(plugin.Info) (string, error) { return write(t), nil },
				Examples: func(context.Context, plugin.Info) ([]plugin.Example, error) {
					return Examples(t, instrument, nil, write(t)), nil
				},
			})
		})
	}
}
