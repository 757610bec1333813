package nifti

import (
	"math"

	"gonum.org/v1/gonum/num/quat"
	"gonum.org/v1/gonum/spatial/r3"
)

// A Space places voxels in the patient, in millimetres towards the left, posterior and head, as DICOM does.
// The zero Space says nothing.
type Space struct {
	Origin r3.Vec    // of the first voxel
	Steps  [3]r3.Vec // to the next voxel along i, j and k
}

// turned changes between DICOM's axes and NIfTI's, which run to the right and anterior.
func (s Space) turned(scale float64) Space {
	turn := func(v r3.Vec) r3.Vec { return r3.Scale(scale, r3.Vec{X: -v.X, Y: -v.Y, Z: v.Z}) }
	return Space{turn(s.Origin), [3]r3.Vec{turn(s.Steps[0]), turn(s.Steps[1]), turn(s.Steps[2])}}
}

// space takes the matrix if the header has one, and else the quaternion.
func (h header2) space(unit float64) (s Space) {
	switch {
	case h.SFormCode > 0:
		column := func(n int) r3.Vec { return r3.Vec{X: h.SRows[0][n], Y: h.SRows[1][n], Z: h.SRows[2][n]} }
		s = Space{column(3), [3]r3.Vec{column(0), column(1), column(2)}}
	case h.QFormCode > 0:
		b, c, d := h.Quaternion[0], h.Quaternion[1], h.Quaternion[2]
		rotation := r3.Rotation{Real: math.Sqrt(max(1-b*b-c*c-d*d, 0)), Imag: b, Jmag: c, Kmag: d}
		depth := math.Copysign(h.PixDim[3], h.PixDim[0]) // which is −1 for left-handed axes
		s.Origin = r3.Vec{X: h.QOffset[0], Y: h.QOffset[1], Z: h.QOffset[2]}
		s.Steps = [3]r3.Vec{rotation.Rotate(r3.Vec{X: h.PixDim[1]}), rotation.Rotate(r3.Vec{Y: h.PixDim[2]}), rotation.Rotate(r3.Vec{Z: depth})}
	}
	return s.turned(unit)
}

// setSpace writes the matrix, and the quaternion too if the axes are at right angles.
func (h *header1) setSpace(s Space) {
	const scannerAnatomical = 1
	s, h.SFormCode = s.turned(1), scannerAnatomical
	for n, v := range append(s.Steps[:], s.Origin) {
		h.SRows[0][n], h.SRows[1][n], h.SRows[2][n] = float32(v.X), float32(v.Y), float32(v.Z)
	}
	for axis, step := range s.Steps {
		h.PixDim[1+axis] = float32(r3.Norm(step))
	}
	i, j := r3.Unit(s.Steps[0]), r3.Unit(s.Steps[1])
	handedness := r3.Dot(r3.Cross(i, j), r3.Unit(s.Steps[2]))
	if math.Abs(handedness) < 1-1e-6 {
		return
	}
	q := rotationTo(i, j, r3.Cross(i, j))
	h.QFormCode, h.PixDim[0] = scannerAnatomical, float32(math.Copysign(1, handedness))
	h.Quaternion = [3]float32{float32(q.Imag), float32(q.Jmag), float32(q.Kmag)}
	h.QOffset = [3]float32{h.SRows[0][3], h.SRows[1][3], h.SRows[2][3]}
}

// rotationTo is the unit quaternion, with a real part of at least 0, of the matrix with columns i, j and k.
// Each candidate is that quaternion times four times one of its parts, so the largest is the most exact.
func rotationTo(i, j, k r3.Vec) (best quat.Number) {
	for _, q := range []quat.Number{
		{Real: 1 + i.X + j.Y + k.Z, Imag: j.Z - k.Y, Jmag: k.X - i.Z, Kmag: i.Y - j.X},
		{Real: j.Z - k.Y, Imag: 1 + i.X - j.Y - k.Z, Jmag: i.Y + j.X, Kmag: k.X + i.Z},
		{Real: k.X - i.Z, Imag: i.Y + j.X, Jmag: 1 - i.X + j.Y - k.Z, Kmag: j.Z + k.Y},
		{Real: i.Y - j.X, Imag: k.X + i.Z, Jmag: j.Z + k.Y, Kmag: 1 - i.X - j.Y + k.Z},
	} {
		if quat.Abs(q) > quat.Abs(best) {
			best = q
		}
	}
	return quat.Scale(math.Copysign(1/quat.Abs(best), best.Real), best)
}
