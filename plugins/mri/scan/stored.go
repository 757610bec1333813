package scan

import (
	"errors"

	"github.com/suffice-acq/suffice/sdk/array"
)

// maxBatchBytes bounds the rows that are read ahead.
const maxBatchBytes = 64 << 20

// A stored array is read along its first axis.
type stored struct {
	shape     []int
	isComplex bool
	rows      func(from, count int) (array.Array, error)
	// span is how many rows are stored together, in a chunk or in Fortran order, so that one costs as much as all.
	span int

	rowBytes int // known once a row has been read
	first    int
	batch    array.Array // rows from first on
}

func (a *stored) all() (array.Array, error) {
	if len(a.shape) == 0 {
		return a.rows(0, 1)
	}
	return a.rows(0, a.shape[0])
}

// slice reads row i if the array has a slice axis, and else all of it.
func (a *stored) slice(i int, hasSlices bool) (array.Array, error) {
	switch {
	case !hasSlices:
		return a.all()
	case a.span <= 1 || a.rowBytes == 0: // a run wants only one
		row, err := a.rows(i, 1)
		a.rowBytes = len(row.Bytes())
		return row, err
	case i < a.first || i >= a.first+a.batch.Len():
		count := min(a.span-i%a.span, a.shape[0]-i, max(1, maxBatchBytes/a.rowBytes))
		batch, err := a.rows(i, count)
		if err == nil {
			batch, err = batch.Reshape(count, batch.Size()/count)
		}
		if err != nil {
			return array.Array{}, err
		}
		a.first, a.batch = i, batch
	}
	return a.batch.Rows([]int{i - a.first}), nil
}

// readComplex takes real elements as pairs.
func readComplex(a array.Array, err error) ([]complex64, error) {
	if err != nil {
		return nil, err
	}
	if a.DType().IsComplex() {
		return array.Values[complex64](a)
	}
	parts, err := array.Values[float32](a)
	return pairs(parts), err
}

// pairs reads real and imaginary parts in turn as complex numbers.
func pairs(parts []float32) []complex64 {
	values := make([]complex64, len(parts)/2)
	copy(array.New(values).Bytes(), array.New(parts).Bytes())
	return values
}

func readImage(a array.Array, err error) ([]float32, error) {
	if err != nil {
		return nil, err
	}
	image, err := array.Values[float32](a)
	if err == nil && array.New(image).NonFinite() >= 0 {
		err = errNotFiniteImage
	}
	return image, err
}

var errNotFiniteImage = errors.New("its image holds NaN or infinite values; replace them, or leave the scan out")
