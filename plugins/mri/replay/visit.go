package replay

import (
	"context"
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/scan"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A visit is one request's access to a case. It opens the file only for what the cache lacks.
type visit struct {
	*instrument
	scan.Description
	scan.Version
	setup cartesian.Setup // of the case
	first int             // the case's first slice in the file
	scan  *scan.Scan
}

func (r *instrument) visit(source plugin.Source) (*visit, error) {
	if source.Path == "" {
		return nil, input.Errorf("mri-replay plays recorded scans; name a file or folder with --data")
	}
	version, err := scan.VersionOf(source.Path)
	if err != nil {
		return nil, err
	}
	v := &visit{instrument: r, Version: version}
	v.Description, err = remember(v, "description", 0, func(s *scan.Scan) (scan.Description, int, error) {
		d, err := s.Describe()
		return d, len(d.Setup.Noise.Bytes()) + len(d.Setup.Reference.Bytes()), err
	})
	if err != nil {
		v.close()
		return nil, err
	}
	depth := r.slicesPerCase(v.Description)
	if cases := v.Len() / depth; source.Index < 0 || source.Index >= cases {
		v.close()
		return nil, input.Errorf("%s has cases 0 to %d, so no case %d", v.Path, cases-1, source.Index)
	}
	v.first = source.Index * depth
	v.setup = v.Part(v.first, depth)
	v.setup.Volume = r.isVolume(v.Description)
	return v, nil
}

func (v *visit) open() (err error) {
	if v.scan == nil {
		v.scan, err = v.idle.open(v.Version, v.Options)
	}
	return err
}

func (v *visit) close() {
	if v.scan != nil {
		v.idle.put(v.Version, v.scan)
	}
}

// remember gives a cached part of the file, or reads it. read also says how many bytes the part takes.
func remember[T any](v *visit, part string, index int, read func(*scan.Scan) (T, int, error)) (value T, err error) {
	k := key{v.Version, part, index}
	if known, ok := v.cache.get(k); ok {
		return known.(T), nil
	}
	if err := v.open(); err != nil {
		return value, err
	}
	value, size, err := read(v.scan)
	if err == nil {
		v.cache.put(k, value, size)
	}
	return value, err
}

// slice counts from the case's first.
func (v *visit) slice(i int) (scan.Slice, error) {
	return v.kspace("slice", v.first+i, func(s *scan.Scan) (scan.Slice, error) { return s.Slice(v.first + i) })
}

// average is one average of a slice, or the slice if they are no actions of their own.
func (v *visit) average(i, average int) (scan.Slice, error) {
	if v.setup.Averages == 0 {
		return v.slice(i)
	}
	return v.kspace("average", (v.first+i)*v.setup.Averages+average, func(s *scan.Scan) (scan.Slice, error) { return s.Average(v.first+i, average) })
}

// kspace remembers a slice, unless the case has more of them than the cache holds: each would be gone before its next turn.
func (v *visit) kspace(part string, index int, read func(*scan.Scan) (scan.Slice, error)) (scan.Slice, error) {
	s := v.setup
	size := 8 * s.Coils * s.Grid[0] * s.Grid[1]
	if s.Slices == 1 || s.Slices*size <= cacheBytes {
		return remember(v, part, index, func(file *scan.Scan) (scan.Slice, int, error) {
			slice, err := read(file)
			return slice, size, err
		})
	}
	if err := v.open(); err != nil {
		return scan.Slice{}, err
	}
	return read(v.scan)
}

func (v *visit) secondScan(i int) ([]float32, error) {
	return remember(v, "second scan", v.first+i, func(s *scan.Scan) ([]float32, int, error) {
		image, err := s.SecondScan(v.first + i)
		return image, 4 * len(image), err
	})
}

// truth counts from the file's first slice.
func (v *visit) truth(ctx context.Context, i int) ([]float32, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return remember(v, "truth", i, func(s *scan.Scan) ([]float32, int, error) {
		image, err := s.Truth(i)
		return image, 4 * len(image), err
	})
}

// peak is the maximum of the volume that the case belongs to, or of the case alone if the settings say so.
func (v *visit) peak(ctx context.Context) (float64, error) {
	start, depth := v.first-v.first%v.Setup.Slices, v.Setup.Slices
	if v.Peak == "case" {
		start, depth = v.first, v.setup.Slices
	}
	return remember(v, "peak", start, func(*scan.Scan) (peak float64, size int, err error) {
		for i := range depth {
			image, err := v.truth(ctx, start+i)
			if err != nil {
				return 0, 0, err
			}
			peak = max(peak, float64(slices.Max(image)))
		}
		if peak == 0 {
			err = input.Errorf("%s: its true images are blank, so no estimate can be judged; leave it out", v.Path)
		}
		return peak, 0, err
	})
}
