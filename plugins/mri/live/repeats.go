package live

import (
	"fmt"
	"maps"
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/plugins/mri/repeat"
)

// maxRepeatedLines tells checks from averages that the header leaves out. `suffice order` repeats only one, or two in 3-D.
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
	if first.missing > 0 || followsItself || len(l.repeats) > maxRepeatedLines || len(again.bySlice[slice]) == l.Averages {
		return fmt.Errorf("line %d came more often than the header's number of averages, %d", a.Head.Index.Line, l.Averages)
	}
	again.bySlice[slice], again.missing = append(again.bySlice[slice], a), again.missing-1
	if again.missing > 0 {
		return nil
	}
	l.repeats[number], l.repeated = l.newLine(), append(l.repeated, number)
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
