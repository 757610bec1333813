package plugin

import (
	"fmt"
	"math/cmplx"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
)

// SurpriseFeature names the root mean square of a round's [Posterior.Surprise] among the features.
const SurpriseFeature = "the surprise of the round in sd"

// Residuals names an optional array of a [Posterior.State], with a number for each measurement so far: how many standard
// deviations it lies above what this posterior expects of it, or 0 for no opinion. A changed gain is found by it.
// Without it the surprise serves, which says little of a sensor that is asked before the others.
const Residuals = "sensor_residuals"

// A Witness is an untaken action whose result a posterior predicts firmly, such as a receiver that should be loud.
// It is measured only to test a claim, and can only withhold it.
type Witness struct {
	Action int
	// Expected has what some arrays of the measurement should hold, without the axis of actions.
	Expected array.Bundle
	// Tolerance is, for each of those arrays, the root mean square difference that still agrees with the posterior.
	Tolerance map[string]float64
}

// Contradicts reports whether the measurement of the witness lies beyond the tolerance. One that was unavailable does not.
func (w *Witness) Contradicts(measured Measurements) (bool, error) {
	at := slices.Index(measured.Actions, w.Action)
	if at < 0 {
		return false, nil
	}
	contradicts := false
	for _, name := range w.Expected.Names() {
		expected, err := array.Values[complex128](w.Expected[name])
		if err != nil {
			return false, err
		}
		got, err := array.Get[complex128](measured.Values, name)
		if err != nil || len(got) != len(expected)*len(measured.Actions) {
			return false, fmt.Errorf("%w: the witness expects %v in the array %q, but the measurement has %v", ErrBadReply, w.Expected[name], name, measured.Values[name])
		}
		squares := 0.0
		for i, want := range expected {
			miss := cmplx.Abs(got[at*len(expected)+i] - want)
			squares += miss * miss
		}
		if squares > w.Tolerance[name]*w.Tolerance[name]*float64(len(expected)) {
			contradicts = true
		}
	}
	return contradicts, nil
}

// checkTests checks a posterior's surprise and witness.
func checkTests(request SampleRequest, p Posterior) error {
	for id, surprise := range p.Surprise {
		if !finite(surprise) || !slices.Contains(request.Measured.Actions, id) {
			return fmt.Errorf("the surprise of action %d is %v; give a finite one, for measured actions only", id, surprise)
		}
	}
	w := p.Witness
	if w == nil {
		return nil
	}
	exists := slices.ContainsFunc(request.Case.Actions, func(a Action) bool { return a.ID == w.Action })
	if !exists || slices.Contains(request.Measured.Actions, w.Action) || len(w.Expected) == 0 {
		return fmt.Errorf("the witness is action %d, with the arrays %q; name an untaken action of the case, and what it should give", w.Action, w.Expected.Names())
	}
	for name, expected := range w.Expected {
		if err := checkNumbers("what the witness expects", expected); err != nil {
			return err
		}
		if tolerance, ok := w.Tolerance[name]; !ok || !(tolerance >= 0) {
			return fmt.Errorf("the witness needs a tolerance of 0 or more for the array %q", name)
		}
	}
	return nil
}
