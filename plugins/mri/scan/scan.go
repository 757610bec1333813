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
	// Volumes counts the repetitions, contrasts, phases and sets. Slices are numbered through all of them.
	Volumes int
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
	kspace    func(slice int) ([]complex64, error) // (coil, readout, phase) on the grid
	reference func(slice int) ([]float32, error)   // nil if there is none
	digest    func(slice int) (Digest, error)      // nil if it is that of kspace
	// bare is set if nothing in the file says what its array is, or where the centre lies.
	bare bool

	// The slice that was last read, which a compressed stream could give again only by starting over.
	last      Slice
	lastIndex int
}

// Options say how to read what a file leaves open.
type Options struct {
	// Repetition and Contrast choose among the volumes of a file; nil keeps all. Only ISMRMRD has contrasts.
	// In other formats each volume is a repetition.
	Repetition *int `json:"repetition"`
	Contrast   *int `json:"contrast"`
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
		return errNotSelected
	}
	kspace, digest, first := s.kspace, s.digest, *o.Repetition*s.Setup.Slices
	s.Volumes, s.kspace = 1, func(i int) ([]complex64, error) { return kspace(first + i) }
	if digest != nil {
		s.digest = func(i int) (Digest, error) { return digest(first + i) }
	}
	return nil
}

var errNotSelected = errors.New("none of its images has the repetition and contrast that the instrument's settings ask for")

func (o Options) wants(repetition, contrast int) bool {
	return (o.Repetition == nil || *o.Repetition == repetition) && (o.Contrast == nil || *o.Contrast == contrast)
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
	s.path, s.file = path, f
	return s, nil
}

func (d Description) check() error {
	if err := d.Setup.CheckSize(); err != nil {
		return err
	}
	switch {
	case d.Volumes == 0:
		return errNotSelected
	case d.Volumes > maxSlices/d.Setup.Slices:
		return fmt.Errorf("%d volumes of %d slices are over the limit of %d slices in a file", d.Volumes, d.Setup.Slices, maxSlices)
	}
	return nil
}

// Close closes the file. Slices that were read stay valid.
func (s *Scan) Close() error { return s.file.Close() }

// Slice reads the k-space of a slice.
func (s *Scan) Slice(i int) (Slice, error) {
	if i < 0 || i >= s.Len() {
		return Slice{}, input.Errorf("%s has %d slices, so no slice %d", s.path, s.Len(), i)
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
	if s.reference != nil {
		image, err := s.reference(i)
		return image, s.fault(i, err)
	}
	slice, err := s.Slice(i)
	if err != nil {
		return nil, err
	}
	image := slice.Image()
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
