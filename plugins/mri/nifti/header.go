// Package nifti reads single-file NIfTI-1 and NIfTI-2 images a slice at a time, and writes NIfTI-1.
package nifti

// header1 is the NIfTI-1 header, with the fields that do not matter here left blank.
type header1 struct {
	Size        int32
	_           [35]byte
	DimInfo     uint8
	Dim         [8]int16
	_           [12]byte
	Intent      int16
	Datatype    int16
	BitPix      int16
	_           int16
	PixDim      [8]float32
	VoxOffset   float32
	Slope       float32
	Intercept   float32
	_           [3]byte
	Units       uint8
	_           [24]byte
	Description [80]byte
	_           [24]byte
	QFormCode   int16
	SFormCode   int16
	Quaternion  [3]float32
	QOffset     [3]float32
	SRows       [3][4]float32
	_           [16]byte
	Magic       [4]byte
}

// header2 is the NIfTI-2 header, likewise.
type header2 struct {
	Size        int32
	Magic       [4]byte
	_           [4]byte
	Datatype    int16
	BitPix      int16
	Dim         [8]int64
	_           [24]byte
	PixDim      [8]float64
	VoxOffset   int64
	Slope       float64
	Intercept   float64
	_           [48]byte
	Description [80]byte
	_           [24]byte
	QFormCode   int32
	SFormCode   int32
	Quaternion  [3]float64
	QOffset     [3]float64
	SRows       [3][4]float64
	_           [4]byte
	Units       int32
	Intent      int32
	_           [16]byte
	DimInfo     uint8
	_           [15]byte
}

const (
	size1, size2   = 348, 540
	magic1, magic2 = "n+1\x00", "n+2\x00"

	typeFloat32 = 16
	millimetres = 2
	// result is the description of what [Write] writes.
	result = "a result of suffice"
)

// widen gives the same fields in their NIfTI-2 types.
func (h header1) widen() header2 {
	wide := header2{
		Size: h.Size, Magic: h.Magic, Datatype: h.Datatype, VoxOffset: int64(min(h.VoxOffset, 1<<40)),
		Slope: float64(h.Slope), Intercept: float64(h.Intercept), Units: int32(h.Units), DimInfo: h.DimInfo,
		Intent: int32(h.Intent), Description: h.Description, QFormCode: int32(h.QFormCode), SFormCode: int32(h.SFormCode),
	}
	for i, row := range h.SRows {
		wide.Quaternion[i], wide.QOffset[i] = float64(h.Quaternion[i]), float64(h.QOffset[i])
		for j, v := range row {
			wide.SRows[i][j] = float64(v)
		}
	}
	for i := range wide.Dim {
		wide.Dim[i], wide.PixDim[i] = int64(h.Dim[i]), float64(h.PixDim[i])
	}
	return wide
}
