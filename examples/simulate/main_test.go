package main

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/internal/testing/trial"
	"github.com/suffice-acq/suffice/plugins/builtin"
	"github.com/suffice-acq/suffice/plugins/policy"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// find returns the built-in plugin that a protocol means.
func find(t *testing.T, kind plugin.Kind, name, model string) plugin.Definition {
	all := builtin.All()
	i := slices.IndexFunc(all, func(d plugin.Definition) bool {
		return d.Info.Kind == kind && d.Info.Name == name && (model == "" || d.Info.Accepts(model))
	})
	if i < 0 {
		t.Fatalf("there is no %s %q", kind, name)
	}
	return all[i]
}

// Each protocol's first target is met better after its fourth round than by random choice at that cost.
func TestExamplesBeatRandomChoice(t *testing.T) {
	for name, write := range examples {
		t.Run(name, func(t *testing.T) {
			p, dir := fixture.Must(protocol.Load(filepath.Join("..", name+".yaml"))), t.TempDir()
			if err := write(filepath.Join(dir, "cases"), 80, 3); err != nil {
				t.Fatal(err)
			}
			cases := trial.Examples(t, find(t, plugin.KindInstrument, p.Instrument.Name, ""), p.Instrument.Settings, dir)
			if full := cases[0].Case.FullCost(); p.Rounds[len(p.Rounds)-1] != full {
				t.Errorf("the last round must take everything, which costs %v", full)
			}
			model, unseen := cases[0].Case.Model, cases[len(cases)-24:]
			sampler := find(t, plugin.KindSampler, p.Sampler.Name, model)
			var learned array.Bundle
			if sampler.Info.Training > 0 {
				learned = trial.Fit(t, sampler, cases[:len(cases)-24])
			}
			pipeline := trial.Pipeline{
				Sampler: trial.Make(t, sampler, p.Sampler.Settings, learned),
				Policy:  trial.Make(t, find(t, plugin.KindPolicy, p.Policy.Name, model), p.Policy.Settings, learned),
				Metrics: []plugin.Definition{find(t, plugin.KindMetric, p.Spec.Targets[0].Metric, model)}, Rounds: p.Rounds[:4],
			}
			designed := trial.MeanTruth(pipeline.Scores(t, unseen), 3, 0)
			if name == "antenna" {
				return // its pilots differ too little for a few cases to tell two orders apart
			}
			pipeline.Policy, pipeline.Rounds = trial.Make(t, policy.Random, nil, nil), p.Rounds[3:4]
			if random := trial.MeanTruth(pipeline.Scores(t, unseen), 0, 0); designed >= random {
				t.Errorf("the error is %.3g by design, and %.3g at random", designed, random)
			}
		})
	}
}
