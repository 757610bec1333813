package activities

import (
	"context"
	"slices"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/core/split"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// MaxCases limits a calibration or an evaluation.
const MaxCases = 1_000_000

// A Study is the plan of a calibration or an evaluation. It is kept in the store, since it names files.
type Study struct {
	Protocol string
	Pipeline record.Pipeline // with a replay instrument
	// Fingerprint is that of the protocol, whose instrument may be a live one.
	Fingerprint record.Fingerprint
	Spec        conformal.Spec
	Data        string
	Calibration string // that is being evaluated
	EvaluateOptions

	Training []plugin.Recording
	Played   []plugin.Recording // the tuning cases first
	Tuning   int
	// SeenGroups counts the evaluated groups that share a subject or place with the calibration.
	SeenGroups int
}

// EvaluateOptions say how to evaluate.
type EvaluateOptions struct {
	// Scores asks for the scores of the cases.
	Scores bool `json:",omitempty"`
}

// A Survey is a study whose cases have been listed.
type Survey struct {
	Study record.Blob
	Cases int // to be played
}

// Split lists a study's cases, and gives each group its side.
func (a *Activities) Split(ctx context.Context, plan record.Blob) (Survey, error) {
	study, err := a.list(ctx, plan)
	if err != nil {
		return Survey{}, err
	}
	shares := split.Shares{Tuning: study.Pipeline.Split.Tuning, Needed: conformal.GroupsNeeded(study.Spec), Pilots: study.Pipeline.Split.Pilots}
	for _, fitter := range study.Pipeline.Fitters() {
		shares.Training = max(shares.Training, fitter.Info.Training)
	}
	if chosen := study.Pipeline.Split.Training; chosen > 0 && shares.Training > 0 {
		shares.Training = chosen
	}
	if shares.Shown, err = a.records.Shown(study.Protocol).Get(ctx); err != nil && !record.IsMissing(err) {
		return Survey{}, err
	}
	sides, err := split.ByGroup(study.Played, shares)
	if err != nil {
		return Survey{}, input.Errorf("%s: %w", study.Data, err)
	}
	study.Training, study.Played, study.Tuning = sides.Training, slices.Concat(sides.Tuning, sides.Calibration), len(sides.Tuning)
	return a.survey(ctx, study)
}

// Admit lists the cases to evaluate, and refuses any that the calibration has seen.
func (a *Activities) Admit(ctx context.Context, plan record.Blob) (Survey, error) {
	study, err := a.list(ctx, plan)
	if err != nil {
		return Survey{}, err
	}
	calibration, err := a.records.Calibration(study.Calibration).Get(ctx)
	if err != nil {
		return Survey{}, err
	}
	var seen record.Seen
	if err := a.records.JSON(ctx, calibration.Seen, &seen); err != nil {
		return Survey{}, err
	}
	var again []string
	for _, recording := range study.Played {
		if _, found := slices.BinarySearch(seen.Digests, recording.Digest); found {
			again = append(again, recording.Name)
		}
	}
	if len(again) > 0 {
		return Survey{}, input.Errorf("the calibration has already seen %d of the %d cases in %s, such as %s, so they would flatter it; evaluate on unseen data",
			len(again), len(study.Played), study.Data, again[0])
	}
	for _, group := range split.Groups(study.Played) {
		if _, found := slices.BinarySearch(seen.Groups, group); found {
			study.SeenGroups++
		}
	}
	return a.survey(ctx, study)
}

func (a *Activities) list(ctx context.Context, plan record.Blob) (study Study, err error) {
	if err := a.records.JSON(ctx, plan, &study); err != nil {
		return study, err
	}
	recordings, err := a.player(&study.Pipeline).List(ctx, plugin.ListRequest{Path: study.Data})
	if err != nil {
		return study, err
	}
	if len(recordings) > MaxCases {
		return study, input.Errorf("%s holds %d cases; the limit is %d", study.Data, len(recordings), MaxCases)
	}
	if i := slices.IndexFunc(recordings, func(r plugin.Recording) bool { return r.Digest == "" }); i >= 0 {
		return study, input.Errorf("the instrument %s gives no digest for %s, so cases cannot be told apart", study.Pipeline.Instrument.Info.Name, recordings[i].Name)
	}
	study.Played = split.Distinct(recordings)
	return study, nil
}

func (a *Activities) survey(ctx context.Context, study Study) (Survey, error) {
	blob, err := a.records.Shared().PutJSON(ctx, study)
	return Survey{blob, len(study.Played)}, err
}
