// Package antenna locates a transmitter with one antenna array, from pilots, under the model "antenna/v1".
//
// An action is a pilot, and the IDs count from 0. The setup holds
//
//	elements    (element, 2)  where the elements lie, in metres from the array's centre
//	wavelength  (action)      in metres
//	amplitude   scalar        of the direct path at 1 m; it falls as 1/radius
//	noise_sd    scalar        √E|noise|² at one element
//	range       (2)           the least and the greatest radius, in metres
//
// and measurements hold y, complex128 (action, element). The truth is the position (x, y) in metres from the array.
// The direct path from the direction u reaches the element at e with the phase 2π e·u / wavelength, plus one
// that is unknown for each pilot.
package antenna

import (
	"errors"
	"math"
	"math/cmplx"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
)

// Model is the name of the layout.
const Model = "antenna/v1"

// maxAperture is in wavelengths. It bounds the number of directions that a sampler must tell apart.
const maxAperture = 200

// A setup is what is known before the first pilot.
type setup struct {
	elements           []float64 // x, y, x, y, …
	wavelengths        []float64
	amplitude, noiseSD float64
	near, far          float64
}

func (s setup) bundle() array.Bundle {
	return array.Bundle{
		"elements": array.New(s.elements, s.size(), 2), "wavelength": array.New(s.wavelengths),
		"amplitude": array.Scalar(s.amplitude), "noise_sd": array.Scalar(s.noiseSD), "range": array.New([]float64{s.near, s.far}),
	}
}

func parseSetup(b array.Bundle) (setup, error) {
	var failure error
	get := func(name string, shape ...int) []float64 {
		values, err := array.Get[float64](b, name, shape...)
		if err == nil && (len(values) == 0 || len(shape) == 0 && len(values) > 1 || b[name].NonFinite() >= 0) {
			err = errors.New(name + " has the wrong size, or is not finite")
		}
		if failure = errors.Join(failure, err); err != nil {
			return []float64{1, 2}
		}
		return values
	}
	radii := get("range", 2)
	s := setup{get("elements", array.Any, 2), get("wavelength", array.Any), get("amplitude")[0], get("noise_sd")[0], radii[0], radii[1]}
	if failure == nil && (min(slices.Min(s.wavelengths), s.amplitude, s.noiseSD, s.near, s.far-s.near) <= 0 || s.aperture() > maxAperture) {
		failure = errors.New("wavelength, amplitude, noise_sd and range must be positive, range must rise, and the array may span 200 wavelengths at most")
	}
	if failure != nil {
		return setup{}, input.Errorf("the setup does not follow %s: %w", Model, failure)
	}
	return s, nil
}

// size is the number of elements.
func (s setup) size() int { return len(s.elements) / 2 }

// aperture is the diameter of the array, in its shortest wavelengths.
func (s setup) aperture() (wavelengths float64) {
	for m := range s.size() {
		wavelengths = max(wavelengths, 2*math.Hypot(s.elements[2*m], s.elements[2*m+1])/slices.Min(s.wavelengths))
	}
	return wavelengths
}

// steering is an ideal element's response to a pilot from the direction with the given sine and cosine.
func (s setup) steering(pilot, element int, sin, cos float64) complex128 {
	return cmplx.Rect(1, 2*math.Pi*(s.elements[2*element]*cos+s.elements[2*element+1]*sin)/s.wavelengths[pilot])
}
