package plugin

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/suffice-acq/suffice/sdk/array"
)

// A Valuer is a task metric: a function f of an estimate, such as a region's mean. It needs no Score, which is
// |f(estimate) − f(reference)|. A certificate gives f(estimate), and the interval that the bound puts around it.
type Valuer interface {
	Value(ctx context.Context, request ValueRequest) ([]float64, error)
}

// A ValueRequest asks for a task metric's function of each array along the first axis.
type ValueRequest struct {
	Case   Case
	Arrays array.Array
}

// ValueOf is a task metric's function of one array.
func ValueOf(ctx context.Context, task Valuer, c Case, a array.Array) (float64, error) {
	batch, err := a.Reshape(append([]int{1}, a.Shape()...)...)
	if err != nil {
		return 0, err
	}
	request := ValueRequest{c, batch}
	values, err := task.Value(ctx, request)
	if err != nil {
		return 0, err
	}
	if err := checkValues(request, values); err != nil {
		return 0, fmt.Errorf("%w: %w", ErrBadReply, err)
	}
	return values[0], nil
}

func taskErrors(ctx context.Context, task Valuer, request ScoreRequest) ([]float64, error) {
	estimate, err := ValueOf(ctx, task, request.Case, request.Estimate)
	if err != nil {
		return nil, err
	}
	references, err := task.Value(ctx, ValueRequest{request.Case, request.References})
	distances := make([]float64, len(references))
	for i, reference := range references {
		distances[i] = math.Abs(estimate - reference)
	}
	return distances, err
}

func checkValues(request ValueRequest, values []float64) error {
	if len(values) != request.Arrays.Len() {
		return fmt.Errorf("%d values came back for %d arrays; return one for each", len(values), request.Arrays.Len())
	}
	if !finite(values...) {
		return errors.New("a value is NaN or infinite; return finite ones, or an error")
	}
	return nil
}
