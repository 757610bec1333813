package activities

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/array"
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
	training := slices.SortedStableFunc(slices.Values(study.Training), func(x, y plugin.Recording) int { return strings.Compare(x.Group, y.Group) })
	var content []string
	for _, recording := range training {
		labelled, err := a.studyPlayer(&study).Label(ctx, recording)
		if err != nil {
			return survey, err
		}
		content = append(content, recording.Group+"/"+labelled.Content())
	}
	slices.Sort(content)
	for _, fitter := range study.Pipeline.Fitters() {
		if fitter.Info.Training == 0 {
			continue
		}
		var err error
		if fitter.Learned, err = a.fit(ctx, &study, *fitter, training, content); err != nil {
			return survey, err
		}
	}
	return a.survey(ctx, study)
}

func (a *Activities) fit(ctx context.Context, study *Study, fitter record.Plugin, training []plugin.Recording, content []string) (record.Blob, error) {
	cached := a.records.Cached("fit", study.Pipeline.Instrument.Fingerprint("instrument"), fitter.Fingerprint(string(fitter.Info.Kind)), content)
	blob, err := cached.Get(ctx)
	var learned array.Bundle
	if err == nil {
		learned, err = a.records.Bundle(ctx, blob)
	}
	if record.IsMissing(err) {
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
