package scan

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/suffice-acq/suffice/plugins/mri/dicom"
)

// isDICOM looks into a file whose name has no extension or ends in a number, as exports name theirs.
func isDICOM(path string) bool {
	if strings.Trim(extension(path), ".0123456789") != "" {
		return slices.Contains(dicomExtensions, extension(path))
	}
	_, err := readDICOM(path)
	return !errors.Is(err, dicom.ErrNotDICOM) && !errors.As(err, new(*fs.PathError))
}

// A dicomFile is one image of a series.
type dicomFile struct {
	dicom.Image
	path string
}

// A seriesKey is equal for the files of one series in one folder.
type seriesKey struct {
	folder, patient, series string
	frames, rows, columns   int
}

func (d dicomFile) key() seriesKey {
	key := seriesKey{filepath.Dir(d.path), d.Patient, d.Series, d.Frames, d.Rows, d.Columns}
	if d.Series == "" || d.Frames > 1 {
		key.folder = d.path // it stands alone
	}
	return key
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

func (d dicomFile) frame(i int) ([]float32, error) {
	f, _, err := openRegular(d.path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return d.ReadFrame(f, i)
}

func openDICOM(f file) (*Scan, error) {
	first, err := readDICOM(f.Name())
	if err != nil {
		return nil, err
	}
	files, volumes := []dicomFile{first}, 1
	if f.Series {
		if files, err = first.series(); err != nil {
			return nil, err
		}
		files, volumes = stack(files)
	}
	rows, columns, voxel := first.Rows, first.Columns, first.Voxel
	m := &magnitudes{size: [2]int{rows, columns}, slices: len(files) * first.Frames / volumes, volumes: volumes, voxel: voxel}
	if first.PhaseAlongColumns {
		m.size, m.voxel = [2]int{columns, rows}, [3]float64{voxel[1], voxel[0], voxel[2]}
	}
	m.read = func(i int) ([]float32, error) {
		values, err := files[i/first.Frames].frame(i % first.Frames)
		if first.PhaseAlongColumns {
			values = transposed(values, rows, columns)
		}
		return values, err
	}
	s, err := m.open(f.Options)
	s.Subject, s.Visit = subject(first.Patient), subject(first.Study, first.Series)
	return s, err
}

// series finds the other files of d's series, which are in its folder.
func (d dicomFile) series() ([]dicomFile, error) {
	entries, err := os.ReadDir(filepath.Dir(d.path))
	if err != nil {
		return nil, err
	}
	files := []dicomFile{d}
	for _, entry := range entries {
		path := filepath.Join(filepath.Dir(d.path), entry.Name())
		if path == d.path || isHidden(entry) || !isDICOM(path) {
			continue
		}
		switch other, err := readDICOM(path); {
		case errors.Is(err, ErrNotScan):
		case err != nil:
			return nil, fmt.Errorf("%s, which may belong to its series: %w", entry.Name(), err)
		case other.key() == d.key():
			files = append(files, other)
		}
	}
	return files, nil
}

// stack orders a series by height. If every height comes up equally often, as with echoes or repetitions,
// that many volumes follow one another in the order of their instance numbers.
func stack(files []dicomFile) (ordered []dicomFile, volumes int) {
	level := func(d dicomFile) float64 { return math.Round(100 * d.Height) }
	slices.SortFunc(files, func(a, b dicomFile) int {
		return cmp.Or(cmp.Compare(level(a), level(b)), cmp.Compare(a.Instance, b.Instance), cmp.Compare(a.path, b.path))
	})
	counts := map[float64]int{}
	for _, d := range files {
		counts[level(d)]++
	}
	volumes = counts[level(files[0])]
	if len(counts) == 1 || slices.ContainsFunc(files, func(d dicomFile) bool { return counts[level(d)] != volumes }) {
		return files, 1
	}
	for i := range files {
		ordered = append(ordered, files[i%len(counts)*volumes+i/len(counts)])
	}
	return ordered, volumes
}

// oneOfEachSeries drops the DICOM files that an earlier one stands for. Those that cannot be read stay, to be reported.
func oneOfEachSeries(paths []string) []string {
	seen := map[seriesKey]bool{}
	return slices.DeleteFunc(paths, func(path string) bool {
		if !isDICOM(path) {
			return false
		}
		d, err := readDICOM(path)
		repeated := err == nil && seen[d.key()]
		seen[d.key()] = true
		return repeated
	})
}
