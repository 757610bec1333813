package scan

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/fourier"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
)

// A slab is what is kept of one volume of a 3-D scan. Its k-space stays in the file.
type slab struct {
	volume int
	digest Digest
	power  []float64 // of each line of the grid; zero if it was not acquired
	image  []float32 // nil until it is asked for
}

func (v *slab) isBlank() bool {
	return !slices.ContainsFunc(v.power, func(p float64) bool { return p != 0 })
}

// Line reads a line of a 3-D scan as (coil, readout), and reports whether it was acquired. It refuses samples that are not finite.
func (s *Scan) Line(volume, line int) (values []complex64, acquired bool, err error) {
	values, err = s.line(volume, line)
	if err == nil && array.New(values).NonFinite() >= 0 {
		err = errNotFinite(line)
	}
	return values, slices.ContainsFunc(values, nonZero), s.slabFault(err)
}

func (s *Scan) slabFault(err error) error {
	if err == nil {
		return nil
	}
	return input.Errorf("%s: %w", s.path, err)
}

// survey goes through all the lines of a volume.
func (s *Scan) survey(volume int) (*slab, error) {
	if s.slab != nil && s.slab.volume == volume {
		return s.slab, nil
	}
	setup := s.Setup
	v, hash := &slab{volume: volume, power: make([]float64, setup.Points())}, xxh3.NewSeed(xxh3.HashString(fmt.Sprint(setup.Coils, setup.Grid, setup.Depth())))
	for line := range v.power {
		values, err := s.line(volume, line)
		if err != nil {
			return nil, s.slabFault(err)
		}
		_, _ = hash.Write(array.New(values).Bytes()) // which cannot fail
		for _, value := range values {
			v.power[line] += squared(value)
		}
	}
	v.digest, s.slab = hash.Sum128().Bytes(), v
	return v, nil
}

func squared(v complex64) float64 {
	return float64(real(v))*float64(real(v)) + float64(imag(v))*float64(imag(v))
}

// narrow leaves out of a description the lines that the scan never measures: undeclared padding, and the corners that
// elliptical scanning skips. Any other gap is undersampling, which must not change what a case is.
// It also looks for the centre along the axes that it is told to.
func (v *slab) narrow(declared Description, findLine, findPartition bool) Description {
	d := declared
	s := &d.Setup
	byPhase, byPartition := make([]float64, s.Grid[1]), make([]float64, s.Depth())
	for line, power := range v.power {
		phase, partition := s.Point(line)
		byPhase[phase] += power
		byPartition[partition] += power
	}
	d.Lines = heldBlock(d.Lines, func(phase int) bool { return byPhase[phase] != 0 })
	s.Slab.Partitions = heldBlock(s.Slab.Partitions, func(partition int) bool { return byPartition[partition] != 0 })
	if findLine {
		s.Centre[1] = centreOf(byPhase, d.Lines, s.Centre[1])
	}
	if findPartition {
		s.Slab.Centre = centreOf(byPartition, s.Slab.Partitions, s.Slab.Centre)
	}
	missing := v.missing(d)
	if slices.ContainsFunc(missing, func(line int) bool { return !s.InCorner(line, d.Lines) }) {
		d.Lines, s.Slab.Partitions = declared.Lines, declared.Setup.Slab.Partitions
		return d
	}
	s.Slab.Corners, s.Slab.Elliptical = missing, len(missing) > 0
	return d
}

// missing lists the actions that the volume does not hold.
func (v *slab) missing(d Description) []int {
	return slices.DeleteFunc(d.Setup.Actions(d.Lines), func(line int) bool { return v.power[line] != 0 })
}

// truthInSlab is a slice of the image of a complete volume.
func (s *Scan) truthInSlab(slice int) ([]float32, error) {
	size := s.Setup.Image[0] * s.Setup.Image[1]
	v, err := s.survey(slice / s.Setup.Slices)
	if err == nil && v.image == nil {
		v.image, err = s.slabImage(v)
		s.slab = v
	}
	if err != nil {
		return nil, err
	}
	return slices.Clone(v.image[slice%s.Setup.Slices*size:][:size]), nil
}

func (s *Scan) slabImage(v *slab) ([]float32, error) {
	d, err := s.Describe()
	if err != nil {
		return nil, err
	}
	var undersampled, misplaced error
	if len(v.missing(d)) > 0 {
		undersampled = errUndersampled
	}
	if s.bare && middleShare(v.power, [2]int{d.Setup.Depth(), d.Setup.Grid[1]}) < 0.1 && d.Setup.Points() >= 256 {
		misplaced = errors.New("its power does not gather in the middle, so it holds images or coil maps, or k-space that is not centred")
	}
	if err := cmp.Or(undersampled, misplaced); err != nil && !v.isBlank() {
		return nil, s.slabFault(err)
	}
	return SlabImage(d.Setup, d.Setup.Actions(d.Lines), func(line int) ([]complex64, error) {
		values, _, err := s.Line(v.volume, line)
		return values, err
	})
}

// SlabImage is [Slice.Image] for a 3-D scan, as (slice, row, column). Read gives each of the lines as (coil, readout).
func SlabImage(s cartesian.Setup, lines []int, read func(line int) ([]complex64, error)) ([]float32, error) {
	rows, columns := s.Image[0], s.Image[1]
	top, left, size := (s.Grid[0]-rows)/2, (s.Grid[1]-columns)/2, s.Coils*rows
	values := make([]complex64, s.Points()*size) // (partition, phase, coil, row)
	for _, line := range lines {
		readouts, err := read(line)
		if err != nil {
			return nil, err
		}
		fourier.Inverse(readouts, s.Grid[0], 1)
		for coil := range s.Coils {
			copy(values[line*size+coil*rows:][:rows], readouts[coil*s.Grid[0]+top:])
		}
	}
	fourier.Inverse(values, s.Grid[1], size)
	fourier.Inverse(values, s.Depth(), s.Grid[1]*size)
	image := make([]float32, s.Slices*rows*columns)
	for slice := range s.Slices {
		for column := range columns {
			coils := values[s.Line(left+column, s.FirstSlice()+slice)*size:][:size]
			for row := range rows {
				power := 0.0
				for at := row; at < size; at += rows {
					power += squared(coils[at])
				}
				image[(slice*rows+row)*columns+column] = float32(math.Sqrt(power))
			}
		}
	}
	return image, nil
}
