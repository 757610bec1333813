package scan

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/dicom"
)

// A seriesKey is equal for the parallel slices of one series in one folder.
type seriesKey struct {
	folder, patient, series string
	rows, columns           int
	orientation             orientation
}

// An orientation is the directions of a plane, in hundredths.
type orientation [6]int

func orientationOf(p dicom.Plane) (o orientation) {
	for i, v := range []float64{p.Across.X, p.Across.Y, p.Across.Z, p.Down.X, p.Down.Y, p.Down.Z} {
		o[i] = int(math.Round(100 * v))
	}
	return o
}

func (d dicomFile) key() seriesKey {
	key := seriesKey{filepath.Dir(d.path), d.Patient, d.Series, d.Rows, d.Columns, orientationOf(d.Frames[0].Plane)}
	if d.standsAlone() {
		key.folder = d.path
	}
	return key
}

func (d dicomFile) standsAlone() bool { return d.Series == "" || len(d.Frames) > 1 }

// series finds the other files of d's series, which are in its folder.
func (d dicomFile) series() ([]dicomFile, error) {
	entries, err := os.ReadDir(filepath.Dir(d.path))
	if err != nil {
		return nil, err
	}
	files := []dicomFile{d}
	for _, entry := range entries {
		path := filepath.Join(filepath.Dir(d.path), entry.Name())
		if path == d.path || isHidden(entry) || !IsDICOM(path) {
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

// oneOfEachSeries drops the DICOM files that an earlier one stands for. Those that cannot be read stay, to be reported.
func oneOfEachSeries(paths []string) []string {
	seen := map[seriesKey]bool{}
	return slices.DeleteFunc(paths, func(path string) bool {
		if !IsDICOM(path) {
			return false
		}
		d, err := readDICOM(path)
		if err != nil {
			return false
		}
		repeated := seen[d.key()]
		seen[d.key()] = true
		return repeated
	})
}

var errNoStack = errors.New("its frames make no volumes: they are not parallel, or some positions have more frames than others; use case: slice")

// stack orders frames by height. If every height comes up several times, as with echoes or repetitions,
// that many volumes follow one another. Frames that have no position make one volume, in the order of their rank.
func stack(frames []dicomFrame) (ordered []dicomFrame, volumes int, err error) {
	facing := orientationOf(frames[0].Plane)
	if slices.ContainsFunc(frames, func(f dicomFrame) bool { return orientationOf(f.Plane) != facing }) {
		return nil, 0, errNoStack
	}
	levels := byHeight(frames)
	if facing == (orientation{}) {
		return slices.Concat(levels...), 1, nil
	}
	volumes = len(levels[0])
	if slices.ContainsFunc(levels, func(level []dicomFrame) bool { return len(level) != volumes }) {
		return nil, 0, errNoStack
	}
	for volume := range volumes {
		for _, level := range levels {
			ordered = append(ordered, level[volume])
		}
	}
	return ordered, volumes, nil
}

// byHeight gathers the frames of each position, in the order of their rank. Rounding and motion correction move a
// position a little from one volume to the next.
func byHeight(frames []dicomFrame) (levels [][]dicomFrame) {
	tolerance := max(0.01, frames[0].Voxel[2]/10) // millimetres
	upwards := func(a, b dicomFrame) int { return cmp.Compare(a.Height(), b.Height()) }
	for _, f := range slices.SortedFunc(slices.Values(frames), upwards) {
		if last := len(levels) - 1; last >= 0 && f.Height()-levels[last][0].Height() <= tolerance {
			levels[last] = append(levels[last], f)
		} else {
			levels = append(levels, []dicomFrame{f})
		}
	}
	for _, level := range levels {
		slices.SortFunc(level, func(a, b dicomFrame) int {
			return cmp.Or(slices.Compare(a.Rank, b.Rank), cmp.Compare(a.file.path, b.file.path))
		})
	}
	return levels
}
