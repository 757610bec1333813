package activities

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/core/round"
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
	Renewal *Renewal `json:",omitempty"`

	Training []plugin.Recording
	Played   []plugin.Recording // the tuning cases first
	Tuning   int
	// Positions says where in the data each played case of a calibration lies.
	Positions []int `json:",omitempty"`
	// Holes has what each fitter learned without each hole, and HoleOf the hole of each played case of a calibration.
	Holes  [][]record.Blob `json:",omitempty"`
	HoleOf []int           `json:",omitempty"`
	// LongestSeries is where an evaluation starts a series afresh, as runs do. It is 0 in a calibration.
	LongestSeries int `json:",omitempty"`
	// SeenGroups counts the evaluated groups that share a subject or place with the calibration.
	SeenGroups int
}

// EvaluateOptions say how to evaluate.
type EvaluateOptions struct {
	// Scores asks for the scores of the cases.
	Scores bool `json:",omitempty"`
	// Stream meets the cases in order, with alarms, corrections and renewals.
	Stream bool `json:",omitempty"`
	// Truths is the share of a stream's cases that are audited.
	Truths float64 `json:",omitempty"`
}

// A Survey is a study whose cases have been listed.
type Survey struct {
	Study record.Blob
	Cases int // to be played
	// Batches, if it is not 0, is the most batches to play them in.
	Batches int `json:",omitempty"`
}

// Split lists a study's cases, and gives each group its side.
func (a *Activities) Split(ctx context.Context, plan record.Blob) (Survey, error) {
	study, err := a.list(ctx, plan)
	if err != nil {
		return Survey{}, err
	}
	listed := len(study.Played)
	study.Played = study.Pipeline.Unseen(study.Played)
	survey, err := a.split(ctx, study)
	if left := listed - len(study.Played); left > 0 && err != nil {
		return survey, fmt.Errorf("%w (%d cases were left out, since a plugin declares that it was trained on them)", err, left)
	}
	return survey, err
}

// split divides the cases in Played among the sides.
func (a *Activities) split(ctx context.Context, study Study) (Survey, error) {
	strata, err := a.strata(ctx, &study)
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
	if study.Renewal != nil && shares.Tuning == 0 {
		shares.Tuning = renewalTuning(len(study.Played))
	}
	if shares.Shown, err = a.records.Shown(study.Protocol).Get(ctx); err != nil && !record.IsMissing(err) {
		return Survey{}, err
	}
	sides, err := split.ByStratum(study.Played, strata, shares)
	if err != nil {
		return Survey{}, input.Errorf("%s: %w", study.Data, err)
	}
	positions := map[string]int{}
	for i, recording := range study.Played {
		positions[recording.Digest] = i
	}
	study.Training, study.Played, study.Tuning = sides.Training, slices.Concat(sides.Tuning, sides.Calibration), len(sides.Tuning)
	for _, recording := range study.Played {
		study.Positions = append(study.Positions, positions[recording.Digest])
	}
	return a.survey(ctx, study)
}

// strata names the stratum of each case.
func (a *Activities) strata(ctx context.Context, study *Study) ([]string, error) {
	strata := make([]string, len(study.Played))
	if study.Pipeline.Split.Strata == "" {
		return strata, nil
	}
	player := a.studyPlayer(study)
	for i, recording := range study.Played {
		c, err := player.Open(ctx, recording.Source)
		if err != nil {
			return nil, err
		}
		strata[i] = study.Pipeline.StratumOf(recording.Source, c)
		if strata[i] == "" && study.Renewal == nil {
			return nil, input.Errorf(`the instrument %s names no stratum for %s; write "strata: folder" or "strata: geometry"`,
				study.Pipeline.Instrument.Info.Name, recording.Name)
		}
	}
	return strata, nil
}

// studyPlayer plays the cases of a study.
func (a *Activities) studyPlayer(study *Study) round.Player {
	player := a.player(&study.Pipeline)
	if study.Renewal != nil && !study.Renewal.Recorded {
		player.Instrument = a.storedRuns()
	}
	return player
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
	if trained := len(study.Played) - len(study.Pipeline.Unseen(study.Played)); trained > 0 {
		return Survey{}, input.Errorf("a plugin declares that it was trained on %d of the %d cases in %s, so they would flatter it; evaluate on unseen data",
			trained, len(study.Played), study.Data)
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
	study.LongestSeries = calibration.LongestSeries()
	return a.survey(ctx, study)
}

func (a *Activities) list(ctx context.Context, plan record.Blob) (study Study, err error) {
	if err := a.records.JSON(ctx, plan, &study); err != nil {
		return study, err
	}
	if study.Renewal != nil {
		study.Played, err = a.listRuns(ctx, study.Renewal)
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
	survey := Survey{Study: blob, Cases: len(study.Played)}
	switch { // an activity costs as much as several small cases
	case study.Pipeline.IsLight():
		survey.Batches = min(survey.Cases/200+4, 100)
	case study.Pipeline.Sampler.IsHosted():
		survey.Batches = hostedBatches
	case study.Pipeline.Instrument.InProcess(): // the cases are small, but the sampler may be slow, so each core gets several
		survey.Batches = min(survey.Cases/200+8*runtime.GOMAXPROCS(0), 100)
	}
	return survey, err
}

// hostedBatches is for a sampler that one thread of a notebook serves. No other worker could take a batch, and each
// costs as much as a small case, so there are only enough to overlap the sampling with the scoring.
const hostedBatches = 4
