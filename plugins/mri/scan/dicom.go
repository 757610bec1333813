package scan

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/dicom"
)

// IsDICOM looks into a file whose name has no extension or ends in a number, as exports name theirs.
func IsDICOM(path string) bool {
	if strings.Trim(extension(path), ".0123456789") != "" {
		return slices.Contains(dicomExtensions, extension(path))
	}
	_, err := readDICOM(path)
	return !errors.Is(err, dicom.ErrNotDICOM) && !errors.As(err, new(*fs.PathError))
}

// A dicomFile is one file of a series.
type dicomFile struct {
	dicom.Image
	path string
}

// headers spares each series in a folder the reading of all the others' files.
var headers, _ = lru.New[Version, parsedDICOM](1 << 15) // which fails only for a size of 0

type parsedDICOM struct {
	dicom.Image
	err error
}

func readDICOM(path string) (dicomFile, error) {
	version, err := VersionOf(path)
	if err != nil {
		return dicomFile{}, err
	}
	parsed, known := headers.Get(version)
	if !known {
		f, size, err := openRegular(path)
		if err != nil {
			return dicomFile{}, err
		}
		defer f.Close()
		if parsed.Image, parsed.err = dicom.ReadHeader(f, size); errors.Is(parsed.err, dicom.ErrNoImage) {
			parsed.err = fmt.Errorf("%w: %w", ErrNotScan, parsed.err)
		}
		headers.Add(version, parsed)
	}
	return dicomFile{parsed.Image, filepath.Clean(path)}, parsed.err
}

// A dicomFrame is a slice, and the file that holds it.
type dicomFrame struct {
	dicom.Frame
	file dicomFile
}

func (d dicomFrame) read() ([]float32, error) {
	f, _, err := openRegular(d.file.path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return d.file.Read(f, d.Frame)
}

// readFrames gives the frames of a file, or of its series, as so many volumes.
func readFrames(first dicomFile, series bool) (frames []dicomFrame, volumes int, err error) {
	files := []dicomFile{first}
	if series && !first.standsAlone() {
		files, err = first.series()
		if err != nil {
			return nil, 0, err
		}
	}
	for _, file := range files {
		for _, frame := range file.Frames {
			frames = append(frames, dicomFrame{frame, file})
		}
	}
	ordered, volumes, err := stack(frames)
	if err != nil && !series { // each slice is a case in any event
		return frames, len(frames), nil
	}
	return ordered, volumes, err
}

func openDICOM(f file) (*Scan, error) {
	file, err := readDICOM(f.Name())
	if err != nil {
		return nil, err
	}
	frames, volumes, err := readFrames(file, f.Series)
	if err != nil {
		return nil, err
	}
	rows, columns, voxel, turned := file.Rows, file.Columns, frames[0].Voxel, frames[0].PhaseAlongColumns
	for _, frame := range frames {
		if math.Abs(frame.Voxel[0]-voxel[0])+math.Abs(frame.Voxel[1]-voxel[1]) > 0.01*voxel[0] {
			return nil, errors.New("its frames differ in their Pixel Spacing, which is not supported")
		}
	}
	m := &magnitudes{size: [2]int{rows, columns}, slices: len(frames) / volumes, volumes: volumes, voxel: voxel}
	if turned {
		m.size, m.voxel = [2]int{columns, rows}, [3]float64{voxel[1], voxel[0], voxel[2]}
	}
	m.read = func(i int) ([]float32, error) {
		values, err := frames[i].read()
		if err != nil || !turned {
			return values, err
		}
		return transposed(values, rows, columns), nil
	}
	m.place = func(s cartesian.Setup, i int) cartesian.Place {
		if turned {
			return s.PlaceAt(frames[i].Corner, frames[i].Across, frames[i].Down)
		}
		return s.PlaceAt(frames[i].Corner, frames[i].Down, frames[i].Across)
	}
	s, err := m.open(f.Options)
	if err != nil {
		return nil, err
	}
	s.Subject, s.Visit = subject(file.Patient), subject(file.Study, file.Series)
	return s, nil
}
