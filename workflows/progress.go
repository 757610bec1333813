package workflows

import "go.temporal.io/sdk/workflow"

// ProgressQuery is the name of the query that [Calibrate] and [Evaluate] answer with their [Progress].
const ProgressQuery = "progress"

// A Stage is a part of a study, named for a progress bar.
type Stage string

// The stages, in order.
const (
	Reading    Stage = "reading the data"
	Learning   Stage = "learning from the training groups"
	Playing    Stage = "playing cases"
	Concluding Stage = "working out the bounds"
)

// Progress says how far a study has come. The counts are of cases played.
type Progress struct {
	Stage       Stage
	Done, Total int
}

func track(ctx workflow.Context) (*Progress, error) {
	progress := &Progress{Stage: Reading}
	return progress, workflow.SetQueryHandler(ctx, ProgressQuery, func() (Progress, error) { return *progress, nil })
}
