// Package picture renders arrays as images.
package picture

import (
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"math/cmplx"
	"sync"

	"gonum.org/v1/plot/palette/moreland"

	"github.com/suffice-acq/suffice/sdk/array"
)

// A Style says how values become pixels. The zero Style is grey, with one pixel for each element.
type Style struct {
	// Heat runs from black through red and yellow to white, evenly in lightness. It suits errors and uncertainty.
	Heat bool
	// Low and High are the values at the ends of the scale. Unless High is above Low, the scale runs from zero, or
	// the least value if that is negative, to the greatest.
	Low, High float64
	// Side enlarges a small picture by a whole factor, so that its longer side comes near this many pixels.
	Side int
}

var heat = sync.OnceValue(func() color.Palette {
	scale := moreland.BlackBody()
	scale.SetMax(1)
	return scale.Palette(256).Colors()
})

// Render draws a (row, column) array with its first row on top, or a (slice, row, column) array as a grid of slices.
// A complex element is drawn as its magnitude, and NaN at the low end.
func Render(a array.Array, style Style) (image.Image, error) {
	shape := a.Shape()
	if len(shape) < 2 || len(shape) > 3 || a.Size() == 0 {
		return nil, fmt.Errorf("%v is not an image or a stack of images", a)
	}
	values, err := magnitudes(a)
	if err != nil {
		return nil, err
	}
	low, high := style.scale(values)
	rows, columns := shape[len(shape)-2], shape[len(shape)-1]
	slices := len(values) / (rows * columns)
	across := int(math.Ceil(math.Sqrt(float64(slices))))
	width, height := across*columns, (slices+across-1)/across*rows
	zoom := max(1, style.Side/max(width, height))
	grey := image.NewGray(image.Rect(0, 0, zoom*width, zoom*height))
	for i, v := range values {
		if !(v > low) {
			continue
		}
		level, slice := uint8(math.Round(255*min((v-low)/(high-low), 1))), i/(rows*columns)
		x, y := slice%across*columns+i%columns, slice/across*rows+i/columns%rows
		for j := range zoom * zoom {
			grey.Pix[grey.PixOffset(zoom*x+j%zoom, zoom*y+j/zoom)] = level
		}
	}
	if style.Heat {
		return &image.Paletted{Pix: grey.Pix, Stride: grey.Stride, Rect: grey.Rect, Palette: heat()}, nil
	}
	return grey, nil
}

// WritePNG writes what [Render] draws.
func WritePNG(w io.Writer, a array.Array, style Style) error {
	picture, err := Render(a, style)
	if err != nil {
		return err
	}
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, picture) // noise leaves more effort little to gain
}

func magnitudes(a array.Array) ([]float64, error) {
	if !a.DType().IsComplex() {
		return array.Values[float64](a)
	}
	values, err := array.Values[complex128](a)
	out := make([]float64, len(values))
	for i, v := range values {
		out[i] = cmplx.Abs(v)
	}
	return out, err
}

func (s Style) scale(values []float64) (low, high float64) {
	if s.High > s.Low {
		return s.Low, s.High
	}
	for _, v := range values {
		if !math.IsNaN(v) && !math.IsInf(v, 0) {
			low, high = min(low, v), max(high, v)
		}
	}
	return low, high
}
