package nifti

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
)

// Write writes a (readout, phase) or (slice, readout, phase) array as float32, with i, j and k along readout, phase and
// slice. Voxel gives those lengths in millimetres, with zero for unknown.
//
// With the zero Space it claims no orientation in the patient.
func Write(w io.Writer, a array.Array, voxel [3]float64, space Space) error {
	shape := a.Shape()
	if len(shape) == 2 {
		shape = append([]int{1}, shape...)
	}
	if len(shape) != 3 || a.Size() == 0 || slices.Max(shape) > math.MaxInt16 {
		return fmt.Errorf("%v cannot be written as a NIfTI image", a)
	}
	values, err := array.Values[float32](a)
	if err != nil {
		return err
	}
	h := header1{
		Size: size1, Magic: [4]byte([]byte(magic1)), Datatype: typeFloat32, BitPix: 32, VoxOffset: size1 + 4, Slope: 1,
		Dim:     [8]int16{3, int16(shape[1]), int16(shape[2]), int16(shape[0]), 1, 1, 1, 1},
		PixDim:  [8]float32{1, 1, 1, 1, 1, 1, 1, 1},
		DimInfo: 1 | 2<<2 | 3<<4, // frequency, phase and slice are the first, second and third axes
	}
	copy(h.Description[:], result)
	for axis, length := range voxel {
		if length > 0 {
			h.PixDim[1+axis], h.Units = float32(length), millimetres
		}
	}
	if space != (Space{}) {
		h.setSpace(space)
	}
	const noExtensions = uint32(0)
	for _, part := range []any{h, noExtensions, array.New(values, shape...).Transpose(0, 2, 1).Bytes()} {
		if err := binary.Write(w, binary.LittleEndian, part); err != nil {
			return err
		}
	}
	return nil
}
