package round

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// withSurprise adds the feature that sums up a posterior's surprise, if it has one.
func withSurprise(p plugin.Posterior) plugin.Posterior {
	if p.Surprise == nil {
		return p
	}
	squares := 0.0
	for _, action := range slices.Sorted(maps.Keys(p.Surprise)) {
		squares += p.Surprise[action] * p.Surprise[action]
	}
	features := map[string]float64{plugin.SurpriseFeature: math.Sqrt(squares / float64(max(len(p.Surprise), 1)))}
	maps.Copy(features, p.Features)
	p.Features = features
	return p
}

// Witness is what must be measured before a claim on the last round assessed. It is nil if nothing must, or can.
func (a *Acquisition) Witness() *plugin.Witness {
	if w := a.Posterior.Witness; w != nil && slices.Contains(a.Remaining(), w.Action) {
		return w
	}
	return nil
}

// Testify measures the witness of the last round assessed, as a run would that cleared there. The measurement is not
// added to the acquisition: it can withhold the round's claim, and changes nothing else.
func (a *Acquisition) Testify(ctx context.Context, round int, measure MeasureFunc) (conformal.Testimony, error) {
	w := a.Witness()
	if w == nil {
		return conformal.Testimony{}, nil
	}
	measured, err := measure(ctx, round+1, []int{w.Action})
	if err != nil {
		return conformal.Testimony{}, err
	}
	contradicts, err := w.Contradicts(measured)
	return conformal.Testimony{Cost: a.Case.Cost(measured.Actions), Contradicts: contradicts}, err
}
