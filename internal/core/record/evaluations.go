package record

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/suffice-acq/suffice/sdk/conformal"
)

// An Evaluated is one evaluation of a calibration. Every one is kept, so that a good result cannot hide a bad one.
type Evaluated struct {
	conformal.Evaluation
	At time.Time `json:"at"`
	// Data is the path of the cases. It is empty for an evaluation that version 1 stored.
	Data string `json:"data"`
	// ValidFixed is the rule's fairest rival. It is nil for an evaluation that version 1 stored.
	ValidFixed *conformal.FixedProtocol `json:"valid_fixed,omitempty"`
	// Stream says that the cases were played in order, with alarms, corrections and renewals.
	Stream bool `json:"stream,omitempty"`
}

// PutEvaluation adds an evaluation to those of a calibration.
func (r Records) PutEvaluation(ctx context.Context, calibration string, e Evaluated) error {
	key := fmt.Sprintf("%s%s/%019d.json", evaluationPrefix, calibration, e.At.UnixNano())
	return Document[Evaluated]{r.Store, key}.Put(ctx, e)
}

// Evaluations reads every evaluation of a calibration, under any targets, newest first.
func (r Records) Evaluations(ctx context.Context, calibration string) ([]Evaluated, error) {
	var all []Evaluated
	format1 := calibrationPrefix + calibration + "/evaluations/"
	for _, prefix := range []string{format1, evaluationPrefix + calibration + "/"} {
		for entry, err := range r.Store.List(ctx, prefix, "") {
			if err != nil {
				return nil, err
			}
			e, err := Document[Evaluated]{r.Store, entry.Key}.Get(ctx)
			if err != nil {
				return nil, err
			}
			if e.At.IsZero() {
				e.At = entry.Modified.UTC()
			}
			all = append(all, e)
		}
	}
	slices.SortStableFunc(all, func(a, b Evaluated) int { return b.At.Compare(a.At) })
	return all, nil
}
