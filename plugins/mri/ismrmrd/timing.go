package ismrmrd

import (
	"math"
	"strconv"
	"strings"
)

// repetitionTime is the header's in seconds, or 0.
func (h Header) repetitionTime() float64 {
	const hour = 3.6e6
	milliseconds, err := strconv.ParseFloat(strings.TrimSpace(given(h.RepetitionTime)), 64)
	if err != nil || !(0 < milliseconds && milliseconds < hour) {
		return 0
	}
	return milliseconds / 1000
}

// WithRepetitionTime is the header with that time, given in seconds.
func (h Header) WithRepetitionTime(seconds float64) Header {
	if seconds > 0 {
		h.RepetitionTime = new(strconv.FormatFloat(1000*seconds, 'g', 12, 64))
	}
	return h
}

// hasTimedLines is false for a sequence, such as TurboSpinEcho, that takes an undeclared number of lines in each repetition.
func (h Header) hasTimedLines() bool {
	return !strings.Contains(strings.ToLower(given(h.Sequence)), "turbo") || h.trainLength() > 1
}

// SecondsPerLine is the time for all averages of a line in every slice, as far as the header tells, or 0.
// The slices are taken to share each repetition.
func (h Header) SecondsPerLine() float64 {
	if !h.hasTimedLines() {
		return 0
	}
	return h.repetitionTime() * float64(h.averages()) / float64(h.trainLength())
}

// setTime takes the seconds of one repetition, and the number of lines in it. A scan that would then last for hours has
// trains that its header does not declare, as MPRAGE does, and so no known time.
func (l *Layout) setTime(repetition float64, train int) {
	const longestScan = 4 * 3600
	if repetition*float64(l.Lines.Len()*l.Setup.Partitions().Len())/float64(train) > longestScan {
		repetition = 0
	}
	l.Setup.SecondsPerCost = repetition * float64(l.Averages)
	if l.Setup.Train == 0 {
		l.Setup.SecondsPerCost /= float64(train)
	}
}

// stampedRepetition is the seconds that a train, or a line, took in all slices of the first frame. It is 0 unless the
// scanner is a Siemens, since the standard gives time stamps no unit. They are preferred to the header, whose time is
// not that of a Pulseq sequence, and says nothing of slices that are taken one after another.
func (c *Catalogue) stampedRepetition(lines []int) float64 {
	const secondsPerTick = 0.0025
	if !c.Header.isSiemens() {
		return 0
	}
	all, starts, count := [2]float64{math.Inf(1), 0}, [2]float64{math.Inf(1), 0}, 0.0
	widen := func(span [2]float64, h Head) [2]float64 {
		return [2]float64{min(span[0], float64(h.TimeStamp)), max(span[1], float64(h.TimeStamp))}
	}
	frame := c.frameOf(lines[0])
	for _, i := range lines {
		head := c.Heads[i]
		if c.frameOf(i) != frame || !c.Holds(head) {
			continue
		}
		all = widen(all, head)
		startsTrain := c.Setup.Echoes == nil || c.Setup.Echoes[c.Index(head)] == 0
		if startsTrain && head.Index.Slice == c.first.Index.Slice {
			starts, count = widen(starts, head), count+1
		}
	}
	const halfDay = 12 * 3600 / secondsPerTick // the stamps start again at midnight
	if count < 2 || all[1]-all[0] > halfDay {
		return 0
	}
	return secondsPerTick * max((starts[1]-starts[0])/(count-1), (all[1]-all[0])/count)
}
