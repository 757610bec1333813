package report

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"math"
	"math/cmplx"
	"slices"

	"github.com/suffice-acq/suffice/internal/draw/picture"
	"github.com/suffice-acq/suffice/sdk/array"
)

// elements gives real numbers as they are, and complex ones by their magnitude.
func elements(a array.Array) []float64 {
	if values, err := array.Values[float64](a); err == nil {
		return values
	}
	values, _ := array.Values[complex128](a) // an estimate is numeric
	magnitudes := make([]float64, len(values))
	for i, v := range values {
		magnitudes[i] = cmplx.Abs(v)
	}
	return magnitudes
}

func isImage(shape []int) bool { return len(shape) == 2 || len(shape) == 3 }

// asVolume gives an image's shape an axis of one slice.
func asVolume(shape []int) [3]int {
	if len(shape) == 2 {
		return [3]int{1, shape[0], shape[1]}
	}
	return [3]int(shape)
}

// A plane is an image, or one slice of a volume.
type plane struct {
	rows, columns int
	values        []float64
}

// cut takes the plane at an index along an axis of a volume.
func cut(a array.Array, axis, index int) plane {
	shape := asVolume(a.Shape())
	strides := []int{shape[1] * shape[2], shape[2], 1}
	start := index * strides[axis]
	sizes := slices.Delete(shape[:], axis, axis+1)
	strides = slices.Delete(strides, axis, axis+1)

	// Only the plane's elements are converted, since a volume has hundreds of planes.
	picked, _ := array.Zeros(a.DType(), sizes...) // smaller than an array that exists
	from, to := a.Bytes(), picked.Bytes()
	width := len(from) / a.Size()
	for i := range picked.Size() {
		at := start + i/sizes[1]*strides[0] + i%sizes[1]*strides[1]
		copy(to[i*width:], from[at*width:(at+1)*width])
	}
	return plane{sizes[0], sizes[1], elements(picked)}
}

func middle(a array.Array) plane { return cut(a, 0, asVolume(a.Shape())[0]/2) }

// shrunk averages square blocks, so that neither side is longer than given.
func (p plane) shrunk(side int) plane {
	block := (max(p.rows, p.columns) + side - 1) / side
	small := plane{rows: (p.rows + block - 1) / block, columns: (p.columns + block - 1) / block}
	small.values = make([]float64, small.rows*small.columns)
	members := make([]float64, len(small.values))
	for i, v := range p.values {
		at := i/p.columns/block*small.columns + i%p.columns/block
		members[at]++
		small.values[at] += (v - small.values[at]) / members[at]
	}
	return small
}

// distance is the size of the difference from another plane, element by element.
func (p plane) distance(other plane) plane {
	p.values = slices.Clone(p.values)
	for i, v := range other.values {
		p.values[i] = math.Abs(p.values[i] - v)
	}
	return p
}

// span is a scale that a few extreme elements do not stretch. It starts at zero, unless many values are negative.
func (p plane) span() picture.Style {
	sorted := slices.Sorted(slices.Values(thinned(p.values, 20_000)))
	low, high := sorted[len(sorted)*2/1000], sorted[len(sorted)*998/1000]
	if low > -high/4 {
		low = 0
	}
	return picture.Style{Low: low, High: high}
}

func (p plane) url(style picture.Style) (template.URL, error) {
	var png bytes.Buffer
	err := picture.WritePNG(&png, array.New(p.values, p.rows, p.columns), style)
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(png.Bytes())), err
}
