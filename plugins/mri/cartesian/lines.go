package cartesian

import (
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// LineVariance names an array that a sampler may put in its state for policies: the posterior variance of each
// line of the grid, summed over readout, coils and slices, in any unit.
const LineVariance = "line_variance"

// SetupOf is the setup of a case whose actions all lie on its grid.
func SetupOf(c plugin.Case) (Setup, error) {
	setup, err := ParseSetup(c.Setup)
	if err != nil {
		return Setup{}, err
	}
	for _, a := range c.Actions {
		if a.ID < 0 || a.ID >= setup.Points()*setup.Passes() {
			return Setup{}, input.Errorf("action %d is not one of the grid's %d lines", a.ID, setup.Points()*setup.Passes())
		}
	}
	return setup, nil
}

// Counters gives a line's kspace_encode_step_1 and kspace_encode_step_2.
func (s Setup) Counters(line int) (step1, step2 int) {
	phase, partition := s.Point(line)
	return s.FirstStep + phase, s.Slab.FirstStep + partition
}

// Step is the scanner's number for a line of the grid: its kspace_encode_step_1, plus [Setup.StepsPerPartition] times
// its kspace_encode_step_2.
func (s Setup) Step(line int) int {
	step1, step2 := s.Counters(line)
	return step1 + s.StepsPerPartition()*step2
}

// StepsPerPartition is one more than the kspace_encode_step_1 of the grid's last line.
func (s Setup) StepsPerPartition() int { return s.FirstStep + s.Grid[1] }

// Steps gives the [Setup.Step] of each line.
func (s Setup) Steps(lines []int) []int {
	steps := make([]int, len(lines))
	for i, line := range lines {
		steps[i] = s.Step(line)
	}
	return steps
}

// Lines checks measurements against their case, and returns its setup and the elements of "kspace".
// A case with averages must go through [Average] first.
func Lines(c plugin.Case, measured plugin.Measurements) (Setup, []complex64, error) {
	if !c.Setup[averagesName].IsZero() {
		return Setup{}, nil, input.Errorf("the sampler takes only the mean of a line's averages; remove averages: each from the instrument")
	}
	return read(c, measured)
}

func read(c plugin.Case, measured plugin.Measurements) (Setup, []complex64, error) {
	setup, err := SetupOf(c)
	if err != nil {
		return Setup{}, nil, err
	}
	count := len(measured.Actions)
	if count == 0 {
		return Setup{}, nil, input.Errorf("no line has been measured; an image needs at least one")
	}
	if len(c.Untaken(measured.Actions))+count != len(c.Actions) {
		return Setup{}, nil, input.Errorf("the measured lines %v must be distinct actions of the case", measured.Actions)
	}
	kspace, err := array.Get[complex64](measured.Values, "kspace", count, setup.Slabs(), setup.Coils, setup.Grid[0])
	if err != nil {
		return Setup{}, nil, input.Errorf("the measurements do not follow %s: %w", Model, err)
	}
	if at := measured.Values["kspace"].NonFinite(); at >= 0 {
		return Setup{}, nil, input.Errorf("line %d holds a NaN or an infinity", measured.Actions[at/(len(kspace)/count)])
	}
	return setup, kspace, nil
}

// Shots splits a sequence of actions where the scanner starts a new repetition: at each train if cost is counted in
// shots, and else at each line.
func (s Setup) Shots(actions []int) (shots [][]int) {
	echoOf := func(action int) int {
		line, _ := s.Split(action)
		return s.Echoes[line]
	}
	start := 0
	for end := 1; end <= len(actions); end++ {
		if s.Train == 0 || end == len(actions) || echoOf(actions[end]) <= echoOf(actions[end-1]) {
			shots, start = append(shots, actions[start:end]), end
		}
	}
	return shots
}
