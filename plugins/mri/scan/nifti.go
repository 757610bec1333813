package scan

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/klauspost/compress/gzip"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/nifti"
	"github.com/suffice-acq/suffice/sdk/array"
)

// maxVoxels limits a volume that must be held whole, because its slices do not lie along k.
const maxVoxels = 1 << 28

// otherPart matches the names that BIDS and dcm2niix give to phase, real and imaginary images. No field of the header tells them.
var otherPart = regexp.MustCompile(`(?i)(_part-(phase|real|imag)[_.]|_(ph|phase[12]?|phasediff|fieldmap|real|imaginary)\.nii)`)

func openNIfTI(f file) (*Scan, error) {
	return niftiScan(f, f, f.size, func() error { return nil })
}

func openCompressedNIfTI(f file) (*Scan, error) {
	open := func() (io.Reader, error) { return gzip.NewReader(io.NewSectionReader(f, 0, f.size)) }
	return niftiScan(f, &rewinder{open: open}, f.size*maxDeflation, f.checksum("its gzip stream", open))
}

// niftiSlices reads a NIfTI image along its slice axis.
type niftiSlices struct {
	*nifti.Image
	volume int
	held   array.Array // that volume as (slice, readout, phase), if its slices do not lie along k
}

// niftiScan runs the readout up the picture, unless it is the first axis of its plane.
func niftiScan(f file, r io.ReaderAt, size int64, checksum func() error) (*Scan, error) {
	if otherPart.MatchString(filepath.Base(f.Name())) {
		return nil, fmt.Errorf("%w: its name marks a phase, real or imaginary image; rename it if it holds magnitudes", ErrNotScan)
	}
	image, err := nifti.Open(r, size)
	if err != nil {
		return nil, err
	}
	if image.Derived {
		return nil, fmt.Errorf("%w: it holds labels, statistics, vectors or a result of suffice", ErrNotScan)
	}
	readout, phase, across := image.Axes[0], image.Axes[1], image.Axes[2]
	m := &magnitudes{
		size: [2]int{image.Shape[readout], image.Shape[phase]}, slices: image.Shape[across], volumes: image.Shape[3],
		voxel: [3]float64{image.Voxel[readout], image.Voxel[phase], image.Voxel[across]},
	}
	source, upwards := &niftiSlices{Image: image}, readout > phase
	m.read = func(i int) ([]float32, error) {
		if m.volumes > 1 { // a lone volume is read to its end in any case
			if err := checksum(); err != nil {
				return nil, err
			}
		}
		values, err := source.slice(i)
		if err != nil || !upwards {
			return values, err
		}
		rows := slices.Collect(slices.Chunk(values, m.size[1]))
		slices.Reverse(rows)
		return slices.Concat(rows...), nil
	}
	m.place = func(s cartesian.Setup, i int) cartesian.Place {
		steps := image.Space.Steps
		corner, down := r3.Add(image.Space.Origin, r3.Scale(float64(i%m.slices), steps[across])), steps[readout]
		if upwards {
			corner, down = r3.Add(corner, r3.Scale(float64(m.size[0]-1), down)), r3.Scale(-1, down)
		}
		// A matrix that disagrees with the voxel size leaves these no unit vectors, and the place unknown.
		return s.PlaceAt(corner, r3.Scale(1/math.Max(m.voxel[0], 1e-9), down), r3.Scale(1/math.Max(m.voxel[1], 1e-9), steps[phase]))
	}
	return m.open(f.Options)
}

// slice is (readout, phase). Slices are numbered through all volumes.
func (n *niftiSlices) slice(i int) ([]float32, error) {
	shape, across := n.Shape, n.Axes[2]
	if across == 2 {
		values, err := n.Slice(i)
		if err != nil || n.Axes[0] == 1 {
			return values, err
		}
		return transposed(values, shape[1], shape[0]), nil
	}
	if volume := i / shape[across]; n.held.IsZero() || n.volume != volume {
		if shape[0]*shape[1]*shape[2] > maxVoxels {
			return nil, fmt.Errorf("its slices do not lie along k, so its volumes may have at most %d voxels", maxVoxels)
		}
		var values []float32
		for k := range shape[2] {
			plane, err := n.Slice(volume*shape[2] + k)
			if err != nil {
				return nil, err
			}
			values = append(values, plane...)
		}
		n.volume, n.held = volume, array.New(values, shape[2], shape[1], shape[0]).Transpose(2-across, 2-n.Axes[0], 2-n.Axes[1])
	}
	return array.Values[float32](n.held.Row(i % shape[across]))
}
