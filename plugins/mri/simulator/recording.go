// Package simulator plays a recorded scan into an MRD server as a scanner would, and obeys its stop.
package simulator

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/plugins/mri/mrd"
	"github.com/suffice-acq/suffice/plugins/mri/replay"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Request says what to play.
type Request struct {
	Config plugin.Config // with the settings of mri-replay
	Path   string        // a file or folder
	Case   int
	// Order has the scanner's numbers of the lines to play first. The others follow in ascending order.
	Order []int
	// Protocol is the configuration that the scanner names.
	Protocol string
	Faults   Faults
	// RepetitionTime is what the header declares.
	RepetitionTime time.Duration
}

// A Recording is a case, ready to be sent.
type Recording struct {
	Case plugin.Case
	// Opening is what comes before the first line: the configuration, the header and any noise scan.
	Opening []mrd.Message
	// Lines has the acquisitions of each line, one for each slice, in the order in which the lines are played.
	Lines [][]mrd.Message

	repetitions []int // for each of Lines, the repetition of the sequence that takes it, counted from 1
	distinct    int   // lines
	full        int   // the repetitions of a complete scan
}

// Load reads a case through mri-replay, so that the link receives the very numbers that replay gives.
// Lines that the file does not hold are left out.
func Load(ctx context.Context, r Request) (Recording, error) {
	instrument, err := replay.Definition.Make(ctx, r.Config)
	if err != nil {
		return Recording{}, err
	}
	cases, err := instrument.List(ctx, plugin.ListRequest{Path: r.Path, Quick: true})
	if err != nil {
		return Recording{}, err
	}
	if r.Case < 0 || r.Case >= len(cases) {
		return Recording{}, input.Errorf("%s has cases 0 to %d, so no case %d", r.Path, len(cases)-1, r.Case)
	}
	source, name := cases[r.Case].Source, cases[r.Case].Name
	c, err := instrument.Open(ctx, source)
	if err != nil {
		return Recording{}, err
	}
	measured, err := instrument.Measure(ctx, plugin.MeasureRequest{Source: source, Actions: c.Untaken(nil), Completing: true})
	if err != nil {
		return Recording{}, err
	}
	if len(measured.Actions) == 0 {
		return Recording{}, input.Errorf("%s holds only zeros", name)
	}
	setup, err := cartesian.ParseSetup(c.Setup)
	if err != nil {
		return Recording{}, err
	}
	order, err := r.lineOrder(setup, c.Untaken(nil)[:len(c.Actions)/setup.Passes()], name)
	if err != nil {
		return Recording{}, err
	}
	order = setup.InTurn(order)
	order = append(order, c.Untaken(order)...)
	lacking := c.Untaken(measured.Actions)
	order = slices.DeleteFunc(order, func(line int) bool {
		_, found := slices.BinarySearch(lacking, line)
		return found
	})

	header := ismrmrd.Describe(setup, setup.Phases(c.Untaken(nil))).WithRepetitionTime(r.RepetitionTime.Seconds())
	header.Switches = append(header.Switches, ismrmrd.FloatImages)
	if c.HasVolumePeak() {
		header = header.WithPeak(peakOf(ctx, instrument, source))
	}
	opening, err := r.opening(header, setup)
	recording := Recording{
		Case: c, Opening: opening, Lines: r.encode(setup, measured, order),
		distinct: len(measured.Actions), full: int(c.CountingShots().Cost(measured.Actions)),
	}
	for n, shot := range setup.Shots(order) {
		recording.repetitions = append(recording.repetitions, slices.Repeat([]int{n + 1}, len(shot))...)
	}
	return recording, err
}

// lineOrder checks the request against the case, and gives its order as lines of the grid.
func (r Request) lineOrder(s cartesian.Setup, lines []int, name string) (order []int, err error) {
	steps := s.Steps(lines)
	for _, step := range r.Order {
		at, found := slices.BinarySearch(steps, step)
		if !found {
			return nil, input.Errorf("the order has line %d, but %s has lines %d to %d, and not that one", step, name, steps[0], steps[len(steps)-1])
		}
		order = append(order, lines[at])
	}
	for _, coil := range r.Faults.DeadCoils {
		if coil < 0 || coil >= s.Coils {
			return nil, input.Errorf("%s has coils 0 to %d, so no coil %d", name, s.Coils-1, coil)
		}
	}
	return order, nil
}

// peakOf is the maximum that replay judges a slice by, which is that of its volume. It is 0 if the file has no truth.
func peakOf(ctx context.Context, referee plugin.Referee, source plugin.Source) float64 {
	truth, err := referee.Truth(ctx, source)
	if err != nil {
		return 0
	}
	peak, _ := array.Values[float64](truth.Extra["peak"]) // the model's type
	return peak[0]
}

func (r Request) opening(header ismrmrd.Header, s cartesian.Setup) ([]mrd.Message, error) {
	text, err := header.XML()
	opening := []mrd.Message{mrd.Config(cmp.Or(r.Protocol, "suffice")), mrd.Header(text)}
	if !s.Noise.IsZero() {
		noise, _ := array.Values[complex64](s.Noise) // the model's type
		head := ismrmrd.Head{Version: 1, Flags: ismrmrd.Noise, Channels: uint16(s.Coils), Samples: uint16(len(noise) / s.Coils)}
		opening = append(opening, mrd.Acquisition{Acquisition: ismrmrd.Acquisition{Head: head, Data: noise}})
	}
	return opening, err
}

func (r Request) encode(s cartesian.Setup, measured plugin.Measurements, order []int) (lines [][]mrd.Message) {
	kspace, _ := array.Values[complex64](measured.Values["kspace"]) // the model's type
	greatest, deviation := levels(kspace)
	random := rand.New(rand.NewPCG(uint64(len(kspace)), 0))
	p := player{r.Faults, s, greatest, func() complex64 {
		return complex64(complex(deviation*random.NormFloat64(), deviation*random.NormFloat64()))
	}}
	// Where the settings pick one repetition or contrast, the link takes only acquisitions that carry its number.
	repetition, _ := r.Config.Settings["repetition"].(float64)
	contrast, _ := r.Config.Settings["contrast"].(float64)
	width, held, taken := s.Coils*s.Grid[0], map[int][]complex64{}, map[int]bool{}
	for n, line := range measured.Actions {
		held[line] = kspace[n*s.Slabs()*width:][:s.Slabs()*width]
	}
	for n, line := range order {
		values := slices.Clone(held[line])
		p.take(values, line, n, taken[line])
		taken[line] = true
		var acquisitions []mrd.Message
		for slice := range s.Slabs() {
			a := ismrmrd.Record(s, slice, line, values[slice*width:])
			a.Head.Index.Repetition, a.Head.Index.Contrast = uint16(repetition), uint16(contrast)
			if n == len(order)-1 {
				a.Head.Flags |= ismrmrd.LastInSlice
			}
			acquisitions = append(acquisitions, mrd.Acquisition{Acquisition: a})
		}
		lines = append(lines, acquisitions)
	}
	return lines
}
