// Package scan reads the files that MRI labs have, by their extension, as one kind of scan, a slice at a time.
//
// All of its errors are input errors that name the file.
package scan

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
)

// ErrNotScan marks a sound file that holds something else, such as a mask. In a folder it is passed over.
var ErrNotScan = errors.New("it is not a scan")

// maxSlices limits the slices in all the volumes of a file.
const maxSlices = 1 << 18

// A Description is what a file tells without its bulk data being read.
type Description struct {
	Setup cartesian.Setup // of one volume, with Volume unset
	// Lines are those that the header declares. [Slice.Unpadded] may narrow them.
	Lines cartesian.Span
	// Volumes counts the repetitions, contrasts, phases, sets and the like. Slices are numbered through all of them.
	Volumes int
	// Places has an entry for each slice of each volume, or none.
	Places []cartesian.Place
}

// Part is the setup of some consecutive slices of one volume.
func (d Description) Part(first, count int) cartesian.Setup {
	s := d.Setup
	s.Slices = count
	if d.Places != nil {
		s.Places = d.Places[first:][:count]
	}
	if !s.Reference.IsZero() {
		rows := make([]int, count)
		for i := range rows {
			rows[i] = first%d.Setup.Slices + i
		}
		s.Reference = s.Reference.Transpose(1, 0, 2, 3).Rows(rows).Transpose(1, 0, 2, 3)
	}
	return s
}

// Len is the number of slices in all volumes.
func (d Description) Len() int { return d.Volumes * d.Setup.Slices }

// A Scan is an open file. It is for one goroutine at a time.
type Scan struct {
	Description
	// Subject identifies who was scanned, in the clear; empty if the file does not tell. It must not be stored.
	Subject string
	// Visit likewise identifies the occasion. One subject may have several.
	Visit string

	path      string
	file      io.Closer
	kspace    func(slice int) ([]complex64, error)          // (coil, readout, phase) on the grid
	average   func(slice, average int) ([]complex64, error) // likewise, if the setup has averages
	reference func(slice int) ([]float32, error)            // nil if there is none
	digest    func(slice int) (Digest, error)               // nil if it is that of kspace
	// line takes the place of kspace in a 3-D scan. It gives (coil, readout) on the grid, and zeros for a line that is missing.
	line func(volume, line int) ([]complex64, error)
	// bare is set if nothing in the file says what its array is, or where the centre lies.
	bare bool
	// centreIsDeclared is set if the centre line rests on a header that a converter may have got wrong.
	centreIsDeclared bool
	coilReference    func(centre int) (array.Array, []int, error) // nil if the format has no reference scans
	options          Options
	origin           ismrmrd.Selection // of the file's first volume

	// The slice that was last read, which a compressed stream could give again only by starting over.
	last      Slice
	lastIndex int
	// The 3-D volume that was last surveyed.
	slab *slab
}

// Options say how to read what a file leaves open.
type Options struct {
	// Only ISMRMRD and Siemens files have contrasts. In other formats each volume is a repetition.
	ismrmrd.Selection
	// Coils and Noise are simulated for magnitude images. Noise is √E|n|² of a sample over the volume's maximum.
	Coils int     `json:"coils"`
	Noise float64 `json:"noise"`
	// Series makes a DICOM file stand for all the files of its series in its folder.
	Series bool `json:"-"`
}

// selectRepetition keeps only the volume that the options ask for.
func (s *Scan) selectRepetition(o Options) error {
	if o.Repetition == nil {
		return nil
	}
	if *o.Repetition < 0 || *o.Repetition >= s.Volumes {
		return ismrmrd.ErrNotSelected
	}
	kspace, digest, first := s.kspace, s.digest, *o.Repetition*s.Setup.Slices
	s.Volumes, s.kspace = 1, func(i int) ([]complex64, error) { return kspace(first + i) }
	if read := s.line; read != nil {
		s.line = func(_, line int) ([]complex64, error) { return read(*o.Repetition, line) }
	}
	if s.Places != nil {
		s.Places = s.Places[first:][:s.Setup.Slices]
	}
	if digest != nil {
		s.digest = func(i int) (Digest, error) { return digest(first + i) }
	}
	return nil
}

// Open reads a file's description.
func Open(path string, options Options) (*Scan, error) {
	open := reader(path)
	if open == nil {
		return nil, input.Errorf("%s: %w; %s", path, ErrNotScan, advice(path))
	}
	f, size, err := openRegular(path)
	if err != nil {
		return nil, input.Errorf("%w", err)
	}
	s, err := open(file{f, size, options})
	if err == nil {
		err = s.check()
	}
	if err != nil {
		f.Close()
		return nil, input.Errorf("%s: %w", path, err)
	}
	s.path, s.file, s.options = path, f, options
	return s, nil
}

// OpenOrigin opens the file again at its first volume, whichever the options chose.
func (s *Scan) OpenOrigin() (*Scan, error) {
	options := s.options
	options.Selection = s.origin
	return Open(s.path, options)
}

// Describe completes the description with what only the data show: the true centre, and a reference scan.
func (s *Scan) Describe() (Description, error) {
	d := s.Description
	switch {
	case s.options.Centre != nil:
		d.Setup.Centre[1] = *s.options.Centre - d.Setup.FirstStep
		if !d.Lines.Has(d.Setup.Centre[1]) {
			return d, input.Errorf("%s has no line %d, which the setting centre names", s.path, *s.options.Centre)
		}
	case s.centreIsDeclared && !d.Setup.Is3D():
		middle, err := s.Slice(d.Setup.Slices / 2)
		if err != nil {
			return d, err
		}
		d.Setup.Centre[1] = middle.centreLine()
	}
	if d.Setup.Is3D() {
		first, err := s.survey(0)
		if err != nil {
			return d, err
		}
		d = first.narrow(d, s.centreIsDeclared && s.options.Centre == nil, s.centreIsDeclared)
	}
	if s.coilReference == nil {
		return d, nil
	}
	var err error
	d.Setup.Reference, d.Setup.ReferenceLines, err = s.coilReference(d.Setup.Centre[1])
	if err != nil {
		return d, input.Errorf("%s: %w", s.path, err)
	}
	return d, nil
}

func (d Description) check() error {
	if err := d.Setup.CheckSize(); err != nil {
		return err
	}
	switch {
	case d.Volumes == 0:
		return ismrmrd.ErrNotSelected
	case d.Volumes > maxSlices/d.Setup.Slices:
		return fmt.Errorf("%d volumes of %d slices are over the limit of %d slices in a file", d.Volumes, d.Setup.Slices, maxSlices)
	}
	return nil
}

// Close closes the file. Slices that were read stay valid.
func (s *Scan) Close() error { return s.file.Close() }

// Slice reads the k-space of a slice. A 3-D scan has none, and gives its [Scan.Line] instead.
func (s *Scan) Slice(i int) (Slice, error) {
	if i < 0 || i >= s.Len() {
		return Slice{}, input.Errorf("%s has %d slices, so no slice %d", s.path, s.Len(), i)
	}
	if s.Setup.Is3D() {
		return Slice{}, input.Errorf("%s is a 3-D scan, so its slices have no k-space of their own", s.path)
	}
	if s.last.Values == nil || s.lastIndex != i {
		values, err := s.kspace(i)
		if err != nil {
			return Slice{}, s.fault(i, err)
		}
		s.last, s.lastIndex = Slice{s.Setup, s.Lines, values}, i
	}
	return s.last, nil
}

// Truth is the image of a slice: the file's reference if it has one, else what its complete k-space gives.
func (s *Scan) Truth(i int) ([]float32, error) {
	if s.Setup.Is3D() {
		return s.truthInSlab(i)
	}
	if s.reference != nil {
		image, err := s.reference(i)
		return image, s.fault(i, err)
	}
	slice, err := s.Slice(i)
	if err != nil {
		return nil, err
	}
	image := slice.Image()
	if slice.IsBlank() {
		return image, nil
	}
	if s.bare {
		err = slice.checkKSpace(image)
	}
	if err := cmp.Or(err, slice.checkComplete()); err != nil {
		return nil, s.fault(i, err)
	}
	return image, nil
}

func (s *Scan) fault(slice int, err error) error {
	if err == nil {
		return nil
	}
	return input.Errorf("%s, slice %d: %w", s.path, slice, err)
}
