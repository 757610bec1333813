package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Scene asks the run's instrument to draw its result, or its latest round if it has not ended.
// It is nil if there is no estimate yet, or if the instrument draws nothing. It samples nothing and shows no truth.
func (s *Service) Scene(ctx context.Context, id string) (*plugin.Scene, error) {
	run, err := s.readStoredRun(ctx, id)
	if err != nil || run.resultRounds() == 0 {
		return nil, err
	}
	last := run.resultRounds() - 1
	a, err := run.acquisition(ctx, last+1)
	if err != nil {
		return nil, err
	}
	result, err := s.Records.Bundle(ctx, run.Rounds[last].Estimate)
	if err != nil {
		return nil, err
	}
	request := plugin.DrawRequest{Source: run.source, Case: a.Case, Measured: a.Measured, Estimate: result["estimate"], SD: result["sd"]}
	request.Bounds, request.Certified = run.boundsAt(last)
	return s.draw(ctx, run.pipeline, request)
}

func (s *Service) draw(ctx context.Context, pipeline *record.Pipeline, request plugin.DrawRequest) (*plugin.Scene, error) {
	scene, err := optional(s.speaker(pipeline).Draw(ctx, request))
	scene.Sentence = cmp.Or(scene.Sentence, plainSentence(pipeline, request))
	if err != nil || scene.Sentence == "" && len(scene.Layers) == 0 {
		return nil, err
	}
	return &scene, nil
}

// plainSentence serves a small estimate with named elements, whose greatest error is bounded.
func plainSentence(pipeline *record.Pipeline, request plugin.DrawRequest) string {
	values, err := array.Values[float64](request.Estimate)
	if err != nil || len(values) > api.MaxValue || len(values) != len(request.Case.Components) {
		return ""
	}
	var numbers []conformal.Number
	var components []api.Component
	for i, v := range values {
		numbers, components = append(numbers, conformal.Number(v)), append(components, api.Component(request.Case.Components[i]))
	}
	for _, metric := range pipeline.Metrics {
		bound, isBounded := request.Bounds[metric.Name]
		coversAll := metric.Builtin && metric.Info.Name == "max-error" && metric.Settings["mask"] == nil && metric.Settings["region"] == nil
		if isBounded && coversAll {
			limit := strings.TrimSpace(record.Figure(bound) + " " + metric.Info.UnitIn(request.Case))
			return fmt.Sprintf("each within %s of %s", limit, record.Place(numbers, components))
		}
	}
	return ""
}

// Scenes draws each round of a run that has been assessed, with the truth if a recording still holds it.
// It samples again, since samples are not stored. There are none if the instrument draws no map.
func (s *Service) Scenes(ctx context.Context, id string) (scenes []plugin.Scene, err error) {
	if latest, err := s.Scene(ctx, id); latest == nil || len(latest.Layers) == 0 {
		return nil, err
	}
	run, err := s.readStoredRun(ctx, id)
	if err != nil {
		return nil, err
	}
	truth, err := s.recordedTruth(ctx, run)
	if err != nil {
		return nil, err
	}
	index := -1
	err = s.resample(ctx, run, run.resultRounds(), func(a *round.Acquisition) error {
		index++
		if run.Rounds[index].Witness { // one that contradicted, and so came before a completion
			return nil
		}
		request := plugin.DrawRequest{
			Source: run.source, Case: a.Case, Measured: a.Measured, Estimate: a.Posterior.Estimate, Samples: a.Posterior.Samples, Truth: truth,
		}
		request.Bounds, request.Certified = run.boundsAt(index)
		scene, err := s.speaker(run.pipeline).Draw(ctx, request)
		scenes = append(scenes, scene)
		return err
	})
	return scenes, err
}

// Posteriors samples each round of a run again.
func (s *Service) Posteriors(ctx context.Context, id string) (posteriors []plugin.Posterior, err error) {
	run, err := s.readStoredRun(ctx, id)
	if err != nil {
		return nil, err
	}
	rounds := slices.IndexFunc(run.Rounds, func(r Round) bool { return r.Completion || r.Witness })
	if rounds < 0 {
		rounds = len(run.Rounds)
	}
	err = s.resample(ctx, run, rounds, func(a *round.Acquisition) error {
		posteriors = append(posteriors, a.Posterior)
		return nil
	})
	return posteriors, err
}

// resample shows the acquisition after each of a run's first rounds, with its posterior.
func (s *Service) resample(ctx context.Context, run storedRun, rounds int, show func(*round.Acquisition) error) error {
	a, err := run.acquisition(ctx, 0)
	if err != nil {
		return err
	}
	player := s.player(run.pipeline)
	player.Policy, player.Metrics, player.Rounds = nil, nil, make([]float64, rounds)
	for _, err := range player.Play(ctx, a, run.history.FromStore()) {
		if err != nil {
			return err
		}
		if err := show(a); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) recordedTruth(ctx context.Context, run storedRun) (array.Array, error) {
	if run.request.Data == "" {
		return array.Array{}, nil
	}
	truth, err := s.player(run.pipeline.Replaying()).Truth(ctx, run.source)
	if input.IsError(err) {
		return array.Array{}, nil
	}
	return truth.Value, err
}

// boundsAt gives what the certificate claims, if it is about this round, and otherwise the provisional bounds.
// A run that ended without a claim has none for its result.
func (r storedRun) boundsAt(index int) (bounds map[string]float64, certified bool) {
	given := r.Rounds[index].Provisional
	if r.Certificate != nil && index == r.resultRounds()-1 {
		given = record.Limits(*r.Certificate)
		certified = len(given) > 0
	}
	return finiteOnly(given), certified
}

func finiteOnly(numbers map[string]conformal.Number) map[string]float64 {
	finite := map[string]float64{}
	for name, number := range numbers {
		if number.IsFinite() {
			finite[name] = float64(number)
		}
	}
	return finite
}
