package record

import (
	"context"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Step is a round, or the completion, that has been measured.
type Step struct {
	Round int
	Measurement
}

// Steps reads what has been measured so far, in order.
func (r Run) Steps(ctx context.Context) ([]Step, error) { return r.StepsAfter(ctx, nil) }

// StepsAfter appends the later steps to those of the first rounds.
func (r Run) StepsAfter(ctx context.Context, steps []Step) ([]Step, error) {
	for round := len(steps); ; round++ {
		measurement, err := r.Measurement(round).Get(ctx)
		if IsMissing(err) {
			round = Completion
			measurement, err = r.Measurement(round).Get(ctx)
		}
		if IsMissing(err) {
			return steps, nil
		}
		if err != nil {
			return nil, err
		}
		if steps = append(steps, Step{round, measurement}); round == Completion {
			return steps, nil
		}
	}
}

// FirstSteps reads the measurements of the first n rounds, all of which have been taken.
func (r Run) FirstSteps(ctx context.Context, n int) ([]Step, error) {
	return ReadAll(ctx, n, func(ctx context.Context, round int) (Step, error) {
		measurement, err := r.Measurement(round).Get(ctx)
		return Step{round, measurement}, err
	})
}

// Taken lists the actions of some steps.
func Taken(steps []Step) []int {
	var actions []int
	for _, step := range steps {
		actions = append(actions, step.Actions...)
	}
	return actions
}

// PutMeasurements stores the values, and their actions under "action_id".
func (s BlobStore) PutMeasurements(ctx context.Context, m plugin.Measurements) (Blob, error) {
	if len(m.Actions) == 0 {
		return "", nil
	}
	bundle := array.Bundle{actionArray: array.Ints(m.Actions...)}
	for name, values := range m.Values {
		bundle[name] = values
	}
	return s.PutBundle(ctx, bundle)
}

const actionArray = "action_id"

// Measurements reads the values of a measurement.
func (r Records) Measurements(ctx context.Context, m Measurement) (plugin.Measurements, error) {
	values, err := r.Bundle(ctx, m.Values)
	delete(values, actionArray)
	return plugin.Measurements{Actions: m.Actions, Values: values}, err
}

// PutObservation stores accuracy samples and features.
func (s BlobStore) PutObservation(ctx context.Context, o conformal.Observation) (Blob, error) {
	var samples []float64
	for _, metric := range o.Samples {
		samples = append(samples, metric...)
	}
	return s.PutBundle(ctx, array.Bundle{
		"accuracy": array.New(samples, len(o.Samples), len(samples)/len(o.Samples)),
		"features": array.New(o.Features),
	})
}

// Observations reads what [BlobStore.PutObservation] stored.
func (r Records) Observations(ctx context.Context, blobs []Blob) ([]conformal.Observation, error) {
	return ReadAll(ctx, len(blobs), func(ctx context.Context, i int) (conformal.Observation, error) { return r.observation(ctx, blobs[i]) })
}

func (r Records) observation(ctx context.Context, blob Blob) (o conformal.Observation, err error) {
	bundle, err := r.Bundle(ctx, blob)
	if err != nil {
		return o, err
	}
	o.Samples = make([][]float64, bundle["accuracy"].Len())
	for k := range o.Samples {
		if o.Samples[k], err = array.Values[float64](bundle["accuracy"].Row(k)); err != nil {
			return o, err
		}
	}
	o.Features, err = array.Get[float64](bundle, "features")
	return o, err
}
