package record

import (
	"context"
	"maps"
	"time"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Taken lists the actions of some steps.
func Taken(steps []Step) []int {
	var actions []int
	for _, step := range steps {
		actions = append(actions, step.Actions...)
	}
	return actions
}

// PutMeasurement stores values that have just been measured, with their actions under "action_id".
func (s BlobStore) PutMeasurement(ctx context.Context, m plugin.Measurements) (Measurement, error) {
	measurement := Measurement{Actions: m.Actions, Unavailable: m.Unavailable, Ended: time.Now().UTC()}
	if len(m.Actions) == 0 {
		return measurement, nil
	}
	bundle := array.Bundle{actionArray: array.Ints(m.Actions...)}
	maps.Copy(bundle, m.Values)
	var err error
	measurement.Values, err = s.PutBundle(ctx, bundle)
	return measurement, err
}

const actionArray = "action_id"

// Measurements reads the values of a measurement.
func (r Records) Measurements(ctx context.Context, m Measurement) (plugin.Measurements, error) {
	values, err := r.Bundle(ctx, m.Values)
	delete(values, actionArray)
	return plugin.Measurements{Actions: m.Actions, Values: values, Unavailable: m.Unavailable}, err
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

// Observation reads what [BlobStore.PutObservation] stored.
func (r Records) Observation(ctx context.Context, blob Blob) (o conformal.Observation, err error) {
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
