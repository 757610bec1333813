package operator

import (
	"slices"

	"github.com/suffice-acq/suffice/sdk/input"
)

// Sparse is a matrix in compressed sparse row form, as SciPy holds it: row i has the elements
// values[starts[i]:starts[i+1]], in the columns at the same places of indices. Repeated elements add up.
func Sparse[T float64 | complex128](cols int, starts, indices []int64, values []T) (Operator, error) {
	if len(starts) == 0 || starts[0] != 0 || !slices.IsSorted(starts) || int(starts[len(starts)-1]) != len(values) || len(indices) != len(values) {
		return nil, input.Errorf("the row starts of a sparse matrix must rise from 0 to the number of its %d values, each of which needs one column index", len(values))
	}
	if cols < 1 || slices.ContainsFunc(indices, func(j int64) bool { return j < 0 || j >= int64(cols) }) {
		return nil, input.Errorf("a column index of the sparse matrix is outside its %d columns", cols)
	}
	s := sparse{shape: Shape{Rows: len(starts) - 1, Cols: cols}}
	if _, ok := any(values).([]complex128); ok {
		s.shape = Shape{2 * s.shape.Rows, 2 * cols, true}
	}
	for i := range len(starts) - 1 {
		sums := map[int]T{}
		for k := starts[i]; k < starts[i+1]; k++ {
			sums[int(indices[k])] += values[k]
		}
		for _, j := range slices.Compact(slices.Sorted(slices.Values(indices[starts[i]:starts[i+1]]))) {
			switch v := any(sums[int(j)]).(type) {
			case float64:
				s.add(i, int(j), v)
			case complex128:
				visitBlock(s.add, i, int(j), v)
			}
		}
	}
	return s, nil
}

// A sparse lists the elements of its real form.
type sparse struct {
	shape    Shape
	elements []element
}

type element struct {
	row, col int32
	value    float64
}

func (s *sparse) add(i, j int, v float64) {
	s.elements = append(s.elements, element{int32(i), int32(j), v})
}

func (s sparse) Shape() Shape { return s.shape }

func (s sparse) Apply(dst, x []float64) {
	clear(dst)
	for _, e := range s.elements {
		dst[e.row] += e.value * x[e.col]
	}
}

func (s sparse) Adjoint(dst, y []float64) {
	clear(dst)
	for _, e := range s.elements {
		dst[e.col] += e.value * y[e.row]
	}
}
