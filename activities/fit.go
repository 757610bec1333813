package activities

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// fitTimeout is the least time that a plugin gets to learn.
const fitTimeout = 48 * time.Hour

// Fit lets each plugin that learns do so from the training cases, unless it has before.
func (a *Activities) Fit(ctx context.Context, survey Survey) (Survey, error) {
	var study Study
	if err := a.records.JSON(ctx, survey.Study, &study); err != nil {
		return survey, err
	}
	// What is learned must not depend on what files are called, and so on the order in which they are listed.
	sorted := slices.SortedStableFunc(slices.Values(study.Training), func(x, y plugin.Recording) int { return strings.Compare(x.Group, y.Group) })
	training, err := a.summarise(ctx, &study, sorted)
	if err != nil {
		return survey, err
	}
	learned, err := a.fitAll(ctx, &study, training)
	if err != nil {
		return survey, err
	}
	study.Pipeline = withLearned(study.Pipeline, learned)
	if err := a.addProbe(ctx, &study); err != nil {
		return survey, err
	}
	if len(training) > 0 && training[0].place != nil {
		if err := a.fitHoles(ctx, &study, training); err != nil {
			return survey, err
		}
	}
	return a.survey(ctx, study)
}

// A summary is what fitting needs to remember of a labelled case.
type summary struct {
	plugin.Recording
	content string
	place   []float64 // the truth, if the case may lie anywhere
	series  bool
}

func (a *Activities) summarise(ctx context.Context, study *Study, recordings []plugin.Recording) ([]summary, error) {
	player, summaries := a.studyPlayer(study), make([]summary, len(recordings))
	for i, recording := range recordings {
		labelled, err := player.Label(ctx, recording)
		if err != nil {
			return nil, err
		}
		summaries[i] = summary{Recording: recording, content: recording.Group + "/" + labelled.Content(), series: labelled.Case.Series}
		if labelled.Case.Anywhere {
			if summaries[i].place, err = array.Values[float64](labelled.Truth.Value); err != nil {
				return nil, input.Errorf("%s may lie anywhere, so its truth must be a place: %w", recording.Name, err)
			}
		}
	}
	return summaries, nil
}

// fitAll returns what each of the pipeline's fitters learns from some cases.
func (a *Activities) fitAll(ctx context.Context, study *Study, cases []summary) ([]record.Blob, error) {
	var training []plugin.Recording
	var content []string
	for _, c := range cases {
		training, content = append(training, c.Recording), append(content, c.content)
	}
	slices.Sort(content)
	fitters := study.Pipeline.Fitters()
	learned := make([]record.Blob, len(fitters))
	for i, fitter := range fitters {
		if fitter.Info.Training == 0 {
			continue
		}
		var err error
		if learned[i], err = a.fit(ctx, study, *fitter, training, content); err != nil {
			return nil, err
		}
	}
	return learned, nil
}

// withLearned is a pipeline whose fitters have learned something else.
func withLearned(p record.Pipeline, learned []record.Blob) record.Pipeline {
	if p.Estimator != nil {
		p.Estimator = new(*p.Estimator)
	}
	for i, fitter := range p.Fitters() {
		fitter.Learned = learned[i]
	}
	return p
}

func (a *Activities) fit(ctx context.Context, study *Study, fitter record.Plugin, training []plugin.Recording, content []string) (record.Blob, error) {
	cached := a.records.Cached("fit", study.Pipeline.Instrument.Fingerprint("instrument"), fitter.Fingerprint(string(fitter.Info.Kind)), content)
	blob, err := cached.Get(ctx)
	var learned array.Bundle
	if err == nil {
		learned, err = a.records.Bundle(ctx, blob)
	}
	if record.IsLost(err) {
		fitter.Learned, fitter.Timeout = "", max(fitter.Timeout, fitTimeout)
		learned, err = a.plugins.Plugin(a.records.Spec(fitter)).Fit(ctx, a.studyPlayer(study).Examples(ctx, training))
	}
	if err == nil {
		blob, err = a.records.Shared().PutBundle(ctx, learned)
	}
	if err != nil {
		return "", err
	}
	return blob, cached.Put(ctx, blob)
}
