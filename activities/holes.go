package activities

import (
	"context"
	"slices"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/core/split"
	"github.com/suffice-acq/suffice/sdk/input"
)

// fitHoles fits the plugins once more for each hole, and picks a hole around each case that is to be played.
// The truth decides which fit plays a case, and reaches no plugin.
func (a *Activities) fitHoles(ctx context.Context, study *Study, training []summary) error {
	played, err := a.summarise(ctx, study, study.Played)
	if err != nil {
		return err
	}
	for _, c := range slices.Concat(training, played) {
		if len(c.place) != len(training[0].place) {
			return input.Errorf("the truths of %s and %s are not places of one kind; calibrate them apart", c.Name, training[0].Name)
		}
	}
	places := make([][]float64, len(training))
	for i, c := range training {
		places[i] = c.place
	}
	holes := split.NewHoles(places)
	study.Holes = make([][]record.Blob, holes.Count())
	for hole := range study.Holes {
		outside := slices.DeleteFunc(slices.Clone(training), func(c summary) bool { return slices.Contains(holes.Around(c.place), hole) })
		if !enoughToFit(outside, training) {
			outside = training
		}
		if study.Holes[hole], err = a.fitAll(ctx, study, outside); err != nil {
			return err
		}
	}
	ofGroup := map[string]int{}
	for _, c := range played {
		if _, begun := ofGroup[c.Group]; !begun || !c.series { // a series keeps its fit
			ofGroup[c.Group] = holes.Pick(c.place, c.Digest)
		}
		study.HoleOf = append(study.HoleOf, ofGroup[c.Group])
	}
	return nil
}

// enoughToFit reports whether a hole leaves a quarter of the training cases, and more than one group.
func enoughToFit(outside, training []summary) bool {
	return 4*len(outside) >= len(training) && slices.ContainsFunc(outside, func(c summary) bool { return c.Group != outside[0].Group })
}

// isHoled reports whether a case is played with a fit that lacks the ground around it.
func (s *Study) isHoled(i int) bool { return s.HoleOf != nil && s.HoleOf[i] != split.NoHole }

// forCase is the study with the fit that plays one of its cases.
func (s *Study) forCase(i int) *Study {
	if !s.isHoled(i) {
		return s
	}
	holed := *s
	holed.Pipeline = withLearned(s.Pipeline, s.Holes[s.HoleOf[i]])
	return &holed
}
