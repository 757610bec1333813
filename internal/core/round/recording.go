package round

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"iter"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A LabelledCase is a recording with its case and its truth.
type LabelledCase struct {
	plugin.Recording
	Case  plugin.Case
	Truth plugin.Truth
}

// Label opens a recording, and gets its truth.
func (p Player) Label(ctx context.Context, recording plugin.Recording) (LabelledCase, error) {
	c, err := p.Open(ctx, recording.Source)
	if err != nil {
		return LabelledCase{}, err
	}
	truth, err := p.Truth(ctx, recording.Source)
	return LabelledCase{recording, c, truth}, err
}

// Content changes with anything in the recording that can change a result. Its Digest covers only the measurements,
// and so stays the same when a reference or a noise level is corrected.
func (l LabelledCase) Content() string {
	parts := []any{l.Digest, l.Case, l.Case.Arrays().Digest(), array.Bundle{"": l.Truth.Value}.Digest(), l.Truth.Extra.Digest()}
	encoded, _ := json.Marshal(parts) // the costs of a checked case are finite
	return fmt.Sprintf("%x", sha256.Sum256(encoded))
}

// Examples measures recordings completely, one at a time, for a plugin to learn from.
func (p Player) Examples(ctx context.Context, recordings []plugin.Recording) iter.Seq2[plugin.Example, error] {
	return func(yield func(plugin.Example, error) bool) {
		for _, recording := range recordings {
			example, err := p.example(ctx, recording)
			if !yield(example, err) || err != nil {
				return
			}
		}
	}
}

func (p Player) example(ctx context.Context, recording plugin.Recording) (plugin.Example, error) {
	labelled, err := p.Label(ctx, recording)
	if err != nil {
		return plugin.Example{}, err
	}
	measured, err := p.MeasureAll(ctx, recording.Source, labelled.Case)
	return plugin.Example{Case: labelled.Case, Group: recording.Group, Measured: measured, Truth: labelled.Truth}, err
}

// Reconstruct samples once from whatever a recording holds.
func (p Player) Reconstruct(ctx context.Context, recording plugin.Recording) (*Acquisition, error) {
	c, err := p.Open(ctx, recording.Source)
	if err != nil {
		return nil, err
	}
	measured, err := p.MeasureAll(ctx, recording.Source, c)
	if err != nil {
		return nil, err
	}
	if len(measured.Actions) == 0 {
		return nil, input.Errorf("%s holds no measurements", recording.Name)
	}
	a := &Acquisition{Case: c, Measured: measured}
	return a, p.Sample(ctx, a)
}
