package plugin

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/suffice-acq/suffice/sdk/array"
)

// ErrBadReply says that a plugin's answer broke its contract, as by holding a NaN or having the wrong shape.
var ErrBadReply = errors.New("bad reply")

// Checked returns p with every reply checked against its request, and with a sampler's missing estimate filled in.
// It keeps a case's side data from samplers, estimators and policies.
// The error for a reply that fails wraps [ErrBadReply], and says what to change.
func Checked(info Info, p Any) Any { return checked{p, info} }

type checked struct {
	Any
	info Info
}

func (c checked) Open(ctx context.Context, source Source) (Case, error) {
	reply, err := c.Any.Open(ctx, source)
	return judge(c, reply, err, func() error { return checkCase(c.info, reply) })
}

func (c checked) Measure(ctx context.Context, request MeasureRequest) (Measurements, error) {
	reply, err := c.Any.Measure(ctx, request)
	return judge(c, reply, err, func() error { return checkMeasurements(request, reply) })
}

func (c checked) List(ctx context.Context, request ListRequest) ([]Recording, error) {
	reply, err := c.Any.List(ctx, request)
	return judge(c, reply, err, func() error { return checkRecordings(request, reply) })
}

func (c checked) Truth(ctx context.Context, source Source) (Truth, error) {
	reply, err := c.Any.Truth(ctx, source)
	return judge(c, reply, err, func() error { return checkNumbers("the truth", reply.Value) })
}

func (c checked) Sample(ctx context.Context, request SampleRequest) (Posterior, error) {
	request.Case = request.Case.WithoutSide()
	reply, err := c.Any.Sample(ctx, request)
	reply, err = judge(c, reply, err, func() error {
		if err := checkPosterior(reply); err != nil {
			return err
		}
		if err := checkShape("each sample", reply.Samples.Row(0), request.Case); err != nil {
			return fmt.Errorf("the samples are %v, with draws along the first axis, so %w", reply.Samples, err)
		}
		return checkTests(request, reply)
	})
	if err == nil && reply.Estimate.IsZero() {
		reply.Estimate = mean(reply.Samples)
	}
	return reply, err
}

func (c checked) Estimate(ctx context.Context, request EstimateRequest) (array.Array, error) {
	request.Case = request.Case.WithoutSide()
	reply, err := c.Any.Estimate(ctx, request)
	return judge(c, reply, err, func() error {
		return errors.Join(checkNumbers("the estimate", reply), checkShape("the estimate", reply, request.Case))
	})
}

func (c checked) Score(ctx context.Context, request ScoreRequest) ([]float64, error) {
	reply, err := c.Any.Score(ctx, request)
	return judge(c, reply, err, func() error { return checkScores(request, reply) })
}

func (c checked) Choose(ctx context.Context, request ChooseRequest) ([]int, error) {
	request.Case = request.Case.WithoutSide()
	reply, err := c.Any.Choose(ctx, request)
	return judge(c, reply, err, func() error { return checkChoice(request, reply) })
}

func (c checked) Fit(ctx context.Context, examples iter.Seq2[Example, error]) (array.Bundle, error) {
	return c.Any.Fit(ctx, func(yield func(Example, error) bool) {
		for example, err := range examples {
			example.Case = example.Case.WithoutSide()
			if !yield(example, err) {
				return
			}
		}
	})
}

func (c checked) Value(ctx context.Context, request ValueRequest) ([]float64, error) {
	reply, err := c.Any.Value(ctx, request)
	return judge(c, reply, err, func() error { return checkValues(request, reply) })
}

func (c checked) Export(ctx context.Context, request ExportRequest) (Files, error) {
	reply, err := c.Any.Export(ctx, request)
	return judge(c, reply, err, reply.check)
}

func (c checked) Draw(ctx context.Context, request DrawRequest) (Scene, error) {
	reply, err := c.Any.Draw(ctx, request)
	return judge(c, reply, err, reply.check)
}

// judge passes a reply on if the call succeeded and check finds no fault in it.
func judge[R any](c checked, reply R, err error, check func() error) (none R, _ error) {
	if err != nil {
		return none, err
	}
	if err := check(); err != nil {
		return none, fmt.Errorf("%w from the %s %s: %w", ErrBadReply, c.info.Kind, c.info.Name, err)
	}
	return reply, nil
}

// mean averages finite numeric samples along the first axis. It keeps a floating-point type, and makes others float64.
func mean(samples array.Array) array.Array {
	var average array.Array
	if samples.DType().IsComplex() {
		average = meanAs[complex128](samples, complex(float64(samples.Len()), 0))
	} else {
		average = meanAs[float64](samples, float64(samples.Len()))
	}
	switch samples.DType() {
	case array.Float32:
		narrow, _ := array.Values[float32](average)
		average = array.New(narrow)
	case array.Complex64:
		narrow, _ := array.Values[complex64](average)
		average = array.New(narrow)
	}
	average, _ = average.Reshape(samples.Shape()[1:]...)
	return average
}

func meanAs[T float64 | complex128](samples array.Array, count T) array.Array {
	sum := make([]T, samples.Size()/samples.Len())
	for i := range samples.Len() {
		row, _ := array.Values[T](samples.Row(i))
		for j, v := range row {
			sum[j] += v / count
		}
	}
	return array.New(sum)
}
