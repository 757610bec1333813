// Package simulator plays a recorded scan into an MRD server as a scanner would, and obeys its stop.
package simulator

import (
	"context"
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/plugins/mri/mrd"
	"github.com/suffice-acq/suffice/plugins/mri/replay"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Recording is a case, ready to be sent.
type Recording struct {
	Case  plugin.Case
	shape []int // of an estimate
	// Opening is what comes before the first line: the configuration, the header and any noise scan.
	Opening []mrd.Message
	// Lines has the acquisitions of each line, one for each slice, in the order in which the lines are played.
	Lines [][]mrd.Message
}

// Load reads case n of a file or folder through mri-replay, with that instrument's settings, so that the link
// receives the very numbers that replay gives. The lines in first are played first, and then the others in
// ascending order. Lines that the file does not hold are left out.
func Load(ctx context.Context, config plugin.Config, path string, n int, first []int) (Recording, error) {
	made, err := replay.Definition.New(ctx, config)
	if err != nil {
		return Recording{}, err
	}
	cases, err := made.(plugin.Lister).List(ctx, plugin.ListRequest{Path: path, Quick: true})
	if err != nil {
		return Recording{}, err
	}
	if n < 0 || n >= len(cases) {
		return Recording{}, input.Errorf("%s has cases 0 to %d, so no case %d", path, len(cases)-1, n)
	}
	instrument, source := made.(plugin.Instrument), cases[n].Source
	c, err := instrument.Open(ctx, source)
	if err != nil {
		return Recording{}, err
	}
	lines := cartesian.Span{c.Actions[0].ID, c.Actions[0].ID + len(c.Actions)}
	if i := slices.IndexFunc(first, func(line int) bool { return !lines.Has(line) }); i >= 0 {
		return Recording{}, input.Errorf("the order has line %d, but %s has lines %d to %d", first[i], cases[n].Name, lines[0], lines[1]-1)
	}
	measured, err := instrument.Measure(ctx, plugin.MeasureRequest{Source: source, Actions: slices.Concat(first, c.Untaken(first)), Completing: true})
	if err != nil {
		return Recording{}, err
	}
	if len(measured.Actions) == 0 {
		return Recording{}, input.Errorf("%s holds only zeros", cases[n].Name)
	}
	return encode(c, lines, measured, config.Settings)
}

func encode(c plugin.Case, lines cartesian.Span, measured plugin.Measurements, settings map[string]any) (Recording, error) {
	setup, err := cartesian.ParseSetup(c.Setup)
	if err != nil {
		return Recording{}, err
	}
	header, err := ismrmrd.Describe(setup, lines).XML()
	r := Recording{Case: c, shape: setup.Shape(), Opening: []mrd.Message{mrd.Config("suffice"), mrd.Header(header)}}
	if !setup.Noise.IsZero() {
		noise, _ := array.Values[complex64](setup.Noise) // the model's type
		head := ismrmrd.Head{Version: 1, Flags: ismrmrd.Noise, Channels: uint16(setup.Coils), Samples: uint16(len(noise) / setup.Coils)}
		r.Opening = append(r.Opening, mrd.Acquisition{Acquisition: ismrmrd.Acquisition{Head: head, Data: noise}})
	}
	// Where the settings pick one repetition or contrast, the link takes only acquisitions that carry its number.
	repetition, _ := settings["repetition"].(float64)
	contrast, _ := settings["contrast"].(float64)
	for n, line := range measured.Actions {
		var acquisitions []mrd.Message
		for slice := range setup.Slices {
			values, _ := array.Values[complex64](measured.Values["kspace"].Row(n).Row(slice))
			a := ismrmrd.Record(setup, slice, line, values)
			a.Head.Index.Repetition, a.Head.Index.Contrast = uint16(repetition), uint16(contrast)
			a.Head.ReadDirection[0], a.Head.PhaseDirection[1], a.Head.SliceDirection[2] = 1, 1, 1
			a.Head.Position[2] = float32(float64(slice) * setup.Voxel[2])
			if n == len(measured.Actions)-1 {
				a.Head.Flags |= ismrmrd.LastInSlice
			}
			acquisitions = append(acquisitions, mrd.Acquisition{Acquisition: a})
		}
		r.Lines = append(r.Lines, acquisitions)
	}
	return r, err
}
