package cartesian

import (
	"maps"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// averagesName is that of [Setup.Averages] in a case's setup.
const averagesName = "averages"

// Passes is how many actions each line has.
func (s Setup) Passes() int { return max(s.Averages, 1) }

// Action is the ID of an average of a line, counted from 0 in the order taken. That of the first is the line's own.
func (s Setup) Action(line, average int) int { return average*s.Points() + line }

// Split is the inverse of [Setup.Action].
func (s Setup) Split(action int) (line, average int) { return action % s.Points(), action / s.Points() }

// InEveryPass lists the first average of each of the lines, then the second, and so on.
func (s Setup) InEveryPass(lines []int) (actions []int) {
	for average := range s.Passes() {
		for _, line := range lines {
			actions = append(actions, s.Action(line, average))
		}
	}
	return actions
}

// InTurn gives the actions of a sequence of lines. A line that comes again is its next average, as long as it has one.
func (s Setup) InTurn(lines []int) (actions []int) {
	before := map[int]int{}
	for _, line := range lines {
		actions = append(actions, s.Action(line, min(before[line], s.Passes()-1)))
		before[line]++
	}
	return actions
}

// Means is a case and its measurements as they would be if a line were the mean of its averages.
type Means struct {
	Case     plugin.Case
	Measured plugin.Measurements // the lines in the order in which they first came
	// Counts has the number of averages in each measured line, and Averages that of a complete scan.
	Counts   []int
	Averages int
}

// Average merges the averages of each line. Any other case stays as it is, with counts of 1.
func Average(c plugin.Case, measured plugin.Measurements) (Means, error) {
	if c.Setup[averagesName].IsZero() {
		return Means{c, measured, slices.Repeat([]int{1}, len(measured.Actions)), 1}, nil
	}
	s, kspace, err := read(c, measured)
	if err != nil {
		return Means{}, err
	}
	m := Means{Case: s.onePass(c), Averages: s.Passes()}
	size, rows := len(kspace)/len(measured.Actions), map[int]int{}
	var means []complex64
	for i, action := range measured.Actions {
		line, _ := s.Split(action)
		if _, seen := rows[line]; !seen {
			rows[line] = len(m.Counts)
			m.Measured.Actions, m.Counts = append(m.Measured.Actions, line), append(m.Counts, 0)
			means = append(means, make([]complex64, size)...)
		}
		m.Counts[rows[line]]++
		mean, weight := means[rows[line]*size:][:size], complex(1/float32(m.Counts[rows[line]]), 0)
		for j, v := range kspace[i*size:][:size] {
			mean[j] += weight * (v - mean[j])
		}
	}
	m.Measured.Values = array.Bundle{"kspace": array.New(means, len(m.Counts), s.Slabs(), s.Coils, s.Grid[0])}
	return m, nil
}

// onePass is the case with one action for each line.
func (s Setup) onePass(c plugin.Case) plugin.Case {
	c.Setup = maps.Clone(c.Setup)
	delete(c.Setup, averagesName)
	c.Actions = slices.DeleteFunc(slices.Clone(c.Actions), func(a plugin.Action) bool { return a.ID >= s.Points() })
	return c
}
