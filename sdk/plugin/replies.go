package plugin

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
)

func checkNumbers(what string, a array.Array) error {
	if a.Size() == 0 || a.DType() == array.Text {
		return fmt.Errorf("%s must be an array of numbers, not %v", what, a)
	}
	if i := a.NonFinite(); i >= 0 {
		return fmt.Errorf("element %d of %s (%v) is NaN or infinite; return finite values, or an error", i, what, a)
	}
	return nil
}

func checkShape(what string, a array.Array, c Case) error {
	if len(c.Shape) > 0 && !slices.Equal(a.Shape(), c.Shape) {
		return fmt.Errorf("%s is %v; give it the truth's shape, %v", what, a, c.Shape)
	}
	return nil
}

func checkCase(info Info, c Case) error {
	if c.Model == "" || !info.Accepts(c.Model) {
		return fmt.Errorf("the case has model %q; give it the one that the plugin declares, %q", c.Model, info.Models)
	}
	if len(c.Actions) == 0 {
		return errors.New("the case has no actions; list everything that can be measured")
	}
	if len(c.Shape) == 0 || slices.Min(c.Shape) < 1 {
		return fmt.Errorf("the case has shape %v; give it the truth's (for one number, [1]), so that runs can check samples", c.Shape)
	}
	if err := checkDescription(c); err != nil {
		return err
	}
	seen := make(map[int]bool, len(c.Actions))
	for _, a := range c.Actions {
		if seen[a.ID] {
			return fmt.Errorf("two actions have the ID %d; give each its own", a.ID)
		}
		if !(a.Cost > 0) || math.IsInf(a.Cost, 0) {
			return fmt.Errorf("action %d costs %v; a cost must be positive and finite", a.ID, a.Cost)
		}
		seen[a.ID] = true
	}
	return nil
}

// checkDescription checks the optional facts of a case.
func checkDescription(c Case) error {
	size, err := array.Count(c.Shape)
	if err != nil {
		return err
	}
	if n := len(c.Components); n > 1 && n != size {
		return fmt.Errorf("the case names %d components of a truth with %d elements; name each, or give one for them all", n, size)
	}
	if len(c.Spacing) > 0 && len(c.Spacing) != len(c.Shape) {
		return fmt.Errorf("the case has spacing %v and shape %v; give the millimetres along each axis, or none", c.Spacing, c.Shape)
	}
	if slices.ContainsFunc(c.Spacing, func(mm float64) bool { return mm <= 0 || !finite(mm) }) {
		return fmt.Errorf("the case has spacing %v; it must be positive and finite", c.Spacing)
	}
	if c.SecondsPerCost < 0 || !finite(c.SecondsPerCost) {
		return fmt.Errorf("a unit of cost takes %v seconds; give a positive time, or zero if it is unknown", c.SecondsPerCost)
	}
	return nil
}

func finite(values ...float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
}

func checkMeasurements(request MeasureRequest, m Measurements) error {
	unavailable := set(m.Unavailable)
	expected := slices.DeleteFunc(slices.Clone(request.Actions), func(id int) bool { return unavailable[id] })
	if !request.Completing && !slices.Equal(m.Actions, expected) {
		return fmt.Errorf("actions %v came back for %v; return those asked for, in that order", m.Actions, request.Actions)
	}
	open := set(request.Actions)
	for _, id := range slices.Concat(m.Actions, m.Unavailable) {
		if !open[id] {
			return fmt.Errorf("action %d came back twice, or was not asked for", id)
		}
		delete(open, id)
	}
	if len(m.Actions) > 0 && len(m.Values) == 0 {
		return errors.New("the measurements have no arrays")
	}
	for name, values := range m.Values {
		if len(values.Shape()) == 0 || values.Len() != len(m.Actions) {
			return fmt.Errorf("array %q is %v; its first axis must follow the %d actions", name, values, len(m.Actions))
		}
		if i := values.NonFinite(); i >= 0 {
			id := m.Actions[i/(values.Size()/values.Len())]
			return fmt.Errorf("array %q is NaN or infinite for action %d; mark gaps in an array of their own", name, id)
		}
	}
	return nil
}

func checkRecordings(request ListRequest, recordings []Recording) error {
	seen := make(map[Source]bool, len(recordings))
	for _, r := range recordings {
		if r.Name == "" || !request.Quick && (r.Group == "" || r.Digest == "") {
			return fmt.Errorf("case %d of %s needs a name, a group and a digest", r.Source.Index, r.Source.Path)
		}
		if !finite(r.Time) {
			return fmt.Errorf("case %d of %s has the time %v; give a finite one", r.Source.Index, r.Source.Path, r.Time)
		}
		if seen[r.Source] {
			return fmt.Errorf("case %d of %s is listed twice", r.Source.Index, r.Source.Path)
		}
		seen[r.Source] = true
	}
	return nil
}

func checkPosterior(p Posterior) error {
	if err := checkNumbers("the samples", p.Samples); err != nil {
		return err
	}
	if p.Samples.Len() == 0 {
		return fmt.Errorf("the samples are %v; put one draw along each index of a first axis", p.Samples)
	}
	if !p.Estimate.IsZero() {
		if err := checkNumbers("the estimate", p.Estimate); err != nil {
			return err
		}
		if !slices.Equal(p.Estimate.Shape(), p.Samples.Shape()[1:]) {
			return fmt.Errorf("the estimate is %v and the samples are %v; the samples need a first axis of draws, then the estimate's shape",
				p.Estimate, p.Samples)
		}
	}
	for name, value := range p.Features {
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return fmt.Errorf("feature %q is %v; features must be finite", name, value)
		}
	}
	return nil
}

func checkScores(request ScoreRequest, scores []float64) error {
	if len(scores) != request.References.Len() {
		return fmt.Errorf("%d scores came back for %d references; return one for each", len(scores), request.References.Len())
	}
	if i := slices.IndexFunc(scores, math.IsNaN); i >= 0 {
		return fmt.Errorf("the score of reference %d is NaN; return a number or an infinity", i)
	}
	return nil
}

func checkChoice(request ChooseRequest, chosen []int) error {
	open := set(request.Case.Untaken(request.Measured.Actions))
	for i, id := range chosen {
		switch {
		case slices.Contains(chosen[:i], id):
			return fmt.Errorf("action %d is chosen twice", id)
		case open[id]:
		case slices.Contains(request.Measured.Actions, id):
			return fmt.Errorf("action %d has already been taken; choose among the untaken ones", id)
		default:
			return fmt.Errorf("the case has no action %d; return IDs of its actions", id)
		}
	}
	// Twice the tolerance, because a policy may have added the same costs in another order.
	if cost := request.Case.Cost(chosen); cost > request.Budget+2*CostTolerance {
		return fmt.Errorf("the chosen actions cost %v, which is over the budget of %v", cost, request.Budget)
	}
	return nil
}
