package posterior

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
	"github.com/suffice-acq/suffice/sdk/ram"
)

// ParseProblem reads the arrays of a PROBLEM.npz file: A, y, noise_sd, and optionally prior_mean, and prior_sd or
// prior_cov. In place of A there may be A_data, A_indices, A_indptr and A_shape, from a SciPy CSR matrix.
func ParseProblem(b array.Bundle) (Problem, error) {
	parse := parseProblem[float64]
	if b["A"].DType().IsComplex() || b["A"].IsZero() && b["A_data"].DType().IsComplex() {
		parse = parseProblem[complex128]
	}
	p, err := parse(b)
	if err = cmp.Or(CheckNames(b), err); err != nil {
		return Problem{}, input.Errorf("%w", err)
	}
	return p, p.Check()
}

// CheckNames refuses a misspelt name, since leaving that array out would silently give another posterior.
func CheckNames(b array.Bundle) error {
	known := []string{"noise_sd", "prior_mean", "prior_sd", "prior_cov"}
	for _, name := range b.Names() {
		lower := strings.ToLower(name)
		if (strings.HasPrefix(lower, "prior") || strings.HasPrefix(lower, "noise_")) && !slices.Contains(known, name) {
			return input.Unknown("array", name, known)
		}
	}
	return nil
}

func parseProblem[T float64 | complex128](b array.Bundle) (p Problem, err error) {
	if p.A, err = parseOperator[T](b); err != nil {
		return p, err
	}
	n := p.A.Shape().Cols / p.A.Shape().Parts()
	var errs [5]error
	p.Y, errs[0] = vector[T](b, "y")
	p.NoiseSD, errs[1] = vector[float64](b, "noise_sd")
	if !b["prior_mean"].IsZero() {
		if p.Prior.Mean, errs[2] = vector[T](b, "prior_mean"); b["prior_mean"].Size() == 1 {
			p.Prior.Mean = slices.Repeat(p.Prior.Mean, n)
		}
	}
	if !b["prior_sd"].IsZero() {
		p.Prior.Scale, errs[3] = vector[float64](b, "prior_sd")
	}
	if !b["prior_cov"].IsZero() {
		p.Prior.Covariance, errs[4] = realForm[T](b, "prior_cov", n, n)
	}
	return p, cmp.Or(errs[:]...)
}

func parseOperator[T float64 | complex128](b array.Bundle) (operator.Operator, error) {
	if b["A"].IsZero() && !b["A_data"].IsZero() {
		return parseSparse[T](b)
	}
	elements, err := finite[T](b, "A", array.Any, array.Any)
	if err != nil {
		return nil, err
	}
	return operator.Dense(b["A"].Shape()[0], b["A"].Shape()[1], elements)
}

func parseSparse[T float64 | complex128](b array.Bundle) (operator.Operator, error) {
	shape, err := array.Get[int64](b, "A_shape", 2)
	if err != nil {
		return nil, err
	}
	if shape[0] < 0 || shape[1] > 1<<24 {
		return nil, fmt.Errorf("the shape %v in A_shape is negative, or over the limit of 2²⁴ unknowns", shape)
	}
	starts, noStarts := array.Get[int64](b, "A_indptr", int(shape[0])+1)
	indices, noIndices := array.Get[int64](b, "A_indices", array.Any)
	values, noValues := finite[T](b, "A_data", array.Any)
	if err := cmp.Or(noStarts, noIndices, noValues); err != nil {
		return nil, err
	}
	return operator.Sparse(int(shape[1]), starts, indices, values)
}

// vector takes a scalar, a vector, or a matrix of one row or one column.
func vector[T float64 | complex128](b array.Bundle, name string) ([]float64, error) {
	if a := b[name]; a.Size() > 1 && slices.Max(a.Shape()) != a.Size() {
		return nil, fmt.Errorf("%s has shape %v, where a vector is needed", name, a.Shape())
	}
	return realForm[T](b, name)
}

func realForm[T float64 | complex128](b array.Bundle, name string, shape ...int) ([]float64, error) {
	values, err := finite[T](b, name, shape...)
	if z, ok := any(values).([]complex128); ok {
		return operator.Reals(z), err
	}
	if err != nil && b[name].DType().IsComplex() && !strings.HasSuffix(name, "_sd") {
		err = fmt.Errorf("%s is complex but A is real; for complex unknowns save A.astype(complex)", name)
	}
	return any(values).([]float64), err
}

func finite[T float64 | complex128](b array.Bundle, name string, shape ...int) ([]T, error) {
	if i := b[name].NonFinite(); i >= 0 {
		return nil, fmt.Errorf("element %d of %s is NaN or an infinity; every value must be finite", i, name)
	}
	if wanted := array.New([]T{}).DType(); b[name].DType() != wanted {
		if err := ram.Check(b[name].Size() * wanted.Size()); err != nil {
			return nil, err
		}
	}
	return array.Get[T](b, name, shape...)
}

// Array gives values in real form a shape, and makes them complex if the unknowns are. It shares their memory.
func (p Problem) Array(values []float64, shape ...int) array.Array {
	if p.A.Shape().Complex {
		return array.New(operator.Complexes(values), shape...)
	}
	return array.New(values, shape...)
}

// Unknowns is the number of real or complex unknowns.
func (p Problem) Unknowns() int { return p.A.Shape().Cols / p.A.Shape().Parts() }

// PerUnknown adds up the variances of each unknown's real and imaginary parts, which gives E|x − mean|².
func (p Problem) PerUnknown(variances []float64) []float64 {
	return sumGroups(variances, p.A.Shape().Parts())
}

func sumGroups(values []float64, size int) []float64 {
	sums := make([]float64, len(values)/size)
	for k, v := range values {
		sums[k/size] += v
	}
	return sums
}
