// Package replay is the instrument "mri-replay", which plays recorded scans and hands over only the lines asked for.
package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/plugins/mri/scan"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/ram"
)

// Definition is the plugin.
var Definition = plugin.Definition{
	Info: plugin.Info{
		Name: "mri-replay", Version: "2", Kind: plugin.KindInstrument, Models: []string{cartesian.Model},
		Summary: "Replays Siemens, ISMRMRD, fastMRI, BART and NumPy k-space, and NIfTI and DICOM images through simulated coils",
		Settings: []plugin.Setting{
			{
				Name: "case", Type: plugin.String, Default: "slice", Choices: []string{"slice", "volume"},
				Summary: "what stops as a whole: each slice, or all the slices of a scan",
			},
			{
				Name: "group", Type: plugin.String, Default: "subject", Choices: []string{"subject", "file"},
				Summary: "which cases are not independent: those of one subject, by patient ID or else by path, or those of one file",
			},
			{Name: "repetition", Type: plugin.Int, Min: new(0.0), Summary: "use only this repetition of files that have several"},
			{Name: "contrast", Type: plugin.Int, Min: new(0.0), Summary: "use only this contrast (echo) of files that have several"},
			{Name: "centre", Type: plugin.Int, Min: new(0.0), Summary: "the line at zero frequency, in place of what the header or the data say"},
			{
				Name: "peak", Type: plugin.String, Choices: []string{"volume", "case"},
				Summary: "whose maximum a slice is judged by: that of its volume, as is usual, or its own, as for a live scan of one slice",
			},
			{
				Name: "averages", Type: plugin.String, Choices: []string{"mean", ismrmrd.EachAverage},
				Summary: "whether an action is the mean of a line's averages, as is usual, or each of them, so that a run can leave some out",
			},
			{
				Name: "unit", Type: plugin.String, Choices: []string{"lines", plugin.ShotUnit},
				Summary: "what costs and rounds count in a scan with echo trains: lines, as is usual, or whole trains",
			},
			{
				Name: "coils", Type: plugin.Int, Default: scan.DefaultCoils, Min: new(1.0), Max: new(64.0),
				Summary: "how many coils are simulated for NIfTI and DICOM images",
			},
			{
				Name: "noise", Type: plugin.Float, Default: scan.DefaultNoise, Min: new(1e-6), Max: new(1.0),
				Summary: "the noise that is simulated for NIfTI and DICOM images, as a share of the volume's maximum",
			},
		},
	},
	New: func(_ context.Context, config plugin.Config) (any, error) {
		r := &instrument{cache: newCache(cacheBytes), log: log.New(os.Stderr, "", 0)}
		err := config.Decode(&r.settings)
		r.Series = r.Case == "volume"
		return r, err
	},
}

// ErrBlank marks a case that holds nothing.
var ErrBlank = errors.New("is all zeros, as slices that would show a face are in some data sets")

type settings struct {
	Case  string `json:"case"`
	Group string `json:"group"`
	Peak  string `json:"peak"`
	scan.Options
}

type instrument struct {
	settings
	cache *cache
	idle  idleScans
	log   *log.Logger
}

// slicesPerCase is how many consecutive slices of a file make one case.
func (s settings) slicesPerCase(d scan.Description) int {
	if s.isVolume(d) {
		return d.Setup.Slices
	}
	return 1
}

// isVolume reports whether a case is all the slices of a scan. Those of a 3-D scan cannot stop one by one.
func (s settings) isVolume(d scan.Description) bool { return s.Case == "volume" || d.Setup.Is3D() }

func (r *instrument) Open(_ context.Context, source plugin.Source) (plugin.Case, error) {
	v, err := r.visit(source)
	if err != nil {
		return plugin.Case{}, err
	}
	defer v.close()
	// The instrument and the run hold the k-space at the same time, at 8 bytes a value.
	values := v.setup.Slabs() * v.setup.Coils * v.setup.Grid[0] * len(v.setup.Actions(v.Lines)) * v.setup.Passes()
	if err := ram.Check(2 * 8 * values); err != nil {
		return plugin.Case{}, input.Errorf("%s: %w", v.Path, err)
	}
	if v.setup.Is3D() {
		c := v.setup.Case(v.Lines)
		c.Side, err = v.side()
		return c, err
	}
	for i := range v.setup.Slices {
		slice, err := v.slice(i)
		if err != nil {
			return plugin.Case{}, err
		}
		if !slice.IsBlank() {
			c := v.setup.Case(slice.Unpadded())
			c.Side, err = v.side()
			if v.Peak != "case" && v.setup.Slices < v.Setup.Slices {
				c = c.WithVolumePeak()
			}
			return c, err
		}
	}
	return plugin.Case{}, input.Errorf("case %d of %s %w; choose another", source.Index, v.Path, ErrBlank)
}

func (r *instrument) Measure(ctx context.Context, request plugin.MeasureRequest) (plugin.Measurements, error) {
	v, err := r.visit(request.Source)
	if err != nil {
		return plugin.Measurements{}, err
	}
	defer v.close()
	if v.setup.Is3D() {
		return v.measureSlab(ctx, request)
	}
	s, lines := v.setup, request.Actions
	actions := s.InEveryPass(s.Actions(v.Lines))
	if i := slices.IndexFunc(lines, func(line int) bool { return !slices.Contains(actions, line) }); i >= 0 {
		return plugin.Measurements{}, input.Errorf("%s has lines %d to %d, so no line %d", v.Path, v.Lines[0], v.Lines[1]-1, lines[i])
	}
	kspace, err := array.Zeros(array.Complex64, len(lines), s.Slices, s.Coils, s.Grid[0])
	if err != nil {
		return plugin.Measurements{}, input.Errorf("%s: %w; use case: slice", v.Path, err)
	}
	acquired := make([]bool, len(lines))
	for i := range s.Slices {
		for average := range s.Passes() {
			if err := cmp.Or(ctx.Err(), v.copyLines(kspace, acquired, i, average, request)); err != nil {
				return plugin.Measurements{}, err
			}
		}
	}
	rows, taken := []int{}, []int{}
	for n, line := range lines {
		if acquired[n] {
			rows, taken = append(rows, n), append(taken, line)
		}
	}
	if len(rows) < len(lines) {
		whole := len(kspace.Bytes())
		kspace = kspace.Rows(rows)
		ram.Release(whole)
	}
	return plugin.Measurements{Actions: taken, Values: array.Bundle{"kspace": kspace}}, nil
}

// copyLines fills in slice i of kspace for the requested lines of one average, and marks those that this slice has.
func (v *visit) copyLines(kspace array.Array, acquired []bool, i, average int, request plugin.MeasureRequest) error {
	mean, err := v.slice(i)
	if err != nil || mean.IsBlank() {
		return err
	}
	var rows, lines []int
	var values [][]complex64
	for n, action := range request.Actions {
		if line, of := v.setup.Split(action); of == average {
			own, _ := array.Values[complex64](kspace.Row(n).Row(i)) // the array's own memory
			rows, lines, values = append(rows, n), append(lines, line), append(values, own)
		}
	}
	if len(lines) == 0 {
		return nil
	}
	slice, err := v.average(i, average)
	if err != nil {
		return err
	}
	held, err := slice.CopyLines(values, lines)
	if missing := slices.Index(held, false); missing >= 0 && !request.Completing {
		err = errNotAcquired(lines[missing])
	}
	if err != nil {
		return input.Errorf("%s, slice %d: %w", v.Path, v.first+i, err)
	}
	for at, n := range rows {
		acquired[n] = acquired[n] || held[at]
	}
	return nil
}

func errNotAcquired(line int) error {
	return fmt.Errorf("line %d is all zeros, so it was not acquired; replay needs complete scans, "+
		"and `suffice reconstruct` reads undersampled ones", line)
}

func (r *instrument) Truth(ctx context.Context, source plugin.Source) (plugin.Truth, error) {
	v, err := r.visit(source)
	if err != nil {
		return plugin.Truth{}, err
	}
	defer v.close()
	var images []float32
	for i := range v.setup.Slices {
		image, err := v.truth(ctx, v.first+i)
		if err == nil && v.setup.Averages > 0 {
			image, err = v.secondScan(i)
		}
		if err != nil {
			return plugin.Truth{}, err
		}
		images = append(images, image...)
	}
	peak, err := v.peak(ctx)
	return plugin.Truth{Value: array.New(images, v.setup.Shape()...), Extra: array.Bundle{"peak": array.Scalar(peak)}}, err
}
