package cartesian

import (
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/suffice-acq/suffice/sdk/array"
)

// A Place says where a slice lies, in millimetres towards the patient's left, posterior and head, as in DICOM.
type Place struct {
	Centre r3.Vec // of the pixel at [Setup.CentrePixel]
	// Readout and Phase are the unit vectors along which an image's row and column numbers grow.
	Readout, Phase r3.Vec
}

// Known reports whether the place is finite, with two unit vectors at right angles. Many files leave them at zero.
func (p Place) Known() bool {
	near := func(value, want float64) bool { return want-0.01 < value && value < want+0.01 }
	return near(r3.Norm(p.Readout), 1) && near(r3.Norm(p.Phase), 1) && near(r3.Dot(p.Readout, p.Phase), 0) && r3.Norm(p.Centre) < 1e6
}

// Normal is at right angles to the slice.
func (p Place) Normal() r3.Vec { return r3.Cross(p.Readout, p.Phase) }

// CentrePixel is the row and column of an image at which the transform has its origin.
func (s Setup) CentrePixel() (pixel [2]int) {
	for axis := range pixel {
		pixel[axis] = s.Grid[axis]/2 - (s.Grid[axis]-s.Image[axis])/2
	}
	return pixel
}

// Corner is the position of the first pixel of a slice.
func (s Setup) Corner(p Place) r3.Vec {
	pixel := s.CentrePixel()
	down, across := r3.Scale(float64(pixel[0])*s.Voxel[0], p.Readout), r3.Scale(float64(pixel[1])*s.Voxel[1], p.Phase)
	return r3.Sub(p.Centre, r3.Add(down, across))
}

// PlaceAt is the place of a slice whose first pixel lies at corner.
func (s Setup) PlaceAt(corner, readout, phase r3.Vec) Place {
	return Place{r3.Sub(corner, s.Corner(Place{Readout: readout, Phase: phase})), readout, phase}
}

// Placed reports whether the position of every pixel is known.
func (s Setup) Placed() bool {
	for _, p := range s.Places {
		if !p.Known() {
			return false
		}
	}
	return len(s.Places) == s.Slices && s.Voxel[0] > 0 && s.Voxel[1] > 0
}

func placesArray(places []Place) array.Array {
	var values []float32
	for _, p := range places {
		for _, v := range []r3.Vec{p.Centre, p.Readout, p.Phase} {
			values = append(values, float32(v.X), float32(v.Y), float32(v.Z))
		}
	}
	return array.New(values, len(places), 3, 3)
}

func parsePlaces(values []float64) (places []Place) {
	vector := func(at int) r3.Vec { return r3.Vec{X: values[at], Y: values[at+1], Z: values[at+2]} }
	for at := 0; at < len(values); at += 9 {
		places = append(places, Place{vector(at), vector(at + 3), vector(at + 6)})
	}
	return places
}
