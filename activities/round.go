package activities

import "context"

// Played is a round that has been measured and assessed.
type Played struct {
	Assessed
	WasMeasured bool `json:",omitempty"` // before
}

// MeasureAndAssess is [Activities.Measure] and then [Activities.Assess], for plugins that share their workers.
// Most of a round's orchestration is what Temporal does for each activity, so this nearly halves it.
func (a *Activities) MeasureAndAssess(ctx context.Context, turn Turn) (Played, error) {
	wasMeasured, err := a.Measure(ctx, turn)
	if err != nil {
		return Played{}, err
	}
	assessed, err := a.Assess(ctx, turn)
	if err != nil {
		return Played{}, afterMeasuring{err}
	}
	return Played{assessed, wasMeasured}, nil
}

// An afterMeasuring error is no fault of the instrument's.
type afterMeasuring struct{ error }

func (e afterMeasuring) Unwrap() error { return e.error }
