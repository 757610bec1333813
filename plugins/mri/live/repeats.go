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
	return l.compare(number, first, again)
}

// checkAverage compares a later average of a strong line with its first. Weak lines would show little but noise and flow.
func (l *lines) checkAverage(number int) error {
	const reach = 8
	line, average := l.Setup.Split(number)
	k, _ := l.Setup.Frequency(line)
	if average == 0 || max(k, -k) > reach || !l.settings.Repeats {
		return nil
	}
	return l.compare(line, l.byNumber[line], l.byNumber[number])
}

// spentAgain has an action for each line, or each shot, that was taken again.
func (l *lines) spentAgain() (actions []int) {
	for shot := range slices.Chunk(l.repeated, max(l.Setup.Train, 1)) {
		actions = append(actions, shot[0])
	}
	return actions
}

// compare says so if two complete copies of a line show that the subject moved.
func (l *lines) compare(number int, first, again *line) error {
	before, err := l.allSlices(first)
	if err != nil {
		return err
	}
	after, err := l.allSlices(again)
	if err != nil {
		return err
	}
	return repeat.Check(l.Setup.Step(number), before, after, l.Setup.Grid[0])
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
