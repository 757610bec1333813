package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/internal/core/split"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// A Trial is recorded cases, played through every round against their truths. It claims nothing.
type Trial struct {
	Protocol string             `json:"protocol"`
	Targets  []conformal.Target `json:"targets"`
	Alpha    float64            `json:"alpha"`
	Cases    []TrialCase        `json:"cases"`
	// Groups counts the subjects or places in the data, and GroupsNeeded those that a calibration needs at least.
	Groups       int `json:"groups"`
	GroupsNeeded int `json:"groups_needed"`
	// Learning says what the plugins had learned from, if any of them learns.
	Learning string `json:"learning,omitempty"`
}

// A TrialCase is how one case fared.
type TrialCase struct {
	Name   string `json:"name"`
	Digest string `json:"digest"`
	// MetAt is the cost of the first round whose truth meets every target.
	MetAt    *float64 `json:"met_at"`
	FullCost float64  `json:"full_cost"`
	Unit     string   `json:"unit,omitempty"`
	// MetAtSeconds and FullSeconds are those costs as times, if the instrument gives them.
	MetAtSeconds float64      `json:"met_at_seconds,omitempty"`
	FullSeconds  float64      `json:"full_seconds,omitempty"`
	Rounds       []TrialRound `json:"rounds"`
	Baselines    []TrialRound `json:"baselines,omitempty"` // the field's usual ways to measure less
}

// A TrialRound is an estimate, judged against the truth.
type TrialRound struct {
	Name  string                      `json:"name,omitempty"` // of a baseline
	Cost  float64                     `json:"cost"`
	Truth map[string]conformal.Number `json:"truth"`
}

// Meets reports whether the truth meets every target.
func (r TrialRound) Meets(targets []conformal.Target) bool {
	return !slices.ContainsFunc(targets, func(t conformal.Target) bool { return !t.Met(float64(r.Truth[t.Metric])) })
}

// A PlayedCase is a [TrialCase] with its arrays.
type PlayedCase struct {
	TrialCase
	Case              plugin.Case
	Truth             array.Array   // NaN where it is not known
	Estimates, SDs    []array.Array // by round
	BaselineEstimates []array.Array
	// Scenes has one for each round, if they were asked for and the instrument draws.
	Scenes []plugin.Scene
}

// TrialOptions say which cases are played, and who sees them.
type TrialOptions struct {
	First int // how many cases to play; 0 for all
	Drawn int // how many of them get scenes
	// Played gets each case in turn, and the number that will be played.
	Played func(c PlayedCase, of int) error
}

// Trial plays recorded cases. It needs no calibration, and stores no result.
func (s *Service) Trial(ctx context.Context, p *protocol.Protocol, data string, options TrialOptions) (Trial, error) {
	t := Trial{Protocol: p.Name, Targets: p.Spec.Targets, Alpha: p.Spec.Alpha}
	pipeline, err := s.Resolve(ctx, p)
	if err != nil {
		return t, err
	}
	if data, err = locate(data, false); err != nil {
		return t, err
	}
	pipeline = pipeline.Replaying()
	go s.plugins.Warm(ctx, s.Records.Spec(pipeline.Sampler))
	recordings, err := s.player(pipeline).List(ctx, plugin.ListRequest{Path: data})
	if err != nil {
		return t, err
	}
	pupils := s.newPupils(p, pipeline, recordings)
	t.Groups, t.GroupsNeeded = pupils.groups, split.Shares{Training: pupils.share, Needed: conformal.GroupsNeeded(p.Spec)}.LeastGroups()
	if options.First > 0 {
		recordings = recordings[:min(options.First, len(recordings))]
	}
	starts := map[string]array.Bundle{} // of the next case of each series
	for i, recording := range recordings {
		labelled, err := s.player(pipeline).Label(ctx, recording)
		if err != nil {
			return t, fmt.Errorf("a trial needs complete recordings with their truth: %w", err)
		}
		var played PlayedCase
		err = pupils.play(ctx, recording, func(player round.Player) (err error) {
			player.Start = starts[recording.Group]
			if played, err = s.PlayCase(ctx, pipeline, player, labelled, t.Targets, i < options.Drawn); err == nil && labelled.Case.Series {
				starts[recording.Group], err = player.HandOver(ctx, labelled.Case, player.FromRecording(recording.Source))
			}
			return err
		})
		if err != nil {
			return t, fmt.Errorf("%s: %w", recording.Name, err)
		}
		if err := options.Played(played, len(recordings)); err != nil {
			return t, err
		}
		t.Cases = append(t.Cases, played.TrialCase)
	}
	t.Learning = pupils.describe()
	return t, nil
}

// PlayCase plays every round of a case with a pipeline's player, and the field's usual ways beside them.
func (s *Service) PlayCase(
	ctx context.Context, pipeline *record.Pipeline, player round.Player, c round.LabelledCase, targets []conformal.Target, drawn bool,
) (PlayedCase, error) {
	truth, err := c.Truth.WithGaps()
	if err != nil {
		return PlayedCase{}, err
	}
	played := PlayedCase{
		TrialCase: TrialCase{Name: c.Name, Digest: c.Digest, FullCost: c.Case.FullCost(), Unit: c.Case.Unit}, Case: c.Case, Truth: truth,
	}
	played.FullSeconds = played.FullCost * c.Case.SecondsPerCost
	judge := func(name string, cost float64, estimate array.Array) (TrialRound, error) {
		scores, err := player.Accuracy(ctx, c.Case, estimate, c.Truth)
		judged := TrialRound{name, cost, map[string]conformal.Number{}}
		for k, score := range scores {
			judged.Truth[pipeline.Metrics[k].Name] = conformal.Number(score)
		}
		return judged, err
	}
	unscored := player // no bound is made, so no sample needs a score
	unscored.Metrics = nil
	a := player.Begin(c.Case)
	for _, err := range unscored.Play(ctx, a, player.FromRecording(c.Source)) {
		if err != nil {
			return played, err
		}
		judged, errJudge := judge("", a.Cost(), a.Posterior.Estimate)
		result, errResult := a.Result()
		if err := cmp.Or(errJudge, errResult); err != nil {
			return played, err
		}
		played.Rounds, played.Estimates, played.SDs = append(played.Rounds, judged), append(played.Estimates, result["estimate"]), append(played.SDs, result["sd"])
		if played.MetAt == nil && judged.Meets(targets) {
			played.MetAt, played.MetAtSeconds = &judged.Cost, judged.Cost*c.Case.SecondsPerCost
		}
		if !drawn {
			continue
		}
		scene, err := s.draw(ctx, pipeline, plugin.DrawRequest{
			Source: c.Source, Case: a.Case, Measured: a.Measured, Estimate: result["estimate"], SD: result["sd"], Samples: a.Posterior.Samples, Truth: c.Truth.Value,
		})
		if err != nil {
			return played, err
		}
		if drawn = scene != nil; drawn {
			played.Scenes = append(played.Scenes, *scene)
		}
	}
	all, err := player.MeasureAll(ctx, c.Source, c.Case)
	if err != nil {
		return played, err
	}
	baselines, err := optional(s.speaker(pipeline).Baselines(ctx, plugin.BaselinesRequest{Case: c.Case, Measured: all}))
	if err != nil {
		return played, err
	}
	for _, b := range baselines {
		judged, err := judge(b.Name, c.Case.Cost(b.Actions), b.Estimate)
		if err != nil {
			return played, fmt.Errorf("%s: %w", b.Name, err)
		}
		played.Baselines, played.BaselineEstimates = append(played.Baselines, judged), append(played.BaselineEstimates, b.Estimate)
	}
	return played, nil
}
