package live

import (
	"fmt"
	"maps"
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/plugins/mri/repeat"
)

// maxRepeatedLines tells checks from averages that the header leaves out. `suffice order` repeats only one, two in 3-D, or one train.
const maxRepeatedLines = 3

// keepRepeat takes an acquisition of a line that is in already. Once the line has come again in every slice and
// average, it is compared with the first and dropped.
func (l *lines) keepRepeat(a ismrmrd.Acquisition, first *line) error {
	number, slice := l.Index(a.Head), a.Head.Index.Slice
	if l.repeats[number] == nil {
		l.repeats[number] = l.newLine()
	}
	again := l.repeats[number]
	followsItself := first.finished == l.count-1
	tooMany := len(l.repeats) > max(maxRepeatedLines, l.Setup.Train) || len(again.bySlice[slice]) == l.Averages
	if first.missing > 0 || followsItself || tooMany {
		return fmt.Errorf("line %d came more often than the header's number of averages, %d", a.Head.Index.Line, l.Averages*l.Setup.Passes())
	}
	again.bySlice[slice], again.missing = append(again.bySlice[slice], a), again.missing-1
	if again.missing > 0 {
		return nil
	}
	l.repeats[number], l.repeated = l.newLine(), append(l.repeated, number)
	before, after, err := l.copies(first, again)
	if err != nil {
		return err
	}
	return repeat.Check(l.Setup.Step(number), before, after, l.Setup.Grid[0])
}

// checkAverage compares a later average of a line with its first.
func (l *lines) checkAverage(number int) error {
	line, average := l.Setup.Split(number)
	if average == 0 || !l.settings.Repeats {
		return nil
	}
	before, after, err := l.copies(l.byNumber[line], l.byNumber[number])
	if err != nil {
		return err
	}
	k, _ := l.Setup.Frequency(line)
	return repeat.CheckAverages(l.Setup.Step(line), k, before, after, l.Setup.Grid[0])
}

// spentAgain has an action for each line, or each shot, that was taken again.
func (l *lines) spentAgain() (actions []int) {
	for shot := range slices.Chunk(l.repeated, max(l.Setup.Train, 1)) {
		actions = append(actions, shot[0])
	}
	return actions
}

// copies gives the values of two complete copies of a line.
func (l *lines) copies(first, again *line) (before, after []complex64, err error) {
	if before, err = l.allSlices(first); err != nil {
		return nil, nil, err
	}
	after, err = l.allSlices(again)
	return before, after, err
}

// allSlices is a complete line as (slice, coil, readout).
func (l *lines) allSlices(of *line) (values []complex64, err error) {
	for _, slice := range slices.Sorted(maps.Keys(of.bySlice)) {
		mean, err := l.Line(of.bySlice[slice])
		if err != nil {
			return nil, err
		}
		values = append(values, mean...)
	}
	return values, nil
}
